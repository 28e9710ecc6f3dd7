/** `Access-Control`, `access_control` and `AccessControl` are one tag, as each framework allows other spellings. */
export const tagKey = (tag: string): string => tag.toLowerCase().replace(/[-_@]/g, '');

export const TAXONOMY_MEANINGS = new Map([
  ['auth', 'proving who someone is'],
  ['access-control', 'deciding what someone may do'],
  ['crypto', 'cryptography'],
  ['input-validation', 'refusing hostile or forbidden input'],
  ['injection', 'keeping data from being run as code'],
  ['data-protection', 'keeping secrets and personal data from leaking'],
  ['logging', 'recording security events'],
  ['error-handling', 'failing safely'],
  ['owasp', 'a named class of vulnerability'],
]);

export const SECURITY_TAG = 'security';

export function securityTags(categories: readonly string[]): string[] {
  return [...new Set([SECURITY_TAG, ...categories])];
}

export function securityName(property: string, scenario: string): string {
  return `SECURITY: ${property} - ${scenario}`;
}

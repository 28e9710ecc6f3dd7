/** What a literal that is meant to attack looks like. */
const HOSTILE: [kind: string, pattern: RegExp][] = [
  [
    'script',
    /<script|javascript:|vbscript:|\bon(?:error|load|click|mouseover|focus)\s*=|alert\(|<iframe|expression\(/i,
  ],
  ['sql', /'\s*or\s+['\d]|;\s*drop\s|union\s+select|'\s*--|\$where|sleep\(\d/i],
  ['path', /(?:\.\.[/\\]){2}|[/\\]\.\.[/\\]|%2e%2e|\.\.%2f|\/etc\/(?:passwd|shadow)|win\.ini/i],
  ['command', /[;|&`]\s*(?:rm|cat|curl|wget|whoami|id)\b|\$\((?:rm|cat|whoami|id)|\$\{jndi:/],
  ['prototype', /__proto__|constructor\.prototype/],
  ['entity', /<!ENTITY/],
  ['header', /%0d%0a|%00|\r\n(?:set-cookie|location|x-\w+):/i],
  ['address', /169\.254\.169\.254|metadata\.google|\b(?:evil|attacker|malicious|hacker|phishing)\b/i],
];
const ANY = new RegExp(HOSTILE.map(([, { source }]) => source).join('|'), 'i');

/** The kind of attack, and the part of the text that shows it. */
export function hostilityOf(text: string): [kind: string, shown: string] | undefined {
  if (!ANY.test(text)) return undefined;
  for (const [kind, pattern] of HOSTILE) {
    const found = pattern.exec(text);
    if (found) return [kind, found[0]];
  }
  return undefined;
}

/** Unlike `<script` or `../`, these have no innocent use in a test. */
const ATTACK =
  /(?:javascript|vbscript):(?!void|;|\s\w)|\bonerror\s*=|<script>alert\(|\/etc\/(?:passwd|shadow)|%2e%2e|\$\{jndi:|__proto__|<!ENTITY[^>]*SYSTEM|'\s*or\s+'?1'?\s*=/i;

export const attackIn = (text: string): string | undefined => ATTACK.exec(text)?.[0];

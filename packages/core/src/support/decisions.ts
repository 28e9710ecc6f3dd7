/** Decisions as text. The report's page imports this too. */
import type { OverrideUse } from '../model/atlas.ts';
import type { Decision, OverrideEntry } from '../model/decision.ts';

/** In a few words, as the register shows it. */
export function decisionText(decision: Decision, kind: 'test' | 'guard' = 'test'): string {
  const { securityRelevant, tags, displayName, reason, accept, checks, controls, notControls, notApplicable } =
    decision;
  const categories = tags?.filter((tag) => tag !== 'security').join(', ');
  const parts = [
    securityRelevant !== undefined &&
      `${securityRelevant ? '' : 'not '}${kind === 'test' ? 'a security test' : 'a guard'}`,
    categories && `category ${categories}`,
    checks && `its checks are ${checks}`,
    accept?.length && `accepts ${accept.join(', ')}`,
    controls?.length && `verifies ${controls.join(', ')}`,
    notControls?.length && `does not verify ${notControls.join(', ')}`,
    notApplicable && 'not applicable',
  ].filter(Boolean);
  return parts.join('; ') || ((displayName ?? reason) === undefined ? 'nothing' : 'its description');
}

/** JSON strings are YAML strings, once the characters that YAML does not allow raw are escaped. */
export const scalar = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[\u007f-\u00a0\u2028\u2029\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** A whole override file with these entries. */
export function overridesText(entries: readonly OverrideEntry[]): string {
  const lines = entries.flatMap((entry) =>
    Object.entries(entry)
      .filter(([, value]) => value !== undefined)
      .map(([key, value], at) => `  ${at === 0 ? '-' : ' '} ${key}: ${scalar(value)}`),
  );
  return ['overrides:', ...lines, ''].join('\n');
}

/** A decision holds through the day on which it expires. */
export const hasExpired = ({ expires }: Decision, today: string): boolean => expires !== undefined && expires < today;

/** Several entries may share a line. */
export const keyOfUse = ({ file, line, target }: Pick<OverrideUse, 'file' | 'line' | 'target'>): string =>
  `${file}:${line} ${target}`;

/** What follows from an entry, worked out in one place for every rule and format. */
import type { Entry } from '../model/atlas.ts';
import type { Verdict } from '../model/classification.ts';
import type { TestCase } from '../model/test-case.ts';
import { SECURITY_TAG } from '../vocabulary/tags.ts';
import { countedScore, PLACEBO_SCORE } from './strength.ts';

export type SecurityEntry = Entry & { classification: Verdict };
export type Drift = 'none' | 'tag-only' | 'ai-only';

export function verdictOf({ classification }: Entry): Verdict | undefined {
  return classification.kind === 'unclassified' ? undefined : classification;
}

export function isSecurity(entry: Entry): entry is SecurityEntry {
  return entry.classification.kind === 'security';
}

export function categoriesOf(entry: Entry): string[] {
  return verdictOf(entry)?.tags.filter((tag) => tag !== SECURITY_TAG) ?? [];
}

export function suggestedSections(entry: Entry): string[] {
  return isSecurity(entry) ? (entry.classification.sections ?? []) : [];
}

export function scoreOf(entry: Entry): number | undefined {
  const verdict = verdictOf(entry);
  return verdict && (verdict.modelScore ?? countedScore(entry.test));
}

export function isPlacebo(entry: Entry): boolean {
  return isSecurity(entry) && (scoreOf(entry) ?? 0) >= PLACEBO_SCORE;
}

/** The classifier leans to "security" when unsure, so its doubt starts higher on the other side. */
const SURE_FROM = { security: 0.5, 'not-security': 0.8 };

/** Its verdict is one for a person to settle. */
export function isDoubtful(entry: Entry): boolean {
  const verdict = verdictOf(entry);
  if (!verdict) return entry.classification.reason !== undefined;
  return (
    verdict.origin !== 'person' &&
    verdict.origin !== 'experiment' &&
    (verdict.confidence < SURE_FROM[verdict.kind] || driftOf(entry) === 'tag-only')
  );
}

export function hasSecurityTag({ tags }: TestCase): boolean {
  return tags.some((tag) => tag.toLowerCase() === SECURITY_TAG);
}

export function driftOf(entry: Entry): Drift | undefined {
  if (!verdictOf(entry) || entry.test.knownFrom) return undefined;
  const isTagged = hasSecurityTag(entry.test);
  return isTagged === isSecurity(entry) ? 'none' : isTagged ? 'tag-only' : 'ai-only';
}

/** `0.0`, `0.33`, `1.0`. */
export function decimal(value: number): string {
  return value.toFixed(2).replace(/0$/, '');
}

/** The ids of the tests that are known to be no security tests. */
export const plainIds = (entries: readonly Entry[]): Set<string> =>
  new Set(entries.flatMap(({ test, classification }) => (classification.kind === 'not-security' ? test.id : [])));

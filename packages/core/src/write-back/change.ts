import { isSecurity } from '../evidence/entry.ts';
import type { Atlas } from '../model/atlas.ts';
import type { Verdict } from '../model/classification.ts';
import type { TestCase } from '../model/test-case.ts';
import { keyOfUse } from '../support/decisions.ts';
import { oneLine } from '../support/text.ts';
import { SECURITY_TAG, tagKey } from '../vocabulary/tags.ts';

/** What is to change in one test's source. */
export interface Change {
  test: TestCase;
  add: string[];
  /** Those among them that only the classifier stands for. */
  suggested: string[];
  remove: string[];
  displayName?: string;
}

export const LEAST_CONFIDENCE = 0.5;

export function lacking(tags: readonly string[], present: readonly string[]): string[] {
  const keys = new Set(present.map(tagKey));
  return tags.filter((tag) => !keys.has(tagKey(tag)) && keys.add(tagKey(tag)));
}

export function changeOf(tags: Omit<Change, 'displayName'>, name: string | undefined): Change[] {
  const { test, add, remove } = tags;
  const displayName = name && oneLine(name) !== oneLine(test.displayName ?? '').trim() ? oneLine(name) : undefined;
  return !test.knownFrom && (add.length + remove.length > 0 || displayName) ? [{ ...tags, displayName }] : [];
}

export function changesByVerdict({ entries, overrides }: Atlas): Change[] {
  const isSettled = ({ origin, confidence }: Verdict): boolean => origin === 'person' || confidence >= LEAST_CONFIDENCE;
  const byPlace = new Map(overrides.map((use) => [keyOfUse(use), use.decision]));
  return entries.filter(isSecurity).flatMap((entry) => {
    const { test, classification, suggested = classification, decidedAt = [] } = entry;
    if (!isSettled(classification)) return [];
    const decisions = decidedAt.flatMap((place) => byPlace.get(place) ?? []);
    // The built-in classifier's name only repeats the test's.
    const ownName = decisions.find(
      ({ displayName }) => displayName && displayName === classification.displayName,
    )?.displayName;
    const modelsName = suggested.kind === 'security' && suggested.origin === 'llm' ? suggested.displayName : undefined;
    const ownTags = decisions.flatMap(({ tags = [], securityRelevant }) =>
      securityRelevant ? [SECURITY_TAG, ...tags] : tags,
    );
    const add = lacking(classification.tags, test.tags);
    const name = test.displayName === undefined ? (ownName ?? modelsName) : undefined;
    return changeOf({ test, add, suggested: lacking(add, ownTags), remove: [] }, name);
  });
}

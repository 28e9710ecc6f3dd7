import type { Entry } from '../model/atlas.ts';
import type { Verdict } from '../model/classification.ts';
import { tagKey } from '../model/edit.ts';
import { isSecurity } from '../model/entry.ts';
import type { TestCase } from '../model/test-case.ts';
import { oneLine } from '../support/text.ts';

/** What is to change in one test's source. */
export interface Change {
  test: TestCase;
  add: string[];
  remove: string[];
  displayName?: string;
}

export const LEAST_CONFIDENCE = 0.5;

export function lacking(tags: readonly string[], present: readonly string[]): string[] {
  const keys = new Set(present.map(tagKey));
  return tags.filter((tag) => !keys.has(tagKey(tag)) && keys.add(tagKey(tag)));
}

export function changeOf(test: TestCase, add: string[], remove: string[], name: string | undefined): Change[] {
  const displayName = name && oneLine(name) !== oneLine(test.displayName ?? '').trim() ? oneLine(name) : undefined;
  return !test.knownFrom && (add.length + remove.length > 0 || displayName) ? [{ test, add, remove, displayName }] : [];
}

/** `ownName` gives a display name that somebody composed. The built-in classifier's only repeats the test's name. */
export function changesByVerdict(entries: readonly Entry[], ownName: (entry: Entry) => string | undefined): Change[] {
  const isSettled = ({ origin, confidence }: Verdict): boolean => origin === 'person' || confidence >= LEAST_CONFIDENCE;
  return entries.filter(isSecurity).flatMap((entry) => {
    const { test, classification, suggested = classification } = entry;
    if (!isSettled(classification)) return [];
    const modelsName = suggested.kind === 'security' && suggested.origin === 'llm' ? suggested.displayName : undefined;
    const name = test.displayName === undefined ? (ownName(entry) ?? modelsName) : undefined;
    return changeOf(test, lacking(classification.tags, test.tags), [], name);
  });
}

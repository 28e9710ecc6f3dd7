/** Keeps the classifier's guesses from becoming evidence by way of the source. */
import type { Atlas } from '../model/atlas.ts';
import type { SuggestedTags } from '../model/reference.ts';
import { unique } from '../support/collections.ts';
import { type Change, changeOf, lacking } from './change.ts';

/** Takes out the classifier's tags that would confirm a test for a control. Returns them too. */
export function withoutConfirming(
  changes: readonly Change[],
  confirms: (tag: string) => boolean,
): { changes: Change[]; withheld: string[] } {
  const withheld = unique(changes.flatMap(({ suggested }) => suggested)).filter(confirms);
  const kept = changes.flatMap(({ test, add, remove, suggested, displayName }) => {
    const own = suggested.filter((tag) => withheld.includes(tag));
    return changeOf({ test, remove, add: lacking(add, own), suggested: lacking(suggested, own) }, displayName);
  });
  return { changes: kept, withheld };
}

/** The record once these changes are made. That of a test outside `entries` stays, unless its file is gone. */
export function recordWith(
  earlier: readonly SuggestedTags[],
  { entries, files }: Atlas,
  changes: readonly Change[],
  exists: (file: string) => boolean,
): SuggestedTags[] {
  const byTest = new Map(changes.map((change) => [change.test, change]));
  const read = new Set(files);
  const current = entries.flatMap(({ test, suggestedTags = [] }) => {
    const { suggested = [], remove = [] } = byTest.get(test) ?? {};
    const tags = [...lacking(suggestedTags, remove), ...suggested];
    return tags.length > 0 ? { ...test, tags } : [];
  });
  const ids = new Set(current.map(({ id }) => id));
  return [...earlier.filter(({ id, file }) => !ids.has(id) && !read.has(file) && exists(file)), ...current];
}

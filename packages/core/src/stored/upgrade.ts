import type { Atlas, Entry } from '../model/atlas.ts';
import type { Origin } from '../model/classification.ts';

const originOf = (by = ''): Origin => (by === 'override' ? 'person' : by.startsWith('builtin@') ? 'builtin' : 'llm');

function withOrigin(entry: Entry): Entry {
  const { classification } = entry;
  if (classification.kind === 'unclassified') return entry;
  return { ...entry, classification: { ...classification, origin: originOf(classification.by) } };
}

/** A report of any release, in today's format. Format 1 has no origins, no scope and no gate. */
export function upgraded(stored: Atlas): Atlas {
  if ((stored.formatVersion as number) !== 1) return stored;
  const filters = ['unknown, as a report of format 1 does not record its scope'];
  return {
    ...stored,
    formatVersion: 2,
    scope: {
      runs: [],
      exclude: [],
      excludedFiles: 0,
      filters,
      unread: [],
      nestedWorkTrees: [],
      ciRuns: [],
      inputs: [],
    },
    entries: stored.entries.map(withOrigin),
    gate: { failOn: [], verdict: 'off', failures: 0 },
  };
}

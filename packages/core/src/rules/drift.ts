import { driftOf, hasSecurityTag } from '../evidence/entry.ts';
import { nameOf, supportOf } from '../languages/index.ts';
import { about, type Rule } from './rule.ts';

export const drift: Rule = {
  id: 'security-test/drift',
  level: 'note',
  priority: 'medium',
  title: 'Tag and verdict disagree',
  meaning: 'The "security" tag in the source says one thing and the verdict another, so counts by tag are off.',
  remedy: 'Add or remove the tag. If the verdict is what is wrong, correct it in the override file.',
  find({ entries }) {
    // A project that never uses the tag has not forgotten it.
    if (!entries.some(({ test }) => hasSecurityTag(test))) return [];
    return entries.flatMap((entry) => {
      const kind = driftOf(entry);
      if (kind !== 'tag-only' && kind !== 'ai-only') return [];
      if (kind === 'ai-only' && supportOf(entry.test)?.takesTags?.(entry.test) === false) return [];
      const claim =
        kind === 'tag-only'
          ? 'is tagged "security" but is not judged a security test'
          : 'is judged a security test but lacks the "security" tag';
      return about(entry, drift.id, `${nameOf(entry.test)} ${claim} (${kind}).`);
    });
  },
};

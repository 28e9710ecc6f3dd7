import type { OverrideUse } from '../model/atlas.ts';
import { NOT_UTF8 } from '../support/text.ts';
import type { Rule } from './rule.ts';

const CAUSES: Partial<Record<OverrideUse['state'], string>> = {
  unmatched: 'it matches no test',
  expired: 'it has expired',
  unapproved: 'it needs "by" and "justification", as approval is required',
  changed: 'the test has changed since its testHash was taken',
};

export const staleOverride: Rule = {
  id: 'override/stale',
  level: 'warning',
  priority: 'medium',
  title: 'Stale override',
  meaning:
    'A recorded decision does not apply: its test is gone or has changed, it has expired, or it lacks a required approval.',
  remedy: 'Review the test again, then update or delete the entry in the override file.',
  find: ({ overrides }) =>
    overrides.flatMap(({ file, line, target, state }) => {
      const damage = state === 'unmatched' && target.includes('\ufffd') && `its name ${NOT_UTF8}`;
      const cause = damage || CAUSES[state];
      return cause
        ? {
            file,
            line,
            identity: `${target}\n${state}`,
            message: `The override for ${target} is not applied: ${cause}.`,
          }
        : [];
    }),
};

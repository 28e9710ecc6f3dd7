import type { Evidence } from '../model/atlas.ts';
import type { GuardChange } from '../model/survey.ts';
import type { Draft, Rule } from './rule.ts';

const MOST_NAMED = 3;

const quoted = (code: string | undefined, otherwise: string): string =>
  code === undefined ? otherwise : `\`${code}\``;

function messageOf({ kind, before, after, subjects }: GuardChange): string {
  const guard = quoted(before, 'A guard');
  const named =
    subjects.slice(0, MOST_NAMED).join(', ') +
    (subjects.length > MOST_NAMED ? ` and ${subjects.length - MOST_NAMED} more` : '');
  switch (kind) {
    case 'removed':
      return `${guard} is gone from ${named}.`;
    case 'lifted':
      return `${guard} no longer stands before ${named}.`;
    case 'exempted':
      return `${guard} no longer holds for ${named}, because of ${quoted(after, 'a new exemption')}.`;
    case 'unread':
      return `${guard} may be gone: its file is excluded, or can no longer be read.`;
    case 'changed':
      return `A guard of ${named} asks for something else.${before && after ? ` Before: \`${before}\`. After: \`${after}\`.` : ''}`;
  }
}

const about = ({ guardChanges = [] }: Evidence, isChange: boolean): Draft[] =>
  guardChanges
    .filter(({ kind }) => (kind === 'changed') === isChange)
    .map((change) => {
      const { file, line, guardId, accepted } = change;
      return { file, line, subject: guardId, identity: guardId, accepted, message: messageOf(change) };
    });

export const removedGuard: Rule = {
  id: 'guard/removed',
  level: 'error',
  priority: 'high',
  title: 'Guard removed',
  meaning:
    'The baseline has a place where the code could refuse somebody. It is gone or lifted, and what it guarded is still there.',
  remedy: 'Put the guard back, or take the exemption away. If the change is meant, renew the baseline.',
  find: (evidence) => about(evidence, false),
};

export const changedGuard: Rule = {
  id: 'guard/changed',
  level: 'warning',
  priority: 'medium',
  title: 'Guard changed',
  meaning: 'A guard asks for something other than it did in the baseline, so it may let more people through.',
  remedy: 'Compare the two. If the change is meant, renew the baseline.',
  find: (evidence) => about(evidence, true),
};

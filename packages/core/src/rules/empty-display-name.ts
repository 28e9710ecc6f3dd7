import { nameOf } from '../languages/index.ts';
import { about, type Rule } from './rule.ts';

export const emptyDisplayName: Rule = {
  id: 'annotation/empty-display-name',
  level: 'note',
  priority: 'low',
  title: 'Empty display name',
  meaning: 'The test declares an empty display name, so other reports show it without a name.',
  remedy: 'Give it a name, or remove the declaration.',
  find: ({ entries }) =>
    entries
      .filter(({ test }) => test.displayName?.trim() === '')
      .map((entry) => about(entry, emptyDisplayName.id, `${nameOf(entry.test)} declares an empty display name.`)),
};

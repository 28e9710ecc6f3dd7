import type { Rule } from './rule.ts';

export const unmatchedControl: Rule = {
  id: 'control/unmatched',
  level: 'warning',
  priority: 'medium',
  title: 'Link that leads nowhere',
  meaning:
    'A selector of the controls file matches no test, its code matches no file, or a tag or an override names a control that does not exist.',
  remedy: 'Correct the name at this line, or delete it.',
  find: ({ matrix }) => (matrix?.loose ?? []).map((link) => ({ ...link, identity: `${link.file}\n${link.message}` })),
};

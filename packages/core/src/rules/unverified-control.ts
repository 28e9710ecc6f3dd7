import { isUnmet } from '../evidence/control.ts';
import { STATE_NAMES } from '../evidence/wording.ts';
import { shorten } from '../support/text.ts';
import type { Rule } from './rule.ts';

export const unverifiedControl: Rule = {
  id: 'control/unverified',
  level: 'warning',
  priority: 'high',
  title: 'Control not verified',
  meaning:
    'The control is in scope, and not all of its confirmed tests passed, or none has real checks, or they miss one of its guards.',
  remedy:
    'Link a test that verifies it, mend the ones that are linked, or say under "notApplicable" why it does not apply.',
  find: ({ matrix, controlPlan }) =>
    (matrix?.rows ?? []).filter(isUnmet).flatMap(({ id, title, state, gap = '', line }) => {
      if (!controlPlan) return [];
      const name = title === id ? id : `${id} (${shorten(title, 100)})`;
      // A gap that a baseline knows does not excuse a later failure.
      const identity = `${id}\n${String(state === 'failing')}`;
      return {
        file: controlPlan.file,
        line,
        subject: id,
        identity,
        message: `${name} is not verified: ${STATE_NAMES[state].toLowerCase()}. ${gap}`,
      };
    }),
};

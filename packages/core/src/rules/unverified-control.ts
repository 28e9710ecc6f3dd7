import { STATE_NAMES } from '../model/control.ts';
import { shorten } from '../support/text.ts';
import type { Rule } from './rule.ts';

export const unverifiedControl: Rule = {
  id: 'control/unverified',
  level: 'warning',
  priority: 'high',
  title: 'Control not verified',
  meaning: 'The control is in scope, and a test that is confirmed for it failed, or none passed with real checks.',
  remedy:
    'Link a test that verifies it, mend the ones that are linked, or say under "notApplicable" why it does not apply.',
  find: ({ matrix, controlPlan }) =>
    (matrix?.rows ?? []).flatMap(({ id, title, state, gap = '', line, isIncidental }) => {
      if (!controlPlan || isIncidental || state === 'verified' || state === 'not-applicable') return [];
      const name = title === id ? id : `${id} (${shorten(title, 100)})`;
      // A gap that a baseline knows does not excuse a later failure.
      const identity = `${id}\n${String(state === 'failing')}`;
      return {
        file: controlPlan.file,
        line,
        identity,
        message: `${name} is not verified: ${STATE_NAMES[state].toLowerCase()}. ${gap}`,
      };
    }),
};

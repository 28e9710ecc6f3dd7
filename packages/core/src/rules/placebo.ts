import { decimal, isPlacebo, scoreOf, type SecurityEntry } from '../evidence/entry.ts';
import { countChecks, countedScore, strengthOf } from '../evidence/strength.ts';
import { isVouchedFor } from '../evidence/test.ts';
import { nameOf } from '../languages/index.ts';
import type { Priority } from '../model/finding.ts';
import { unique } from '../support/collections.ts';
import { plural } from '../support/text.ts';
import { about, type Rule, securityTests } from './rule.ts';

const SHARP_DIFFERENCE = 0.5;
const MOST_REASONS = 2;

/** A sentence with both figures where the model and the syntax tree differ sharply, else nothing. */
export function disagreement({ test, classification: { modelScore } }: SecurityEntry): string {
  const counts = countChecks(test);
  const counted = countedScore(test);
  if (!counts || modelScore === undefined || Math.abs(modelScore - (counted ?? 0)) < SHARP_DIFFERENCE) return '';
  const found = `${plural(counts.outcome, 'outcome check')} and ${plural(counts.interaction, 'interaction check')}`;
  return ` The model scores it ${decimal(modelScore)}, but the source has ${found}${counted === undefined ? '' : `, which gives ${decimal(counted)}`}.`;
}

export const placebo: Rule = {
  id: 'security-test/placebo',
  level: 'warning',
  priority: 'critical',
  title: 'Placebo security test',
  meaning:
    'The test checks that stand-ins (mocks) were called, not what came of it. If it is hollow, it can pass while the control is broken. At low priority it is sound: the call that it checks is the outcome.',
  remedy:
    'If it is hollow, add a check on the result: the returned value, the stored state, the response or the exception. If the call is itself the grant or the denial, name it under "decisiveCalls".',
  find: (evidence) =>
    securityTests(evidence)
      .filter((entry) => isPlacebo(entry) && !isVouchedFor(entry))
      .map((entry) => {
        const { test } = entry;
        const interactions = test.checks.filter(({ kind }) => kind === 'interaction');
        const isMixed = test.checks.some(({ kind }) => kind === 'outcome') || interactions.length === 0;
        const strength = strengthOf(test);
        const reasons = unique(interactions.filter(({ shows }) => shows === strength).flatMap(({ why }) => why ?? []));
        const verdict = strength === 'hollow' ? ': ' : strength === 'pinned' ? ', but soundly: ' : '';
        const why = verdict
          ? verdict + reasons.slice(0, MOST_REASONS).join('; ')
          : strength === 'outcome'
            ? ', but also checks a result'
            : '';
        const message = `${nameOf(test)} ${isMixed ? 'mostly' : 'only'} checks calls to mocks (interaction score ${decimal(scoreOf(entry) ?? 1)})${why}.${disagreement(entry)}`;
        const lines = interactions.map(({ line, via }) => ({
          line,
          label: `checks a call${via ? `, in ${via}` : ''}`,
        }));
        return { ...about(entry, placebo.id, message, lines), priority: priorityOf(entry) };
      }),
};

function priorityOf({ test, classification }: SecurityEntry): Priority {
  if (strengthOf(test) !== 'hollow') return 'low';
  return classification.confidence >= 0.5 && !test.checks.some(({ isUncertain }) => isUncertain)
    ? 'critical'
    : 'medium';
}

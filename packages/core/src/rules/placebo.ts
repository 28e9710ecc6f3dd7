import { nameOf } from '../languages/index.ts';
import { decimal, isPlacebo, scoreOf, type SecurityEntry } from '../model/entry.ts';
import { countChecks, countedScore } from '../model/test-case.ts';
import { plural } from '../support/text.ts';
import { about, type Rule, securityTests } from './rule.ts';

const SHARP_DIFFERENCE = 0.5;

/** A sentence with both figures where the model and the syntax tree differ sharply, else nothing. */
export function disagreement({ test, classification: { modelScore } }: SecurityEntry): string {
  const [counts, counted] = [countChecks(test), countedScore(test)];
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
    'The test checks that stand-ins (mocks) were called, not what came of it. It can pass while the control is broken.',
  remedy: 'Add a check on the result: the returned value, the stored state, the response or the exception.',
  find: (evidence) =>
    securityTests(evidence)
      .filter(isPlacebo)
      .map((entry) => {
        const { test } = entry;
        const interactions = test.checks.filter(({ kind }) => kind === 'interaction');
        const isMixed = test.checks.some(({ kind }) => kind === 'outcome') || interactions.length === 0;
        const isDenial = !isMixed && interactions.every((check) => check.never);
        const claim = isDenial
          ? 'only checks that something was never called'
          : `${isMixed ? 'mostly' : 'only'} checks calls to mocks`;
        const advice = isDenial ? ' That can be the right check for a denial; if it is here, accept this finding.' : '';
        const message = `${nameOf(test)} ${claim} (interaction score ${decimal(scoreOf(entry) ?? 1)}).${advice}${disagreement(entry)}`;
        const lines = interactions.map(({ line, via }) => ({
          line,
          label: `checks a call${via ? `, in ${via}` : ''}`,
        }));
        return about(entry, placebo.id, message, lines);
      }),
};

/** The one rule for a control's state. */
import type { Entry, Regression } from '../model/atlas.ts';
import type { Control, ControlRow, ControlState } from '../model/control.ts';
import { groupBy, unique } from '../support/collections.ts';
import { plural, someOf } from '../support/text.ts';
import type { Experiments } from './guards.ts';
import { hasFailed, holds, isSettled, shortfallOf } from './test.ts';

export interface ControlEvidence {
  /** Its confirmed tests. */
  tests: readonly Entry[];
  suggested: number;
  /** A selector means tests that are not in the report. */
  isIncomplete: boolean;
  /** Guards were tried, and these parts of its `code` match no file. */
  lostCode: readonly string[];
  /** What its tests have lost since the baseline. */
  regressions: readonly Regression[];
  experiments: Experiments;
}

const MOST_NAMED = 3;

const some = (names: readonly string[]): string => someOf(names, MOST_NAMED);

function testSummary(tests: readonly Entry[]): string[] {
  const shortfalls = [
    ...groupBy(
      tests.filter((entry) => !holds(entry)),
      shortfallOf,
    ),
  ].map(([what, { length }]) => `${length} ${what}`);
  return shortfalls.length > 0 ? [`Of ${plural(tests.length, 'confirmed test')}: ${shortfalls.join(', ')}.`] : [];
}

/** What speaks against a control whatever its tests' results. A changed expectation is for a person to read, and loses nothing by itself. */
function objections({ isIncomplete, lostCode, regressions, experiments }: ControlEvidence): string[] {
  const { against, hasCode } = experiments;
  const lost = unique(
    regressions.filter(({ kind, accepted }) => kind !== 'changed' && !accepted).map(({ name }) => name),
  );
  return [
    isIncomplete && 'A selector means tests that are not in this report.',
    lostCode.length > 0 && `Its guards are not known, as its code matches no file: ${some(lostCode)}.`,
    lost.length > 0 && `Removed, left out or weakened since the baseline: ${some(lost)}.`,
    against.length > 0 &&
      `${plural(against.length, 'guard')} can be disabled unnoticed${hasCode ? '' : ' by its tests'}: ${some(unique(against.map(({ file, line }) => `${file}:${line}`)))}.`,
  ].filter((each) => each !== false);
}

export function judgeControl(
  { notApplicable }: Pick<Control, 'notApplicable'>,
  evidence: ControlEvidence,
): Pick<ControlRow, 'state' | 'gap' | 'proof' | 'guardCounts'> {
  if (notApplicable) return { state: 'not-applicable' };
  const {
    tests,
    suggested,
    experiments: { proof, counts },
  } = evidence;
  const against = objections(evidence);
  const verdict = (state: ControlState, ...notes: string[]): ReturnType<typeof judgeControl> => ({
    state,
    gap: [...testSummary(tests), ...notes, ...against].join(' ') || undefined,
    proof,
    guardCounts: counts,
  });

  if (tests.some(hasFailed)) return verdict('failing');
  if (tests.some(({ inFailedRun }) => inFailedRun))
    return verdict('failing', 'A run that they were part of failed outside its tests.');
  if (tests.every(isSettled) && tests.some(holds) && against.length === 0) return verdict('verified');
  if (tests.length > 0) return verdict('weak');
  return suggested > 0
    ? verdict('suggested', 'No test is confirmed.')
    : verdict('no-evidence', 'No test is confirmed or suggested.');
}

/** Whether a control that is in scope is not met. */
export const isUnmet = ({ state, isIncidental }: ControlRow): boolean =>
  !isIncidental && state !== 'verified' && state !== 'not-applicable';

/** A runner repeats what it was given, in the names of rows and in its errors. */
import type { Execution, RunOutcome } from '../model/results.ts';
import type { Joined } from './join.ts';

export function joinedWithoutSecrets(joined: Joined, clean: (text: string) => string): Joined {
  const cleaned = (executions: Execution[]): Execution[] =>
    executions.map((execution) => ({ ...execution, name: clean(execution.name) }));
  const ofOutcome = (outcome: RunOutcome): RunOutcome =>
    outcome.kind === 'matched' ? { ...outcome, executions: cleaned(outcome.executions) } : outcome;
  return {
    ...joined,
    outcomes: joined.outcomes.map(ofOutcome),
    sourceless: joined.sourceless.map(({ test, outcome }) => ({
      test: { ...test, method: clean(test.method) },
      outcome: ofOutcome(outcome),
    })),
    unmatched: cleaned(joined.unmatched),
    diagnostics: joined.diagnostics.map((each) => ({ ...each, message: clean(each.message) })),
  };
}

/** A runner repeats what it was given, in the names of rows and in its errors. */
import { stripVTControlCharacters } from 'node:util';
import type { Execution, RunOutcome } from '../model/results.ts';
import { oneLine, shorten } from '../support/text.ts';
import type { Joined } from './join.ts';

const LONGEST_MESSAGE = 200;

/** The start of a runner's message, on one line and without its stack. */
export function failureText(text: string | null | undefined, clean: (text: string) => string): string | undefined {
  const start = text?.slice(0, 20 * LONGEST_MESSAGE).replace(/\n\s+at [^]*/, '');
  return start
    ? shorten(
        oneLine(clean(stripVTControlCharacters(start)))
          .replace(/\s+/g, ' ')
          .trim(),
        LONGEST_MESSAGE,
      )
    : undefined;
}

export function joinedWithoutSecrets(joined: Joined, clean: (text: string) => string, keepsMessages: boolean): Joined {
  const cleaned = (executions: Execution[]): Execution[] =>
    executions.map((execution) => ({
      ...execution,
      name: clean(execution.name),
      message: keepsMessages ? failureText(execution.message, clean) : undefined,
    }));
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

/** Decides which tests run again with which guard off, and what their results are worth. It knows no language. */
import type { Cause } from '../model/experiment.ts';
import type { Launch, TestEnd } from '../model/journal.ts';
import { declarationOf, withEarlierTests } from '../runners/journal-tests.ts';
import { groupBy } from '../support/collections.ts';
import { hasRefused, type JournalTest, type Meetings, refusing } from './journal.ts';
import { type Off, type Step, type StepResult, TrialRunner, type Tried } from './trial-process.ts';

/** One guard's refusal in one passing test, or in the set-up that some tests share. */
export interface Trial {
  guard: number;
  tests: JournalTest[];
  isShared: boolean;
  /** Absent until it is settled. */
  outcome?: Outcome;
}

export type Outcome =
  | { is: 'noticed'; failures: Pick<TestEnd, 'key' | 'message'>[] }
  /** `thenRefusedBy` are the guards that refused only now. */
  | { is: 'unnoticed'; thenRefusedBy: number[] }
  /** The refusal was that of a test which ran at the same time. */
  | { is: 'not-refused' }
  | { is: 'unknown'; cause: Cause };

/** One start of a runner in the recording. */
export interface Suite {
  launch: Launch;
  /** The user's whole command, where that may start what the tests need. */
  whole?: Launch;
  longestMs: number;
  /** In the order in which they ran. */
  tests: JournalTest[];
  trials: Trial[];
}

/** Rows of one test mostly say the same, so the others are tried only if these notice nothing. */
const FIRST_ROWS = 2;
const MOST_IN_ISOLATION = 5;
const MOST_RETRIES = 3;
/** A runner's own time limit says nothing of what the test checks. */
const TIMED_OUT =
  /^(?:\w+: |thrown: ")?(?:Exceeded timeout|(?:Test|Hook) timed out|Timeout\b|panic: test timed out)|TimeoutException/;

const isFailure = ({ status, failures }: StepResult): boolean =>
  status === 'failed' && !failures.some(({ message }) => TIMED_OUT.test(message ?? ''));
const isLate = (result: StepResult): boolean =>
  result.status === 'timeout' || (result.status === 'failed' && !isFailure(result));
const offFor = (guard: number, meetings: Meetings): Off => ({ guard, entries: meetings.get(guard)?.entries ?? [] });

/** The guard let through where it had refused, and refused nowhere else. */
function wasOff(guard: number, meetings: Meetings): boolean {
  const meeting = meetings.get(guard);
  return meeting?.wasLetThrough === true && !hasRefused(meeting);
}

function unnoticed(meetings: Meetings, before: Meetings): Outcome {
  return { is: 'unnoticed', thenRefusedBy: refusing(meetings).filter((guard) => !hasRefused(before.get(guard))) };
}

/** Only what the guard refuses by itself may have been skipped. Else a valid request may have crashed for want of it. */
function skipsOnlyRefusals({ guard, entries }: Off, control: Meetings): boolean {
  const real = control.get(guard)?.entries ?? [];
  return (
    hasRefused(control.get(guard)) && (entries.every(Boolean) ? real.every(Boolean) : entries.join() === real.join())
  );
}

export class Scheduler {
  private readonly defended = new Set<number>();

  constructor(
    private readonly runner: TrialRunner,
    /** Is told how many more steps are planned. */
    private readonly onPlanned: (count: number) => void,
  ) {}

  private settle(trial: Trial, outcome: Outcome | undefined): void {
    const isForgiven =
      outcome?.is === 'noticed' &&
      trial.tests.some(({ updatesSnapshots }) => updatesSnapshots) &&
      outcome.failures.every(({ message }) => /snapshot/i.test(message ?? ''));
    trial.outcome = isForgiven ? { is: 'unknown', cause: 'snapshot' } : outcome;
    if (trial.outcome?.is === 'noticed') this.defended.add(trial.guard);
  }

  private run(suite: Suite, steps: readonly Step[], launch = suite.launch, throughout?: Off): Promise<Tried> {
    this.onPlanned(steps.length);
    return this.runner.run(launch, suite.longestMs, steps, throughout);
  }

  async tryAll(suites: readonly Suite[]): Promise<void> {
    for (const trial of suites.flatMap(({ trials }) => trials)) this.settle(trial, trial.outcome);
    const suspect = new Set<Trial>();
    const rowsOf = (suite: Suite): Trial[][] => [
      ...groupBy(
        suite.trials.filter(({ isShared }) => !isShared),
        ({ guard, tests: [test] }) => `${guard} ${test ? declarationOf(test) : ''}`,
      ).values(),
    ];
    const isOpen = ({ outcome }: Trial): boolean => !outcome;
    const firsts = suites.map((suite) =>
      this.planOf(
        rowsOf(suite)
          .flatMap((rows) => rows.slice(0, FIRST_ROWS))
          .filter(isOpen),
      ),
    );
    this.onPlanned(firsts.flat().length);
    for (const [at, suite] of suites.entries()) {
      this.onPlanned(-(firsts[at]?.length ?? 0));
      await this.together(suite, firsts[at] ?? [], suspect);
      const unanswered = rowsOf(suite).filter((rows) => !rows.some(({ outcome }) => outcome?.is === 'noticed'));
      await this.together(
        suite,
        this.planOf(unanswered.flatMap((rows) => rows.slice(FIRST_ROWS)).filter(isOpen)),
        suspect,
      );
    }
    for (const suite of suites) {
      await this.withoutLeftovers(
        suite,
        suite.trials.filter((trial) => suspect.has(trial) && !this.defended.has(trial.guard)),
      );
      for (const trials of groupBy(suite.trials.filter(isOpen), ({ guard }) => guard).values())
        for (const [at, trial] of trials.entries()) {
          if (this.defended.has(trial.guard) || this.runner.isOver) break;
          this.settle(
            trial,
            at < MOST_IN_ISOLATION ? await this.inIsolation(suite, trial) : { is: 'unknown', cause: 'unstable' },
          );
        }
    }
  }

  /** Each test runs once for each of its guards, once more to show that it is steady, and at last with all of them on. */
  private planOf(trials: readonly Trial[]): (Step & { trial?: Trial })[] {
    return [...groupBy(trials, ({ tests }) => tests[0])].flatMap(([test, own]) =>
      test
        ? [
            ...[...own.slice(0, 1), ...own].map((trial) => ({ test, trial, off: offFor(trial.guard, test.meetings) })),
            { test },
          ]
        : [],
    );
  }

  /** All in one process. `suspect` gets the tests that may have passed only for what an earlier step left behind. */
  private async together(
    suite: Suite,
    steps: readonly (Step & { trial?: Trial })[],
    suspect: Set<Trial>,
  ): Promise<void> {
    if (steps.length === 0 || this.runner.isOver) return;
    const { results } = await this.run(suite, steps);
    const done = steps.flatMap((step, at) => (results[at] ? { ...step, ...results[at] } : []));
    const mayHaveLeftovers = done.some(({ status }) => status === 'failed');
    for (const own of groupBy(done, ({ test }) => test).values()) {
      const [first, repeat] = own;
      const control = own.at(-1);
      const isSteady = control?.status === 'passed' && first?.status === repeat?.status;
      for (const [trial, [attempt, ...others]] of groupBy(own, (step) => step.trial)) {
        const [test] = trial?.tests ?? [];
        if (!trial || !test || !attempt?.off || !control) continue;
        const { guard } = trial;
        const attempts = [attempt, ...others];
        const isOff = attempts.every(({ meetings }) => wasOff(guard, meetings));
        if (isLate(attempt) && attempt.meetings.get(guard)?.wasLetThrough)
          this.settle(trial, { is: 'unknown', cause: 'timeout' });
        else if (isOff && attempts.every(({ status }) => status === 'passed')) {
          this.settle(trial, unnoticed(attempt.meetings, test.meetings));
          if (mayHaveLeftovers) suspect.add(trial);
        } else if (isOff && isSteady && attempts.every(isFailure) && skipsOnlyRefusals(attempt.off, control.meetings))
          this.settle(trial, { is: 'noticed', failures: attempt.failures });
        else if (
          isSteady &&
          test.isOverlapped &&
          !hasRefused(control.meetings.get(guard)) &&
          !attempt.meetings.get(guard)?.wasLetThrough
        )
          this.settle(trial, { is: 'not-refused' });
      }
    }
  }

  /** A test may pass with its guard off only because an earlier trial has, say, deleted the record. No alarm rests on that. */
  private async withoutLeftovers(suite: Suite, trials: readonly Trial[]): Promise<void> {
    if (trials.length === 0) return;
    const steps = trials.flatMap(({ guard, tests }) =>
      tests.map((test) => ({ test, off: offFor(guard, test.meetings) })),
    );
    const { results } = await this.run(suite, steps);
    for (const [at, trial] of trials.entries()) if (results[at]?.status !== 'passed') this.settle(trial, undefined);
  }

  /**
   * With the guard really gone, an earlier test or the test's own first try gets through too, and may delete the
   * record that the test asks for. The run is then green after all.
   */
  private async failsInCompany(
    suite: Suite,
    target: JournalTest,
    running: readonly JournalTest[],
    launch: Launch,
    off: Off,
  ): Promise<boolean> {
    const isRefused = ({ meetings }: JournalTest): boolean => hasRefused(meetings.get(off.guard));
    const last = running.at(-1) ?? target;
    const earlier = withEarlierTests(target, suite.tests).filter(
      (test) => test !== last && (isRefused(test) || running.includes(test)),
    );
    if (!target.retries && !earlier.some(isRefused)) return true;
    const { results } = await this.run(
      suite,
      [
        ...earlier.map((test) => ({ test, off: isRefused(test) ? offFor(off.guard, test.meetings) : undefined })),
        ...Array.from({ length: 1 + Math.min(target.retries ?? 0, MOST_RETRIES) }, () => ({ test: last, off })),
      ],
      launch,
    );
    return results.slice(earlier.length).every(isFailure);
  }

  /** Each run has a process of its own: with the guard on, twice with it off, and with it on again. */
  private async inIsolation(suite: Suite, { guard, tests, isShared }: Trial): Promise<Outcome | undefined> {
    const [target] = tests;
    if (!target) return undefined;
    const widest = isShared ? tests : withEarlierTests(target, suite.tests);
    const ways: [JournalTest[], Launch][] = [[tests, suite.launch]];
    if (widest.length > tests.length || widest[0] !== target) ways.push([widest, suite.launch]);
    if (suite.whole) ways.push([widest, suite.whole]);

    for (const [running, launch] of ways) {
      const attempt = async (off?: Off): Promise<{ results: StepResult[]; meetings: Meetings }> => {
        const steps = running.map((test, at) => ({ test, off: at === running.length - 1 ? off : undefined }));
        const { results, whole } = await this.run(suite, steps, launch, isShared ? off : undefined);
        return isShared
          ? { results, meetings: whole }
          : { results: results.slice(-1), meetings: results.at(-1)?.meetings ?? whole };
      };
      const passes = ({ results }: { results: StepResult[] }): boolean =>
        results.every(({ status }) => status === 'passed');
      const control = await attempt();
      if (this.runner.isOver) return undefined;
      if (passes(control) && target.isOverlapped && !hasRefused(control.meetings.get(guard)))
        return { is: 'not-refused' };
      if (!passes(control) || !hasRefused(control.meetings.get(guard))) continue;

      const off = offFor(guard, control.meetings);
      const first = await attempt(off);
      if (first.results.some(isLate)) return { is: 'unknown', cause: 'timeout' };
      if (wasOff(guard, first.meetings) && passes(first)) return unnoticed(first.meetings, control.meetings);
      const second = wasOff(guard, first.meetings) ? await attempt(off) : undefined;
      const failures = first.results.flatMap((result, at) => {
        const again = second?.results[at];
        return again && isFailure(result) && isFailure(again) ? result.failures : [];
      });
      const isSteady = failures.length > 0 && passes(await attempt());
      if (isSteady && (isShared || (await this.failsInCompany(suite, target, running, launch, off))))
        return { is: 'noticed', failures };
      break;
    }
    return this.runner.isOver ? undefined : { is: 'unknown', cause: 'unstable' };
  }
}

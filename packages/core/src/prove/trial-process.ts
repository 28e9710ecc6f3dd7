/** Runs the steps of a plan in a process of the runner, and says what came of each. */
import { closeSync, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Launch, Plan, TestEnd, TestStart } from '../model/journal.ts';
import { Supervisor } from '../runners/supervisor.ts';
import { groupBy } from '../support/collections.ts';
import { type JournalTest, type Meeting, type Meetings, readJournal } from './journal.ts';

const POLL_MS = 200;
/** A step may take this long, and some times the longest that anything took in the recording. */
const LEAST_PATIENCE_MS = 20_000;

export interface Step {
  test: TestStart;
  /** Absent for a step with every guard on. */
  off?: Off;
}

export interface Off {
  guard: number;
  /** For a guard around a handler: whether to skip it, at each entry. */
  entries: readonly boolean[];
}

export interface StepResult {
  /** `lost` is a test that did not start, or whose process ended under it. */
  status: TestEnd['status'] | 'timeout' | 'lost';
  /** The test, or those of its subtests that failed. */
  failures: TestEnd[];
  meetings: Meetings;
}

export interface Tried {
  /** One for each step. */
  results: StepResult[];
  whole: Meetings;
}

function offText(off: Off | undefined, step: number): string {
  if (!off) return '';
  const chosen = off.entries.every(Boolean) ? ['*'] : off.entries.flatMap((isSkipped, at) => (isSkipped ? at : []));
  return [step, off.guard, ...chosen].join(' ');
}

function resultOf({ key }: TestStart, tests: readonly JournalTest[], ofStep: Meetings | undefined): StepResult {
  const own = tests.findLast((test) => test.key === key);
  const failed = tests.flatMap(({ end }) => (end?.status === 'failed' ? end : []));
  const failures = failed.filter((each) => !failed.some((other) => other.key.startsWith(`${each.key}/`)));
  return {
    status: failures.length > 0 ? 'failed' : (own?.end?.status ?? 'lost'),
    failures,
    meetings: ofStep ?? own?.meetings ?? new Map<number, Meeting>(),
  };
}

export class TrialRunner {
  private count = 0;

  constructor(
    private readonly supervisor: Supervisor,
    private readonly folder: string,
    private readonly budget: AbortSignal,
    /** Is told how many more steps have ended. */
    private readonly onSteps: (count: number) => void,
  ) {}

  get isOver(): boolean {
    return this.budget.aborted;
  }

  /** `throughout` is off also between the steps. After a step that hangs or ends the process, the others get a new one. */
  async run(launch: Launch, longestMs: number, steps: readonly Step[], throughout?: Off): Promise<Tried> {
    const { results, whole, isHung } = await this.runOnce(launch, longestMs, steps, throughout);
    const cutAt = results.findIndex(({ status, isStarted }) => status === 'lost' && isStarted);
    const culprit = results[cutAt];
    if (culprit && isHung) culprit.status = 'timeout';
    const rest = steps.flatMap((step, at) => (results[at]?.isStarted ? [] : { step, at }));
    if (!culprit || throughout || rest.length === 0 || this.isOver) return { results, whole };
    // Its repeat would hang again.
    const again = rest.filter(
      ({ step }) => step.test !== steps[cutAt]?.test || step.off?.guard !== steps[cutAt].off?.guard,
    );
    const later =
      again.length > 0
        ? await this.run(
            launch,
            longestMs,
            again.map(({ step }) => step),
          )
        : undefined;
    const places = new Map(again.map(({ at }, place) => [at, place]));
    return { whole, results: results.map((result, at) => later?.results[places.get(at) ?? -1] ?? result) };
  }

  private async runOnce(
    { command, cwd, env }: Launch,
    longestMs: number,
    steps: readonly Step[],
    throughout: Off | undefined,
  ): Promise<{ results: (StepResult & { isStarted: boolean })[]; whole: Meetings; isHung: boolean }> {
    const folder = join(this.folder, `trial-${this.count++}`);
    const between = offText(throughout, 0);
    const plan: Plan = {
      between,
      steps: steps.map(({ test: { key, group }, off }, at) => ({ key, group, off: between || offText(off, at) })),
    };
    mkdirSync(folder);
    writeFileSync(join(folder, 'plan.json'), JSON.stringify(plan));
    writeFileSync(
      join(folder, 'plan.txt'),
      `${[between, ...plan.steps.flatMap(({ key, off }) => [key, off])].join('\n')}\n`,
    );
    for (const [name, text] of [
      ['off', between],
      ['journal', ''],
    ] as const)
      writeFileSync(join(folder, name), text);

    const journal = join(folder, 'journal');
    let isHung = false;
    if (!this.isOver) {
      const output = openSync(join(folder, 'output'), 'w');
      const started = this.supervisor.start(command, {
        cwd,
        env: { ...env, METHODATLAS_RUNNER: undefined, METHODATLAS_TRIAL: folder },
        stdio: ['ignore', output, output],
      });
      closeSync(output);
      const progress = this.progressOf(journal);
      const timer = setInterval(() => {
        isHung ||= progress() > LEAST_PATIENCE_MS + 3 * longestMs;
        if (isHung || this.isOver) started.kill();
      }, POLL_MS);
      await started.ended.finally(() => {
        clearInterval(timer);
      });
      // A server that a test has left behind would answer the next trial with this one's switches.
      started.kill();
      progress();
    }
    const { tests, whole, ofSteps } = await readJournal(journal);
    const byStep = groupBy(tests, ({ step }) => step);
    const results = steps.map(({ test }, at) => ({
      ...resultOf(test, byStep.get(at) ?? [], ofSteps.get(at)),
      isStarted: byStep.has(at) || ofSteps.has(at),
    }));
    return { results, whole, isHung };
  }

  /** Gives a function that reports the steps begun since its last call, and says how long none has. */
  private progressOf(journal: string): () => number {
    const begun = new Set<string>();
    let read = 0;
    let lastAt = Date.now();
    return () => {
      const file = openSync(journal, 'r');
      const bytes = Buffer.alloc(fstatSync(file).size - read);
      read += readSync(file, bytes, 0, bytes.length, read);
      closeSync(file);
      const text = bytes.toString('latin1');
      const before = begun.size;
      for (const [, step = ''] of text.matchAll(/"step": ?(\d+)/g)) begun.add(step);
      if (/^\S+ [BGSE] /m.test(text)) lastAt = Date.now();
      this.onSteps(begun.size - before);
      return Date.now() - lastAt;
    };
  }
}

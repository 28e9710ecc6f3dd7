/** A set-up file for `methodatlas prove`. It notes tests in the journal, and in a trial runs the steps of the plan. */
import type { Runtime } from '@methodatlas/core/switched';
import { beforeAll, beforeEach, type RunnerTask, type RunnerTestCase, type RunnerTestFile } from 'vitest';

const { beginGroup, beginTest, endTest, plan } = (process as unknown as { methodAtlas: Runtime }).methodAtlas;
interface Worker {
  filepath: string;
  current: RunnerTask;
  config: { snapshotOptions: { updateSnapshot: string } };
}
const worker = (globalThis as unknown as { __vitest_worker__: Worker }).__vitest_worker__;
const known = new Map<RunnerTask, { key: string; steps: number[] }>();

const tasksIn = (task: RunnerTask): RunnerTask[] => [
  task,
  ...(task.type === 'suite' ? task.tasks.flatMap(tasksIn) : []),
];
const titlesOf = (task: RunnerTask): string[] => [...(task.suite ? titlesOf(task.suite) : []), task.name];
const retriesOf = ({ retry }: { retry?: number | { count?: number } }): number | undefined =>
  (typeof retry === 'object' ? retry.count : retry) || undefined;

function begin(file: RunnerTestFile): void {
  const tasks = tasksIn(file);
  const planned = plan()?.steps;
  tasks
    .filter((task): task is RunnerTestCase => task.type === 'test')
    .forEach((test, at) => {
      const key = `${file.projectName ?? ''} ${file.filepath} ${at}`;
      const steps = planned?.flatMap((step, number) => (step.key === key ? number : [])) ?? [];
      known.set(test, { key, steps });
      if (planned)
        Object.assign(test, {
          retry: 0,
          repeats: Math.max(steps.length - 1, 0),
          mode: steps.length > 0 ? test.mode : 'skip',
        });
    });
  for (const task of planned ? tasks : []) {
    task.concurrent = false;
    if (task !== file && !tasksIn(task).some((each) => known.get(each)?.steps.length)) task.mode = 'skip';
  }
}

beginGroup(worker.filepath);

beforeAll(() => {
  begin(worker.current.file);
});

beforeEach(({ task, onTestFinished }) => {
  const { key = '', steps = [] } = known.get(task) ?? {};
  const { filepath: group, projectName: project } = task.file;
  beginTest({
    key,
    step: steps.shift(),
    group,
    titles: titlesOf(task),
    line: task.location?.line,
    project,
    retries: retriesOf(task),
    updatesSnapshots: worker.config.snapshotOptions.updateSnapshot === 'all' || undefined,
  });
  onTestFinished(() => {
    const { result } = task;
    const isSkipped = task.fails === true || result?.state === 'skip' || task.mode === 'skip';
    endTest({
      key,
      status: isSkipped ? 'skipped' : result?.state === 'fail' ? 'failed' : 'passed',
      message: result?.errors?.[0]?.message,
    });
    // One repeat's failure would stand for the next.
    if (plan() && result) Object.assign(result, { state: 'pass', errors: undefined });
  });
});

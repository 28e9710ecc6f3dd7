import type { NamedResult } from '../../model/results.ts';
import { ResultList } from './result-list.ts';
import { textChunks } from './text-chunks.ts';
import { type Content, kept, laterTime } from './xml.ts';

const STATUSES = new Map<string, NamedResult['status']>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);

/** Whether a file that starts so was written by `go test -json`, perhaps with the tool's other output. */
export const isGoTestLog = (start: string): boolean =>
  !/^\s*</.test(start) && /^\{"(?:Time|Action|ImportPath)":/m.test(start);

/** One event a line. A result without a name is its package's. */
export async function readGoTestLog(path: string): Promise<Content> {
  const list = new ResultList();
  /** The tests and packages that have started and not ended. */
  const running = new Map<string, NamedResult>();
  const failedPackages = new Set<string>();
  /** A filter matched none of their subtests, so a test that passed there did nothing. */
  const idlePackages = new Set<string>();
  /** The fuzz functions that were given a seed or a generated input. Any other passes without running its body. */
  const fed = new Set<string>();
  let time: string | undefined;

  /** A test that exits the process reports no end. Of several that ran at once, any may have done so. */
  const blameLastRunning = (className: string): void => {
    const open = [...running].filter(([, each]) => each.className === className && !each.name.startsWith('Benchmark'));
    if (new Set(open.map(([, { name }]) => name.split('/')[0])).size !== 1) return;
    for (const [key, result] of open) {
      running.delete(key);
      list.add({ ...result, status: 'failed' });
    }
  };

  const read = (line: string): void => {
    if (!line.startsWith('{')) return;
    const event = JSON.parse(line) as Partial<Record<'Time' | 'Action' | 'Package' | 'Test' | 'Output', string>>;
    const { Action: action = '', Package: className, Test: name = '' } = event;
    if (className === undefined) return;
    if (event.Output === 'testing: warning: no tests to run\n') idlePackages.add(className);
    time = event.Time ?? time;
    const [key, status] = [`${className} ${name}`, STATUSES.get(action)];
    if (name.startsWith('Fuzz') && (name.includes('/') || event.Output?.startsWith('fuzz: ')))
      fed.add(kept(`${className} ${name.split('/')[0] ?? ''}`));
    if (action === 'run' || action === 'start')
      running.set(kept(key), { className, name, suites: [], status: 'unknown' });
    if (!status) return;
    running.delete(key);
    if (!name && status === 'failed') blameLastRunning(className);
    // A package fails with any of its tests, and is skipped when it has none.
    if (name || (status === 'failed' && !failedPackages.has(className)))
      list.add({ className, name, suites: [], status });
    if (status === 'failed') failedPackages.add(className);
  };

  let rest = '';
  for await (const chunk of textChunks(path)) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    lines.forEach(read);
  }
  read(rest);
  const didNothing = ({ className, name }: NamedResult): boolean =>
    name.startsWith('Fuzz') ? !name.includes('/') && !fed.has(`${className} ${name}`) : idlePackages.has(className);
  for (const result of list.results) if (result.status === 'passed' && didNothing(result)) result.status = 'skipped';

  // Benchmarks never report an end.
  const unfinished = [...running.values()].filter(({ name }) => !name.startsWith('Benchmark'));
  for (const result of unfinished) if (result.name) list.add(result);
  const isBrokenOff = unfinished.length > 0;
  const failures = unfinished.slice(0, 1).map(({ className }) => `The tests of ${className} did not all end.`);
  return { format: 'go-test', results: list.results, failures, isBrokenOff, statedTime: laterTime(undefined, time) };
}

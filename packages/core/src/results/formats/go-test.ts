import type { NamedResult } from '../../model/results.ts';
import { append, unique } from '../../support/collections.ts';
import { ResultList } from './result-list.ts';
import { textChunks } from './text-chunks.ts';
import { type Content, kept, laterTime } from './xml.ts';

const STATUSES = new Map<string, NamedResult['status']>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);

type Event = Partial<Record<'Time' | 'Action' | 'Package' | 'Test' | 'Output', string>>;

/** Whether a file that starts so was written by `go test -json`, perhaps with the tool's other output. */
export const isGoTestLog = (start: string): boolean =>
  !/^\s*</.test(start) && /^\{"(?:Time|Action|ImportPath)":/m.test(start);

/** One start of a package's test program. */
class PackageRun {
  readonly results: NamedResult[] = [];
  /** The tests that have started and not ended, and whether each waits for its turn. */
  private readonly open = new Map<string, { isPaused: boolean }>();
  /** The fuzz functions that were given a seed or a generated input. Any other passes without running its body. */
  private readonly fed = new Set<string>();
  /** A filter matched none of its subtests, so a test that passed did nothing. */
  private isIdle = false;
  private readonly lastWords = new Map<string, string>();
  private isStarted = false;
  hasEnded = false;

  constructor(readonly className: string) {}

  get isBrokenOff(): boolean {
    return this.open.size > 0 || (this.isStarted && !this.hasEnded);
  }

  read({ Action: action = '', Test: written = '', Output: output = '' }: Event): void {
    const name = kept(written);
    this.isIdle ||= output === 'testing: warning: no tests to run\n';
    this.isStarted ||= action === 'start';
    if (name.startsWith('Fuzz') && (name.includes('/') || output.startsWith('fuzz: ')))
      this.fed.add(name.split('/')[0] ?? '');
    // Benchmarks never report an end.
    if (/^(?:run|pause|cont)$/.test(action) && !name.startsWith('Benchmark'))
      this.open.set(name, { isPaused: action === 'pause' });
    if (name && /^\s+\S+\.go:\d+: |^panic: /.test(output)) this.lastWords.set(name, kept(output));
    const status = STATUSES.get(action);
    if (status && name) this.end(name, status);
    else if (status) this.endPackage(status);
  }

  finish(): NamedResult[] {
    const didNothing = ({ name }: NamedResult): boolean =>
      name.startsWith('Fuzz') ? !name.includes('/') && !this.fed.has(name) : this.isIdle;
    for (const result of this.results) if (result.status === 'passed' && didNothing(result)) result.status = 'skipped';
    const unfinished = [...this.open.keys()].map((name): NamedResult => ({
      className: this.className,
      name,
      suites: [],
      status: 'unknown',
      isUnfinished: true,
    }));
    return [...this.results, ...unfinished];
  }

  private end(name: string, status: NamedResult['status']): void {
    this.open.delete(name);
    const message = status === 'failed' ? this.lastWords.get(name) : undefined;
    this.lastWords.delete(name);
    this.results.push({ className: this.className, name, suites: [], status, message });
  }

  /** A package fails with any of its tests, and is skipped when it has none. */
  private endPackage(status: NamedResult['status']): void {
    this.hasEnded = true;
    if (status !== 'failed') return;
    // A test that exits the process or times out reports no end. Of several that ran at once, any may be the cause.
    const active = [...this.open].flatMap(([name, { isPaused }]) => (isPaused ? [] : name));
    const isCutShort = active.length > 0;
    const hasFailedTest = this.results.some((result) => result.status === 'failed');
    if (unique(active.map((name) => name.split('/')[0])).length === 1)
      for (const name of active) this.end(name, 'failed');
    if (isCutShort || !hasFailedTest) this.end('', 'failed');
  }
}

/** gotestsum starts a package again for the tests that failed, and for no others. One that passes then is flaky. */
function withRetries(runs: readonly NamedResult[][]): NamedResult[] {
  const failures = new Map<string, NamedResult[]>();
  const outlived = new Set<NamedResult>();
  for (const results of runs) {
    const isRetry = results.every(
      ({ name }) =>
        name !== '' && [...failures.keys()].some((failed) => name === failed || name.startsWith(`${failed}/`)),
    );
    for (const result of results) {
      if (result.status === 'failed') append(failures, result.name, result);
      const earlier = isRetry && result.status === 'passed' ? failures.get(result.name) : undefined;
      if (earlier) result.status = 'flaky';
      for (const attempt of earlier ?? []) outlived.add(attempt);
    }
  }
  return runs.flat().filter((result) => !outlived.has(result));
}

/** One event a line. A result without a name is its package's, and `test2json` by itself names no package. */
export async function readGoTestLog(path: string): Promise<Content> {
  const byPackage = new Map<string, PackageRun[]>();
  let time: string | undefined;
  let beganAt: number | undefined;
  const filters = new Set<string>();
  const read = (line: string): void => {
    if (!line.startsWith('{')) return;
    const event = JSON.parse(line) as Event;
    const { Action: action = '', Package: name = '' } = event;
    if (action.startsWith('build-')) return;
    time = event.Time ?? time;
    if (action === 'start') beganAt ??= Date.parse(time ?? '') || undefined;
    // Our hook adds this action. A package's later runs are retries, which choose the failed tests.
    if (action === 'filter' && byPackage.get(name)?.length === 1) filters.add(`go test: ${event.Output ?? ''}`);
    let run = byPackage.get(name)?.at(-1);
    if (!run || action === 'start' || (run.hasEnded && action === 'run'))
      append(byPackage, name, (run = new PackageRun(kept(name))));
    run.read(event);
  };
  let rest = '';
  for await (const chunk of textChunks(path)) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    lines.forEach(read);
  }
  read(rest);

  const list = new ResultList();
  for (const runs of byPackage.values())
    for (const result of withRetries(runs.map((run) => run.finish()))) list.add(result);
  const broken = [...byPackage.values()].flat().find(({ isBrokenOff }) => isBrokenOff);
  return {
    format: 'go-test',
    results: list.results,
    failures: broken ? [`The tests of ${broken.className || 'the package'} did not all end.`] : [],
    isBrokenOff: broken !== undefined,
    filters: [...filters],
    beganAt,
    statedTime: laterTime(undefined, time),
  };
}

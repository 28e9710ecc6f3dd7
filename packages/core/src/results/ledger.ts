import { casesOf, compareExecutions } from '../evidence/status.ts';
import type { DiscoveredTest } from '../model/facts.ts';
import type { Execution, RunOutcome } from '../model/results.ts';
import { append, once } from '../support/collections.ts';
import type { Sourceless } from './sourceless.ts';

type Tests = readonly DiscoveredTest[];

/** Collects which execution belongs to which test, and what could not be settled. */
export class Ledger {
  private readonly executions = new Map<DiscoveredTest, Execution[]>();
  /** Lists of tests to which an unsettled result may belong, and whether all such results passed. */
  private readonly doubts = new Map<Tests, boolean>();
  private readonly remoteDoubts = new Set<Tests>();
  private readonly heirs = new Map<DiscoveredTest, string[]>();
  private readonly leftOut = new Map<DiscoveredTest, number>();
  /** The tests of a class, file or run that failed outside its tests. */
  readonly inFailedRun = new Set<DiscoveredTest>();
  private readonly unsettled: Execution[] = [];

  constructor(readonly sourceless: Sourceless) {}

  credit(test: DiscoveredTest, execution: Execution): void {
    append(this.executions, test, execution);
  }

  /** One of `suspects` has a further result. One of `remote` has, unless it has another. */
  doubt(suspects: Tests, remote: Tests, isPass: boolean): void {
    if (suspects.length > 0) this.doubts.set(suspects, (this.doubts.get(suspects) ?? true) && isPass);
    if (remote.length > 0) this.remoteDoubts.add(remote);
  }

  /** A subclass was part of the run, so a pass elsewhere does not speak for it. */
  expectFrom(test: DiscoveredTest, className: string): void {
    append(this.heirs, test, className);
  }

  /** The runner was told to leave out one execution of the test. */
  noteLeftOut(test: DiscoveredTest): void {
    this.leftOut.set(test, (this.leftOut.get(test) ?? 0) + 1);
  }

  /** Whether a runner has said that it ran the test, or that it left it out. */
  knows(test: DiscoveredTest): boolean {
    return this.executions.has(test) || this.leftOut.has(test);
  }

  leaveUnmatched(execution: Execution): void {
    this.unsettled.push(execution);
  }

  get unmatched(): Execution[] {
    return this.unsettled.toSorted(compareExecutions);
  }

  /** Undefined when no result concerns the test. Ask only once all is recorded. */
  outcomeOf(test: DiscoveredTest): RunOutcome | undefined {
    const executions = this.executions.get(test)?.sort(compareExecutions);
    const { suspected, remote } = this.inDoubt();
    const onlyPassesInDoubt = suspected.get(test);
    if (!executions) return onlyPassesInDoubt !== undefined || remote.has(test) ? { kind: 'ambiguous' } : undefined;
    // The doubt matters only if settling it could change the status.
    const hasAllHeirs =
      this.heirs.get(test)?.every((heir) => executions.some(({ name }) => name.startsWith(heir))) ?? true;
    const isCertain =
      (onlyPassesInDoubt !== false && hasAllHeirs) || executions.some(({ status }) => status === 'failed');
    if (!isCertain) return { kind: 'ambiguous' };
    // A result that is in doubt may be the one that seems to be missing.
    const expected = onlyPassesInDoubt === undefined && !remote.has(test) ? this.expectedOf(test, executions) : 0;
    return {
      kind: 'matched',
      executions: withSilentSkips(test, executions),
      expected: expected > 1 ? expected : undefined,
    };
  }

  private expectedOf(test: DiscoveredTest, executions: readonly Execution[]): number {
    const { facts, declared } = test;
    const leftOut = this.leftOut.get(test);
    // A class that is skipped or fails whole has one result for all its rows.
    const inSource = executions.every(({ status }) => status === 'passed' || status === 'flaky')
      ? (facts.cases ?? 1) * (declared.heirs ?? 1)
      : 0;
    return Math.max(inSource, leftOut ? leftOut + casesOf(executions) : 0);
  }

  private readonly inDoubt = once(() => {
    const suspected = new Map<DiscoveredTest, boolean>();
    for (const [tests, onlyPasses] of this.doubts)
      for (const test of tests) suspected.set(test, (suspected.get(test) ?? true) && onlyPasses);
    const remote = new Set<DiscoveredTest>();
    for (const tests of this.remoteDoubts) for (const test of tests) remote.add(test);
    return { suspected, remote };
  });
}

/** Some runners say nothing of a subclass that is switched off. */
function withSilentSkips({ test, declared }: DiscoveredTest, executions: Execution[]): Execution[] {
  if (!declared.skippedIn?.length || executions.some(({ status }) => status === 'skipped')) return executions;
  const silent = declared.skippedIn.filter(
    (heir) => !executions.some(({ name }) => name.replace(/[$+]/g, '.').startsWith(`${heir}.`)),
  );
  return [
    ...executions,
    ...silent.map((heir): Execution => ({ name: `${heir}.${test.method}`, status: 'skipped', file: test.file })),
  ].sort(compareExecutions);
}

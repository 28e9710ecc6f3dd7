import type { DiscoveredTest } from '../model/facts.ts';
import { compareExecutions, type Execution, type RunOutcome } from '../model/results.ts';
import { append } from '../support/collections.ts';

/** Collects which execution belongs to which test, and what could not be settled. */
export class Ledger {
  private readonly executions = new Map<DiscoveredTest, Execution[]>();
  /** Tests to which an unsettled result may belong, and whether all such results passed. */
  private readonly doubts = new Map<DiscoveredTest, boolean>();
  private readonly unsettled: Execution[] = [];

  credit(test: DiscoveredTest, execution: Execution): void {
    append(this.executions, test, execution);
  }

  /** Reports a result that belongs to one of `suspects`, or to no known test. */
  doubt(execution: Execution, suspects: readonly DiscoveredTest[]): void {
    this.unsettled.push(execution);
    for (const test of suspects)
      this.doubts.set(test, (this.doubts.get(test) ?? true) && execution.status === 'passed');
  }

  hasRun(test: DiscoveredTest): boolean {
    return this.executions.has(test);
  }

  get unmatched(): Execution[] {
    return this.unsettled.toSorted(compareExecutions);
  }

  /** Undefined when no result concerns the test. */
  outcomeOf(test: DiscoveredTest): RunOutcome | undefined {
    const executions = this.executions.get(test)?.sort(compareExecutions);
    const onlyPassesInDoubt = this.doubts.get(test);
    if (onlyPassesInDoubt === undefined) return executions && { kind: 'matched', executions };
    // The doubt matters only if settling it could change the status.
    const isCertain = executions?.some(
      ({ status }) => status === 'failed' || (onlyPassesInDoubt && status === 'passed'),
    );
    return executions && isCertain ? { kind: 'matched', executions } : { kind: 'ambiguous' };
  }
}

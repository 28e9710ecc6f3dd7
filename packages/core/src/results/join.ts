import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Diagnostic } from '../model/atlas.ts';
import type { DiscoveredTest, FileFacts } from '../model/facts.ts';
import type { Execution, RunOutcome, TitledResult } from '../model/results.ts';
import { memoize } from '../support/collections.ts';
import { joinNamed } from '../languages/shared/method-finder.ts';
import { joinTitled } from '../languages/javascript/run-finder.ts';
import { Ledger } from './ledger.ts';
import type { ReadResults } from './read.ts';

export interface RunResults {
  /** From a JS runner, with files as project paths. */
  titled?: TitledResult[];
  named?: ReadResults;
}

export interface Joined {
  /** One for each test. */
  outcomes: RunOutcome[];
  unmatched: Execution[];
  diagnostics: Diagnostic[];
}

/** File systems and archives round times to as much as this. */
const CLOCK_SLACK_MS = 2000;

export function joinResults(
  root: string,
  tests: readonly DiscoveredTest[],
  files: readonly FileFacts[],
  { titled, named }: RunResults,
): Joined {
  const ledger = new Ledger();
  if (titled) joinTitled(tests, titled, ledger);
  if (named) joinNamed(tests, files, named.results, ledger);

  // While a results file is unusable, a test without a result may well have run.
  const knowsAll = titled !== undefined || named?.diagnostics.length === 0;
  const absent: RunOutcome = { kind: knowsAll ? 'not-run' : 'no-results' };
  const outcomes = tests.map((test) => ledger.outcomeOf(test) ?? absent);
  const diagnostics = named ? [...named.diagnostics, ...outdated(root, tests, outcomes, named.writtenAt)] : [];
  return { outcomes, unmatched: ledger.unmatched, diagnostics };
}

function outdated(
  root: string,
  tests: readonly DiscoveredTest[],
  outcomes: RunOutcome[],
  writtenAt: Map<string, number>,
): Diagnostic[] {
  const changedAt = memoize((file: string) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const diagnostics = new Map<string, Diagnostic>();
  tests.forEach(({ test: { file } }, index) => {
    const outcome = outcomes[index];
    if (outcome?.kind !== 'matched') return;
    const old = outcome.executions.find(
      (execution) => (writtenAt.get(execution.file) ?? Infinity) + CLOCK_SLACK_MS < changedAt(file),
    );
    if (old)
      diagnostics.set(file, {
        kind: 'results',
        file,
        message: `The results in ${old.file} are older than this source, so they may be of other code. Run the tests again.`,
      });
  });
  return [...diagnostics.values()];
}

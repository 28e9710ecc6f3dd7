/** What `prove` asks of a mutation tester. */
import type { TestCase } from '../model/test-case.ts';
import type { GuardedFile } from '../mutation/guards.ts';
import type { Mutations } from '../mutation/mutant.ts';
import type { ReportContext } from '../mutation/stryker.ts';
import type { Log } from '../support/terminal.ts';

/** One package or module. */
export interface Job extends Omit<ReportContext, 'source'> {
  root: string;
  /** Its project path. */
  folder: string;
  securityTests: readonly TestCase[];
  guarded: ReadonlyMap<string, GuardedFile>;
  /** An empty folder, outside the project. */
  scratch: string;
  /** Aborts when the time is up. */
  signal: AbortSignal;
  log: Log;
}

export interface Tester {
  /** The files that mark the folder of a package or module. */
  manifest: RegExp;
  /** Whether it mutates such a file, and runs the tests in one. */
  takes: RegExp;
  /** What it found until it ended or its time was up. */
  run(job: Job): Promise<Pick<Mutations, 'mutants' | 'tests'>>;
}

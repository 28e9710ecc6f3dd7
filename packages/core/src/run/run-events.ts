/** What an integration tells the core of a test run. */
import type { Options } from '../config/schema.ts';
import type { Language } from '../model/languages.ts';
import type { TitledResult } from '../model/results.ts';
import type { Log } from '../support/terminal.ts';

export interface RunStart {
  /** The runner's root folder. */
  cwd: string;
  /** Validated here, so that a bad option is reported and breaks nothing. */
  options?: Options;
  /** Every test file of the suite, also those that this run leaves out; or folders to scan. */
  sources: (() => Promise<string[]> | string[]) | { paths: string[]; language?: Language };
  /** Where the reports go unless `out` is set. */
  folder?: string;
  /** Tells this run from others that share a baseline, such as `jest`. It must stay the same from run to run. */
  name?: string;
  /** What `beginRun` gave, where the run began in another process. Empty if nobody saw its start. */
  began?: string;
  /** Nothing else runs in this process, so its engine may be set up for a scan. */
  ownsProcess?: boolean;
}

export interface RunEnd {
  /** A JS runner's results. */
  results?: TitledResult[];
  /** Test files that failed outside their tests, by absolute path. */
  problems?: { file: string; message: string }[];
  /** Files or folders of JUnit XML, TRX or the Gradle script's results. */
  resultFiles?: string[];
  /** Takes only the TRX files written for this assembly since this time. */
  trx?: { assembly: string; since: number };
  /** What the user told the runner to leave out, in words. Tests without a result then pass the gate. */
  filters?: string[];
  /** The list of test files is itself cut down, as when only some projects were chosen. */
  isPartialList?: boolean;
  /** The build knows that the files are left from an earlier run. */
  isStale?: boolean;
  /** What the runner reused from an earlier run or build, in words. The results are then taken on trust. */
  replayed?: string;
}

export interface Run {
  /** Writes the reports, and never rejects. False means that the gate fails the run. */
  finish(end?: RunEnd): Promise<boolean>;
}

/** The runner's terminal. `write` takes text that must reach it unchanged. */
export interface RunOutput extends Log {
  write: (text: string) => void;
}

/** A runner's list of files follows in a message. */
export type ThreadStart = Omit<RunStart, 'sources'> & {
  sources?: Extract<RunStart['sources'], { paths: unknown }>;
  startedAt: number;
};
export type ToThread = { files: string[] } | { fault: string } | { end: RunEnd };
export type FromThread = { to: keyof RunOutput; text: string } | { passes: boolean };

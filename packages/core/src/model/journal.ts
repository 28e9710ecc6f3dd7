/**
 * What hooks and switched code write and read. Each line of the journal is `PROCESS KIND WHAT`:
 *
 * - `G`, `S`, `E`: a file or class begins, a test starts, a test ends. `W`: it waits, or goes on. `B`: a step of a trial begins.
 * - `[`, `]`: set-up that tests share begins and ends.
 * - `f`, `u`: a file of the project was loaded with its switches, or without.
 * - `p`, `r`, `l`: a guard passed, refused, or was made to let through.
 * - `e`, `o`: a guard around a handler was entered, and went on to that handler.
 * - `a`: it may have refused, in a way that no switch can undo. `s`: it has a form that cannot be watched.
 */

export interface TestStart {
  /** Tells the test from the others of its launch. */
  key: string;
  /** Its file, class or package. */
  group: string;
  launch: string;
  runner: 'pytest' | 'javascript' | 'go' | 'jvm';
  /** In a trial, its place in the plan. */
  step?: number | null;
  /** Milliseconds on the process's own clock. */
  at: number;
  titles?: string[];
  line?: number;
  project?: string;
  className?: string;
  name?: string;
  folder?: string;
  /** How often the runner tries it again if it fails. */
  retries?: number;
  /** The runner is told to take any snapshot for right. */
  updatesSnapshots?: boolean;
}

export interface TestEnd {
  key: string;
  status: 'passed' | 'failed' | 'skipped';
  message?: string | null;
  at: number;
}

/** How to start a runner's tests again. */
export interface Launch {
  command: string[];
  cwd: string;
  env: Record<string, string | undefined>;
}

/**
 * The tests of one trial process, in order. During each, the file `off` holds its text: nothing, or `STEP GUARD`
 * and then `*` or the numbers of the entries into that guard that are let through.
 */
export interface Plan {
  steps: { key: string; group: string; off: string }[];
  between: string;
}

export interface SwitchList {
  roots: string[];
  /** Ours, for what a runner makes of switched text. */
  cacheFolder: string;
  /** From a source's absolute path to that of its switched text. */
  files: Record<string, string>;
}

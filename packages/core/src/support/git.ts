import { execFile, execFileSync } from 'node:child_process';
import { promisify } from 'node:util';
import { describeError, errorCode } from './errors.ts';

// A repository's own configuration can name programs for these.
const SAFELY = [
  '-c',
  'core.fsmonitor=false',
  '-c',
  'log.showSignature=false',
  // Else an edit that keeps a file's size and time goes unseen.
  '-c',
  'core.trustctime=true',
  '--no-optional-locks',
  '--literal-pathspecs',
];
const maxBuffer = 2 ** 28;

/** The records of a command that separates them by NUL. None if git is missing or refuses. */
export function gitRecords(cwd: string, args: readonly string[]): string[] {
  try {
    return execFileSync('git', [...SAFELY, ...args], { cwd, maxBuffer, encoding: 'utf8', stdio: 'pipe' })
      .split('\0')
      .filter(Boolean);
  } catch {
    return [];
  }
}

export interface GitStatus {
  revision: string;
  /** Tracked files that differ from the revision. */
  edited: string[];
  untracked: string[];
  /** Ignored files in folders that are not. */
  ignored: string[];
  /** Tracked files that git was told not to look at, as in a sparse checkout. */
  unwatched: string[];
}

/** The same, beside other work. It rejects if git is missing or refuses. */
export async function askGit(cwd: string, ...args: string[]): Promise<string[]> {
  const { stdout } = await promisify(execFile)('git', [...SAFELY, ...args, '-z'], { cwd, maxBuffer });
  return stdout.split('\0').filter(Boolean);
}

/** Git's own words name paths of the machine. */
export function describeRefusal(error: unknown): string {
  const cause =
    errorCode(error) === 'ENOENT'
      ? 'it is not installed'
      : describeError(error).includes('safe.directory')
        ? 'another user owns it; run: git config --global --add safe.directory "$PWD"'
        : '"git status" says why';
  return `Git did not read the work tree, so neither the commit nor changes to it are known (${cause}).`;
}

/** Undefined without a commit. */
export async function readStatus(cwd: string): Promise<GitStatus | undefined> {
  const [status, index] = await Promise.all([
    askGit(
      cwd,
      'status',
      '--porcelain=v2',
      '--branch',
      '--no-ahead-behind',
      '--no-renames',
      '-uall',
      '--ignored=matching',
      '--ignore-submodules=none',
    ),
    askGit(cwd, 'ls-files', '-v'),
  ]);
  const captured = (pattern: RegExp, among = status): string[] =>
    among.flatMap((record) => pattern.exec(record)?.[1] ?? []);
  const [revision] = captured(/^# branch\.oid ([\da-f]+)$/);
  if (!revision) return undefined;
  return {
    revision,
    edited: captured(/^(?:1(?: \S+){7}|u(?: \S+){9}) ([^]+)$/),
    untracked: captured(/^\? ([^]+)$/),
    ignored: captured(/^! ([^]+)$/),
    unwatched: captured(/^[Sa-z] ([^]+)$/, index),
  };
}

/** When each file was last committed, for those that were after `since`. In milliseconds. */
export function commitTimes(cwd: string, since: number): Map<string, number> {
  const args = [
    'log',
    '-z',
    '-m',
    '--first-parent',
    '--no-renames',
    '--name-only',
    '--format=/%ct',
    `--max-age=${Math.floor(since / 1000)}`,
  ];
  const times = new Map<string, number>();
  let time = 0;
  for (const record of gitRecords(cwd, args).map((each) => each.replace(/^\n/, ''))) {
    if (record.startsWith('/')) time = Number(record.slice(1)) * 1000;
    else if (!times.has(record)) times.set(record, time);
  }
  return times;
}

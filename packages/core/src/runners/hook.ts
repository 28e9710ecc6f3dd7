/** What `run` asks of each runner: how to get a hook into it, and what the hook saw. */
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Content } from '../results/formats/xml.ts';
import { findResultFiles, type ResultsFile } from '../results/read.ts';
import type { RunEnd } from '../run/run-events.ts';
import { wasWrittenSince } from '../support/files.ts';
import { sha256 } from '../support/text.ts';

/** Where and when one command runs. */
export interface Session {
  /** A folder for hooks and what they write. It is gone afterwards. */
  folder: string;
  /** The project's root, or that of its copy. */
  root: string;
  /** For hooks that are compiled. */
  cacheFolder: string;
  /** Its guards are switchable. */
  isSwitched: boolean;
  /** Whether a file of the project has such a path. */
  has: (pattern: RegExp) => boolean;
}

/** What a variable of the environment must hold, beside what the user has put there. */
export interface Addition {
  variable: string;
  value: string;
  separator: string;
  goesLast?: true;
  /** A script may set the variable anew. It is put right again when one of these programs starts. */
  programs?: string[];
}

/** One start of a runner. */
export interface SeenRun extends RunEnd {
  /** As its integration names it. */
  name?: string;
  shard?: string;
  /** When it began to load the tests. */
  beganAt?: number;
  read?: ResultsFile[];
}

export interface Hook {
  attach?(session: Session): Addition[] | Promise<Addition[]>;
  collect(session: Session, since: number, command: readonly string[]): SeenRun[] | Promise<SeenRun[]>;
}

/** A file that comes with this package, by its path there. */
export const shipped = (path: string): string =>
  join(dirname(createRequire(import.meta.url).resolve('#manifest')), path);

/** The files that hooks have written, in a steady order. */
export const writtenIn = ({ folder }: Session, name: RegExp): string[] =>
  readdirSync(folder)
    .filter((each) => name.test(each))
    .sort()
    .map((each) => join(folder, each));

/** A log's last line may be cut short. */
export const linesOf = (path: string): string[] => readFileSync(path, 'utf8').split('\n').slice(0, -1);

/** A hook's file has no lasting path, so the runner's name stands for it. */
export function fromHook(name: string, content: Content): SeenRun {
  return { name, beganAt: content.beganAt, read: [{ ...content, source: name, isFromHook: true }] };
}

/** Compiles a hook once for each version of its source. Undefined if its compiler is missing or fails. */
export async function compiled(
  { cacheFolder }: Session,
  sources: readonly string[],
  compile: (into: string) => Promise<unknown>,
): Promise<string | undefined> {
  const version = sha256(
    [process.platform, process.arch, ...sources.map((path) => readFileSync(path, 'utf8'))].join(),
  ).slice(0, 16);
  const folder = join(cacheFolder, 'hooks', version);
  if (existsSync(folder)) return folder;
  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    await compile(draft);
    renameSync(draft, folder);
  } catch {
    rmSync(draft, { recursive: true, force: true });
  }
  // Another run may have been faster.
  return existsSync(folder) ? folder : undefined;
}

export const runQuietly = promisify(execFile);

/** The files that match, and were written since that time. */
export function filesWritten(patterns: readonly string[], cwd: string, since: number): string[] {
  return findResultFiles(patterns, cwd, true).filter((path) => wasWrittenSince(statSync(path).mtimeMs, since));
}

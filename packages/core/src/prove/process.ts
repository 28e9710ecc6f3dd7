import { spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { errorCode, UsageError } from '../support/errors.ts';

const KEPT_OUTPUT = 200_000;
const SHOWN_LINES = 25;

export interface Ended {
  isOk: boolean;
  output: string;
}

export interface Command {
  program: string;
  args: string[];
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** What installs the program. */
  install: string;
  onOutput?: (text: string) => void;
}

/** Runs a program in a process group of its own, so that its workers end with it when the signal aborts. */
export function runProgram(
  { program, args, cwd, env, install, onOutput }: Command,
  signal: AbortSignal,
): Promise<Ended> {
  if (signal.aborted) return Promise.resolve({ isOk: false, output: '' });
  const hasGroups = process.platform !== 'win32';
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, detached: hasGroups });
  const stop = (): void => {
    if (hasGroups && child.pid) process.kill(-child.pid, 'SIGKILL');
    else child.kill();
  };
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT);
      onOutput?.(text);
    });
  signal.addEventListener('abort', stop);
  return new Promise((finish, fail) => {
    child.on('error', (error) => {
      fail(
        errorCode(error) === 'ENOENT'
          ? new UsageError(`prove needs ${program}, which is not on the path. To install it:\n\n  ${install}`)
          : error,
      );
    });
    child.on('exit', () => {
      signal.removeEventListener('abort', stop);
    });
    child.on('close', (code) => {
      finish({ isOk: code === 0, output: stripVTControlCharacters(output) });
    });
  });
}

/** `from` finds the line at which the cause starts. */
export function failure(summary: string, { output }: Ended, from: RegExp): UsageError {
  const lines = output
    .replace(/^file:\/\/[^]*/m, '')
    .trimEnd()
    .split('\n')
    .filter((line) => !/^\s+at /.test(line));
  const at = lines.findIndex((line) => from.test(line));
  const shown = at < 0 ? lines.slice(-SHOWN_LINES) : lines.slice(at, at + SHOWN_LINES);
  return new UsageError(
    [summary, ...shown.map((line) => `  ${line.replace(/\p{Cc}/gu, ' ').slice(0, 300)}`)].join('\n'),
  );
}

export const ALREADY_FAILING =
  'Tests fail before anything is mutated, so nothing can be proved. Mend them first; the tester said:';

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';

export const ROOT = resolve(import.meta.dirname, '..');
export const METHODATLAS = [process.execPath, join(ROOT, 'dist/methodatlas.js')];
/** Discovery, checks, classification and CSV. */
export const SCANNER = ['-ai', '-ai-provider', 'builtin', '-details'];

const scratch = mkdtempSync(join(tmpdir(), 'methodatlas-bench-'));
const cache = join(scratch, 'cache');
process.on('exit', () => {
  rmSync(scratch, { recursive: true });
});

export function folderOf(files: [file: string, content: string | Buffer][]): string {
  const folder = mkdtempSync(join(scratch, 'project-'));
  for (const [file, content] of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), content);
  }
  return folder;
}

export function emptyCache(): void {
  rmSync(cache, { recursive: true, force: true });
}

export interface Timed {
  seconds: number;
  stdout: string;
  stderr: string;
}

/** The wall time of a whole process. Exit 1 is a result, such as a failed test or a lint finding. */
export async function run([program = '', ...args]: string[], cwd: string): Promise<Timed> {
  const start = performance.now();
  const child = spawn(program, args, { cwd, env: { ...process.env, METHODATLAS_CACHE_DIR: cache } });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (child.exitCode !== 0 && child.exitCode !== 1) throw new Error(`${program} ${args[0] ?? ''} failed:\n${stderr}`);
  return { seconds: (performance.now() - start) / 1000, stdout, stderr };
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** The median seconds of each step. They take turns, so that a slow minute of the machine hits all alike. */
export async function inTurns(steps: (() => Promise<Timed>)[], rounds: number): Promise<number[]> {
  const times = steps.map((): number[] => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, step] of steps.entries()) times[index]?.push((await step()).seconds);
  return times.map(median);
}

export const coldAndWarm = (command: string[], cwd: string): (() => Promise<Timed>)[] => [
  () => {
    emptyCache();
    return run(command, cwd);
  },
  () => run(command, cwd),
];

/** A command as the user typed it, which gets further arguments unchanged. */
export const inShell = (command: string): string[] => ['sh', '-c', `exec ${command} "$@"`, 'sh'];

export const seconds = (value: number): string => `${value.toFixed(2)} s`;

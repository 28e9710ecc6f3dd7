/** The journal and the plan, as a process with switched code sees them. It is loaded before any test can replace `fs`. */
import * as fs from 'node:fs';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import type { Launch, Plan, SwitchList, TestEnd, TestStart } from '../../model/journal.ts';
import { once } from '../../support/collections.ts';

const { openSync, readFileSync, writeFileSync, writeSync } = fs;
export const session = process.env.METHODATLAS_WATCH ?? '';
const trial = process.env.METHODATLAS_TRIAL;
const now = performance.now.bind(performance);
const worker = `${process.pid}.${threadId}`;
const journal = once(() => openSync(join(trial ?? session, 'journal'), 'a'));

export function note(kind: string, what: string | number = ''): void {
  writeSync(journal(), `${worker} ${kind} ${what}\n`);
}

export const readOff = (): string[] => (trial ? readFileSync(join(trial, 'off'), 'utf8').split(' ') : []);

export const plan = once(() =>
  trial ? (JSON.parse(readFileSync(join(trial, 'plan.json'), 'utf8')) as Plan) : undefined,
);

export const switches = once(() => JSON.parse(readFileSync(join(session, 'switches.json'), 'utf8')) as SwitchList);

const loaded = new Set<string>();

/** Undefined for a file without switches, or one that another tool has changed before we see it. */
export function switchedText(path: string, given?: string): string | undefined {
  const { files, roots } = switches();
  if (path.includes('node_modules') || !roots.some((root) => path.startsWith(root))) return undefined;
  const file = files[path];
  const isAsWritten =
    file !== undefined &&
    (given === undefined || given.replace(/^\ufeff/, '') === readFileSync(path, 'utf8').replace(/^\ufeff/, ''));
  if (!loaded.has(path)) note(isAsWritten ? 'f' : 'u', path);
  loaded.add(path);
  return isAsWritten ? readFileSync(file, 'utf8') : undefined;
}

/** Where a hook says when a test begins, a guard that lets through is noted once a test. */
export const current: { passed?: Set<number> } = {};

export function beginGroup(group: string): void {
  note('G', JSON.stringify({ group, launch: process.env.METHODATLAS_LAUNCH }));
}

export function beginTest(test: Omit<TestStart, 'at' | 'launch' | 'runner'>): void {
  const step = plan()?.steps[test.step ?? -1];
  if (trial && step) writeFileSync(join(trial, 'off'), step.off);
  current.passed = new Set();
  note('S', JSON.stringify({ ...test, runner: 'javascript', launch: process.env.METHODATLAS_LAUNCH, at: now() }));
}

export function endTest(end: Omit<TestEnd, 'at'>): void {
  note('E', JSON.stringify({ ...end, message: end.message?.slice(0, 2000), at: now() }));
  current.passed = undefined;
  if (trial) writeFileSync(join(trial, 'off'), plan()?.between ?? '');
}

/** Writes down how this runner was started, for the trials. */
export function noteLaunch(): void {
  const launch: Launch = {
    command: [process.execPath, ...process.execArgv, ...process.argv.slice(1)],
    cwd: process.cwd(),
    env: { ...process.env },
  };
  process.env.METHODATLAS_LAUNCH = `javascript-${process.pid}`;
  if (!trial) writeFileSync(join(session, `launch-${process.env.METHODATLAS_LAUNCH}.json`), JSON.stringify(launch));
}

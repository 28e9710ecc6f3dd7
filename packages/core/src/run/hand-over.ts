/** Under `methodatlas run`, an integration passes on what it saw, and the command writes one report for all. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { watchFolder } from '../support/environment.ts';
import type { RunEnd, RunStart } from './run-events.ts';

export interface HandedOver {
  name: string;
  shard?: string;
  beganAt: number;
  /** Absent if the runner never came to its end. */
  end?: RunEnd;
}

let count = 0;

/** Undefined where no command watches, or the runner was started by a test. */
export function handOver({ name = 'tests', options }: RunStart): ((end: RunEnd) => void) | undefined {
  const folder = watchFolder();
  if (folder === undefined) return undefined;
  // What fails in a trial is no result.
  if (process.env.METHODATLAS_TRIAL) return () => undefined;
  const path = join(folder, `handed-${process.pid}-${count++}.json`);
  const run: HandedOver = { name, shard: options?.shard, beganAt: Date.now() };
  writeFileSync(path, JSON.stringify(run));
  return (end) => {
    writeFileSync(path, JSON.stringify({ ...run, end }));
  };
}

/** With options of its own, an integration still writes its own report and keeps its gate. */
export const hasOwnWork = ({ options = {} }: RunStart): boolean =>
  !process.env.METHODATLAS_SWITCHES &&
  Object.entries<unknown>(options).some(([key, value]) => key !== 'shard' && key !== 'out' && value !== undefined);

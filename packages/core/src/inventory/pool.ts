import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { Tinypool } from 'tinypool';
import { LIMITS } from '../model/limits.ts';
import type { Job } from './analyse-file.ts';
import type { AnalysisSettings } from './parse-file.ts';

export interface Batch {
  jobs: Job[];
  settings: AnalysisSettings;
}

/** Gives each job's facts as JSON, as the other threads do. */
export type AnalyseBatch = (batch: Batch) => Promise<string[]>;

/** A thread loads a parser and compiles it again, which less source than this does not repay. */
const BYTES_FOR_A_THREAD = 700_000;
const MOST_THREADS = 8;

/** Runs batches on this thread and, where the input repays their start, on others. */
export class AnalysisPool {
  private pool: Promise<Tinypool> | undefined;

  /** `workers` is the number of threads that analyse, this one included. */
  constructor(
    private readonly workers: number | undefined,
    private readonly analyse: AnalyseBatch,
  ) {}

  /** Takes only as many tasks ahead as tell how many threads they repay, so that files are read while others are parsed. */
  async run<T extends { batch: Batch; size: number }>(
    tasks: Generator<T, void>,
    onDone: (task: T, results: string[]) => void,
  ): Promise<void> {
    const most = this.workers ?? Math.min(availableParallelism(), MOST_THREADS);
    const ahead: T[] = [];
    let bytes = 0;
    while (bytes < most * BYTES_FOR_A_THREAD) {
      const next = tasks.next();
      if (next.done) break;
      ahead.push(next.value);
      bytes += next.value.size;
    }
    const others = Math.min(this.workers ?? Math.floor(bytes / BYTES_FOR_A_THREAD), most, ahead.length) - 1;
    const queue = (function* () {
      yield* ahead.splice(0);
      yield* tasks;
    })();
    const drain = async (analyse: AnalyseBatch): Promise<void> => {
      for (const task of queue) onDone(task, await analyse(task.batch));
    };

    const here = async (batch: Batch): Promise<string[]> => {
      // Lets the other threads' answers in, and a test runner that shares this thread go on.
      await setImmediate();
      return this.analyse(batch);
    };
    const elsewhere = async (batch: Batch): Promise<string[]> =>
      (await (this.pool ??= startPool(others))).run(batch) as Promise<string[]>;
    const lanes = Array.from({ length: Math.max(0, others) * LANES }, () => elsewhere);
    await Promise.all([...lanes, here].map(drain));
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }
}

/** A worker holds further batches, so that it does not wait while this thread is busy. */
const LANES = 3;

async function startPool(threads: number): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  return new Tinypool({
    filename: createRequire(import.meta.url).resolve('#worker'),
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: LANES,
    // The host's flags, such as a test runner's loaders, are not for these threads.
    execArgv: [],
    resourceLimits: { stackSizeMb: LIMITS.threadStackMb },
  });
}

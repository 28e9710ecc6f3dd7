import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { Tinypool } from 'tinypool';
import { LIMITS } from '../model/limits.ts';
import type { Job } from './analyse-file.ts';
import type { AnalysisSettings } from './parse-file.ts';
import type { Problem } from './source-file.ts';

export interface SizedJob extends Job {
  size: number;
}

export interface Work {
  root: string;
  settings: AnalysisSettings;
  jobs: SizedJob[];
}

export interface Batch extends Work {
  /** Shared between the threads. The first to raise it from 0 does the batch. */
  claim: Int32Array;
}

/** JSON crosses threads faster than objects do, and is what the cache stores. */
export type Answer = { json: string; hash: string } | Problem;

/** Gives one answer for each job, or none if another thread has the batch. */
export type AnalyseBatch = (batch: Batch) => Promise<Answer[]>;

const BATCH_BYTES = 100_000;
/** A thread loads a parser and compiles it again, which less source than this does not repay. */
const BYTES_FOR_A_THREAD = 700_000;
const MOST_THREADS = 8;
/** A worker holds further batches, so that it does not wait while this thread links. */
const LANES = 24;

function batchesOf({ jobs, ...rest }: Work): Batch[] {
  const groups: SizedJob[][] = [];
  let bytes = Infinity;
  for (const job of jobs) {
    if (bytes >= BATCH_BYTES) {
      groups.push([]);
      bytes = 0;
    }
    groups.at(-1)?.push(job);
    bytes += job.size;
  }
  const claims = new Int32Array(new SharedArrayBuffer(4 * groups.length));
  return groups.map((group, at) => ({ ...rest, jobs: group, claim: claims.subarray(at, at + 1) }));
}

/** Analyses files on this thread and, where the input repays their start, on others. */
export class AnalysisPool {
  private pool: Promise<Tinypool> | undefined;

  /** `workers` is the number of threads that analyse, this one included. */
  constructor(
    private readonly workers: number | undefined,
    private readonly analyse: AnalyseBatch,
  ) {}

  /** The other threads work from the first batch on, and this one from the last. */
  async run(work: Work, onAnswer: (job: SizedJob, answer: Answer) => void): Promise<void> {
    const batches = batchesOf(work);
    let open = batches.length;
    if (open === 0) return;
    const bytes = work.jobs.reduce((sum, { size }) => sum + size, 0);
    const repaid = Math.min(Math.floor(bytes / BYTES_FOR_A_THREAD), availableParallelism(), MOST_THREADS);
    const others = Math.min(this.workers ?? repaid, open) - 1;
    if (others > 0) this.pool ??= startPool(others);
    const pool = await this.pool;

    // Batches that this thread has taken may still lie in a worker's queue, and are not waited for.
    await new Promise<void>((resolve, reject) => {
      const take = ({ jobs }: Batch, answers: Answer[]): void => {
        answers.forEach((answer, at) => {
          if (jobs[at]) onAnswer(jobs[at], answer);
        });
        if (answers.length > 0 && --open === 0) resolve();
      };
      const waiting = batches.values();
      const elsewhere = async (): Promise<void> => {
        for (const batch of waiting) if (batch.claim[0] === 0) take(batch, (await pool?.run(batch)) as Answer[]);
      };
      const here = async (): Promise<void> => {
        for (const batch of batches.toReversed()) {
          if (batch.claim[0] !== 0) continue;
          // Lets the other threads' answers in, and a test runner that shares this thread go on.
          await setImmediate();
          take(batch, await this.analyse(batch));
        }
      };
      for (let lane = 0; lane < (pool?.threads.length ?? 0) * LANES; lane++) elsewhere().catch(reject);
      here().catch(reject);
    });
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }
}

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

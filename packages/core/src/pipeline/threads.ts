import type { Options } from '../config/schema.ts';
import { AnalysisPool } from '../inventory/pool.ts';

/** The threads end with the work. What analyses files is loaded only if the cache lacks one. */
export async function withThreads<T>({ workers }: Options, work: (pool: AnalysisPool) => Promise<T>): Promise<T> {
  const pool = new AnalysisPool(workers, async (batch) => (await import('./worker.ts')).default(batch));
  try {
    return await work(pool);
  } finally {
    await pool.close();
  }
}

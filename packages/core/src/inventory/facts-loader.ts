/** Gets what a pass makes of each file: from the cache, or by analysing it. */
import { statSync } from 'node:fs';
import { languageOf } from '../languages/index.ts';
import type { Language } from '../model/languages.ts';
import { describeError, UsageError } from '../support/errors.ts';
import type { Cached, FactsCache } from './facts-cache.ts';
import type { AnalysisSettings } from './parse-file.ts';
import type { AnalysisPool, SizedJob } from './pool.ts';
import { type Problem, readingProblem, stampOf, type Version, versionOf } from './source-file.ts';
import { enterStage } from '../support/stages.ts';

export interface Loader<T> {
  root: string;
  settings: AnalysisSettings;
  pool: AnalysisPool;
  cache: FactsCache | undefined;
  unreadable: (file: string, language: Language, problem: Problem) => T;
  /** Whether what another command has cached is enough. */
  serves?: (cached: T) => boolean;
  /** Without a version where the failure may be gone next time. */
  onRead?: (file: string, version: Version | undefined) => void;
}

export async function load<T extends { problem?: Problem }>(
  { root, settings, pool, cache, unreadable, serves = () => true, onRead }: Loader<T>,
  files: readonly string[],
  isWanted: boolean,
): Promise<T[]> {
  const stage = settings.findsGuards ? 'reading production code' : 'reading tests';
  enterStage(stage);
  const reading = isWanted ? 'whole' : 'first';
  const loaded: T[] = [];
  const jobs: SizedJob[] = [];
  const stamps = new Map<string, string>();

  const current = (file: string, stamp: string): Cached | undefined => {
    const cached = cache?.get(file, reading);
    if (!cached) return undefined;
    const now = { ...cached, ...versionOf(`${root}/${file}`, stamp, cached) };
    if (now.hash !== cached.hash) return undefined;
    if (now.stamp !== cached.stamp) cache?.set(file, reading, now);
    return now;
  };

  for (const file of files) {
    const language = languageOf(file);
    if (!language) continue;
    try {
      // Before the file is read, so that a write in between shows next time.
      const stats = statSync(`${root}/${file}`);
      const stamp = stampOf(stats);
      const cached = current(file, stamp);
      const facts = cached && (JSON.parse(cached.json.toString()) as T);
      if (facts && serves(facts)) {
        loaded.push(facts);
        onRead?.(file, cached);
      } else {
        jobs.push({ file, language, isWanted, size: stats.size });
        stamps.set(file, stamp);
      }
    } catch (error) {
      loaded.push(unreadable(file, language, readingProblem(file, error)));
      onRead?.(file, undefined);
    }
  }

  await pool
    .run({ root, settings, jobs }, ({ file, language }, answer) => {
      enterStage(stage);
      const facts = 'json' in answer ? (JSON.parse(answer.json) as T) : unreadable(file, language, answer);
      loaded.push(facts);
      // A failure that has no line may be the machine's, for lack of time or memory.
      const isLasting = 'json' in answer && (!facts.problem || !!facts.problem.line);
      const entry = isLasting ? { stamp: stamps.get(file) ?? '', hash: answer.hash, json: answer.json } : undefined;
      if (entry) cache?.set(file, reading, entry);
      onRead?.(file, entry);
    })
    .catch(stopScan);
  return loaded;
}

function stopScan(error: unknown): never {
  const cause = describeError(error);
  // WebAssembly reserves about 10 GB of addresses for each thread, and uses few of them.
  const remedy = /WebAssembly.*memory/.test(cause)
    ? ' Under a limit on virtual memory, use -workers 1 and set NODE_OPTIONS=--disable-wasm-trap-handler.'
    : '';
  throw new UsageError(`The analysis could not run: ${cause.replace(/\.$/, '')}.${remedy}`);
}

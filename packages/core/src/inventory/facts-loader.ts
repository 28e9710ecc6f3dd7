import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { languageOf } from '../languages/index.ts';
import { emptyFacts, type FileFacts } from '../model/facts.ts';
import type { Language } from '../model/languages.ts';
import { LIMITS } from '../model/limits.ts';
import { describeError, UsageError } from '../support/errors.ts';
import { NOT_UTF8, sha256 } from '../support/text.ts';
import type { FactsCache } from './facts-cache.ts';
import type { AnalysisSettings } from './parse-file.ts';
import type { AnalysisPool, Batch } from './pool.ts';

const BATCH_BYTES = 100_000;

export interface Loader {
  root: string;
  settings: AnalysisSettings;
  pool: AnalysisPool;
  cache: FactsCache | undefined;
}

/** Files that the cache does not know, with a key for each. */
interface Task {
  batch: Batch;
  keys: string[];
  size: number;
}

/** Gets each file's facts from the cache, or by analysing it. */
export const loadFacts = (loader: Loader, files: readonly string[], isWanted: boolean): Promise<FileFacts[]> =>
  load(loader, files, isWanted, (file, language, problem) => ({ ...emptyFacts(file, language), problem }));

type Problem = NonNullable<FileFacts['problem']>;
type Unreadable<T> = (file: string, language: Language, problem: Problem) => T;

/** What the pass in the loader's settings makes of each file. */
export async function load<T extends { problem?: Problem }>(
  loader: Loader,
  files: readonly string[],
  isWanted: boolean,
  unreadable: Unreadable<T>,
): Promise<T[]> {
  const loaded: T[] = [];
  const running = loader.pool.run(tasksFor(loader, files, isWanted, loaded, unreadable), ({ keys }, results) => {
    results.forEach((json, index) => {
      const facts = JSON.parse(json) as T;
      loaded.push(facts);
      // A failure that has no line may be the machine's, for lack of time or memory.
      if (!facts.problem || facts.problem.line) loader.cache?.set(keys[index] ?? '', json);
    });
  });
  await running.catch(stopScan);
  return loaded;
}

/** What needs no analysis goes straight into `loaded`. */
function* tasksFor<T>(
  { root, settings, cache }: Loader,
  files: readonly string[],
  isWanted: boolean,
  loaded: T[],
  unreadable: Unreadable<T>,
): Generator<Task, void> {
  let task: Task | undefined;
  for (const file of files) {
    const language = languageOf(file);
    if (!language) continue;
    let bytes: Buffer;
    try {
      bytes = readSource(`${root}/${file}`);
    } catch (error) {
      loaded.push(unreadable(file, language, problemOf(file, error)));
      continue;
    }
    const key = cache ? sha256(`${file}\n${String(isWanted)}\n${sha256(bytes)}`) : '';
    const cached = cache?.get(key);
    if (cached) {
      loaded.push(JSON.parse(cached) as T);
      continue;
    }
    task ??= { batch: { jobs: [], settings }, keys: [], size: 0 };
    // A copy, as the buffer is read into again.
    task.batch.jobs.push({ file, language, bytes: new Uint8Array(bytes), isWanted });
    task.keys.push(key);
    task.size += bytes.length;
    if (task.size < BATCH_BYTES) continue;
    yield task;
    task = undefined;
  }
  if (task) yield task;
}

function stopScan(error: unknown): never {
  const cause = describeError(error);
  // WebAssembly reserves about 10 GB of addresses for each thread, and uses few of them.
  const remedy = /WebAssembly.*memory/.test(cause)
    ? ' Under a limit on virtual memory, use -workers 1 and set NODE_OPTIONS=--disable-wasm-trap-handler.'
    : '';
  throw new UsageError(`The analysis could not run: ${cause.replace(/\.$/, '')}.${remedy}`);
}

let buffer: Buffer | undefined;

/** Reads into one shared buffer: most files are only hashed, and allocating for each shows in warm runs. */
function readSource(path: string): Buffer {
  // Not blocking, so that a named pipe cannot hang the scan.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(descriptor);
    if (size > LIMITS.fileBytes) throw new Error(`it is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MB`);
    buffer ??= Buffer.allocUnsafeSlow(LIMITS.fileBytes);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, size || 1, null));
  } finally {
    closeSync(descriptor);
  }
}

const problemOf = (file: string, error: unknown): Problem => ({
  message: `The file could not be read: ${file.includes('\ufffd') ? `its name ${NOT_UTF8}` : describeError(error)}.`,
});

/** Whether results are of the code that stands here now. No results file names its revision, so times must tell. */
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { best } from '../support/collections.ts';
import { ancestors } from '../support/paths.ts';
import type { ResultsFile } from './read.ts';

/** File systems and archives round times to as much as this. */
const CLOCK_SLACK_MS = 2000;

type Dated = Pick<ResultsFile, 'source' | 'times' | 'statedTime'>;

interface CodeFile {
  file: string;
  /** In a programming language, and so not written by a test run or a download. */
  isSource: boolean;
  /** When a commit last changed it; zero if before all of the results. Absent if it differs from the commit. */
  committedAt?: number;
}

interface Code {
  hasCommits: boolean;
  codeFiles(since: number, except: readonly string[]): CodeFile[];
}

/** A deleted file has left its time on its folder. */
function modifiedAt(root: string, file: string): number {
  const path = join(root, file);
  for (const each of [path, ...ancestors(dirname(path))])
    try {
      return statSync(each).mtimeMs;
    } catch {
      continue;
    }
  return 0;
}

/**
 * A checkout gives every file a new time, and a commit may come after the tests ran. So a committed
 * file has changed since the results only if both of its times say so.
 */
export function stalenessTest(
  root: string,
  results: readonly Dated[],
  code: Code | undefined,
  notCode: readonly string[],
): (results: Dated) => string | undefined {
  const since = results.reduce(
    (time, { times, statedTime = Infinity }) => (times ? Math.min(time, times.written, statedTime) : time),
    Infinity,
  );
  if (!code || since === Infinity) return () => undefined;
  const { hasCommits } = code;
  const files = code
    .codeFiles(since, [...notCode, ...results.map(({ source }) => source)])
    .map((each) => ({ ...each, modified: modifiedAt(root, each.file) }));
  const changedAt = ({ modified, committedAt = Infinity }: (typeof files)[number]): number =>
    Math.min(modified, committedAt);
  const sources = files.filter(({ isSource }) => isSource);
  const [changed] = best(files, changedAt);
  const [touched] = best(sources, ({ modified }) => modified);
  const oldest = sources.reduce((time, { modified }) => Math.min(time, modified), Infinity);

  return ({ times, statedTime = Infinity }) => {
    if (!times) return undefined;
    // Without commits a copied tree cannot be told from an edited one, so only the files' own times are compared.
    const ranAt = Math.min(times.written, hasCommits ? statedTime : Infinity) + CLOCK_SLACK_MS;
    if (changed && changedAt(changed) > ranAt) return `are older than the last change to ${changed.file}`;
    // The tree was here when the tests ran, and since then an edit was undone or an older commit checked out.
    const isSwitched = touched && oldest <= ranAt && touched.modified > times.placed + CLOCK_SLACK_MS;
    return isSwitched ? `are older than the last change to ${touched.file}` : undefined;
  };
}

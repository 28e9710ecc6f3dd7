/** Ties a run's results to the content of the tree, at its start and at its end. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { checkOptions } from '../config/options.ts';
import { openProject, type Project } from '../config/project.ts';
import type { Options } from '../config/schema.ts';
import { filesThatDiffer, filesWrittenSince, readTreeContent, type TreeContent } from '../inventory/tree-content.ts';
import type { WatchedRun } from '../model/atlas.ts';
import type { RunResults } from '../results/join.ts';
import { findResultFiles } from '../results/read.ts';
import { writeWhole } from '../support/files.ts';
import { projectPath } from '../support/paths.ts';
import { someOf } from '../support/text.ts';

export interface Beginning extends Partial<Pick<TreeContent, 'files'>> {
  digest: string;
  at: number;
}

/** A results file may be in the repository, and is no code for that. */
function resultsFilesOf({ root, cwd, options }: Project): string[] {
  return findResultFiles(options.results ?? [], cwd, true).map((path) => projectPath(root, path));
}

export async function begin(project: Project, at = Date.now()): Promise<Required<Beginning>> {
  return { at, ...(await readTreeContent(project.root, resultsFilesOf(project))) };
}

const spoiledFile = ({ cacheFolder }: Project, digest: string): string | undefined =>
  cacheFolder && join(cacheFolder, 'spoiled', digest);

/**
 * For another process. A build may reuse results while all before the last dot stays the same. That part
 * changes with the content, and after a run in which the content changed.
 */
export function markOf(project: Project, { digest, at }: Beginning): string {
  const file = spoiledFile(project, digest);
  const spoiledAt = file ? statSync(file, { throwIfNoEntry: false })?.mtimeMs : at;
  return `${digest}.${Math.floor(spoiledAt ?? 0)}.${at}`;
}

export function beginningOf(mark: string): Beginning | undefined {
  const [, digest, at] = /^([\da-f]{64})\.\d+\.(\d+)$/.exec(mark.trim()) ?? [];
  return digest ? { digest, at: Number(at) } : undefined;
}

/** Before `testsBeganAt`, a build may write files again as they were. */
export async function endOfWatch(
  project: Project,
  beginning: Beginning,
  testsBeganAt: number,
): Promise<Pick<RunResults, 'staleBecause'> & { watched: WatchedRun }> {
  const { root } = project;
  const end = await readTreeContent(root, resultsFilesOf(project));
  const watched = { contentAtStart: beginning.digest, contentAtEnd: end.digest };
  const isSame = end.digest === beginning.digest;
  const changed =
    !isSame && beginning.files
      ? filesThatDiffer(beginning.files, end.files)
      : filesWrittenSince(root, end, isSame ? Math.max(beginning.at, testsBeganAt) : beginning.at);
  if (isSame && changed.length === 0) return { watched };
  const spoiled = spoiledFile(project, beginning.digest);
  if (spoiled) writeWhole(spoiled, []);
  const what =
    changed.length > 0 ? `${someOf(changed.sort(), 3)}; have git ignore what a run writes` : 'a file was removed';
  return { watched, staleBecause: `are of code that changed during the run (${what})` };
}

/** For a build: call it before anything is compiled, and pass what it gives to `startRun` as `began`. */
export async function beginRun(cwd: string, given: Options = {}): Promise<string> {
  try {
    const project = await openProject(cwd, [], checkOptions(given, cwd));
    return markOf(project, await begin(project));
  } catch {
    // The run itself reports it.
    return '';
  }
}

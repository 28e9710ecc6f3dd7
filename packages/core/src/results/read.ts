import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Diagnostic } from '../model/atlas.ts';
import type { ExecutionStatus, NamedResult } from '../model/results.ts';
import { unique } from '../support/collections.ts';
import { describeError, UsageError } from '../support/errors.ts';
import { projectPath } from '../support/paths.ts';
import { compareText } from '../support/text.ts';
import { CLASS_LEVEL_NAME, junitReader } from './formats/junit.ts';
import { trxReader } from './formats/trx.ts';
import { readXml, type ResultsFile, type XmlReader } from './formats/xml.ts';

export interface ReadResults {
  results: NamedResult[];
  /** One for each file that could not be used. */
  diagnostics: Diagnostic[];
  /** When each file was written, by project path. Gradle's are left out: it tracks staleness itself. */
  writtenAt: Map<string, number>;
}

/** Chooses, in a folder that several runs share, the TRX files of one of them. */
export interface TrxFilter {
  assembly: string;
  since: number;
}

/** Each pattern is a file, a folder or a glob. */
export function findResultFiles(patterns: readonly string[], cwd: string): string[] {
  const files = patterns.flatMap((pattern) => {
    const path = resolve(cwd, pattern);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) return [path];
    const glob = stats ? '**/*.{xml,trx}' : pattern.replaceAll('\\', '/');
    const found = globSync(glob, {
      cwd: stats ? path : cwd,
      absolute: true,
      dot: true,
      followSymbolicLinks: false,
      ignore: ['**/node_modules', '**/.git'],
    });
    if (found.length === 0) throw new UsageError(`No results file matches ${pattern}.`);
    return found.map((file) => resolve(file));
  });
  return unique(files).sort(compareText);
}

function readerFor(root: string): XmlReader {
  if (root === 'testsuite' || root === 'testsuites') return junitReader();
  if (root === 'TestRun') return trxReader();
  throw new Error(`it is neither JUnit XML nor TRX (its root element is <${root}>)`);
}

const GRADLE_STATUS: Record<string, ExecutionStatus> = { SUCCESS: 'passed', SKIPPED: 'skipped' };

/** What the Gradle script's listener writes, one result a line. */
function readGradleLog(path: string): ResultsFile {
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean);
  return {
    results: lines.map((line) => {
      const { className, name, result } = JSON.parse(line) as Record<'className' | 'name' | 'result', string>;
      return {
        className,
        name,
        isMethodName: true,
        isWholeClass: CLASS_LEVEL_NAME.test(name),
        status: GRADLE_STATUS[result] ?? 'failed',
      };
    }),
  };
}

export async function readResults(root: string, files: readonly string[], filter?: TrxFilter): Promise<ReadResults> {
  const read: ReadResults = { results: [], diagnostics: [], writtenAt: new Map() };
  for (const path of files) {
    const source = projectPath(root, path);
    const isGradleLog = path.endsWith('.jsonl');
    try {
      const { mtimeMs } = statSync(path);
      if (filter && (mtimeMs < filter.since || !path.endsWith('.trx'))) continue;
      const { results, assemblies } = isGradleLog ? readGradleLog(path) : await readXml(path, readerFor);
      if (
        filter &&
        !assemblies?.some((assembly) => resolve(assembly).toLowerCase() === resolve(filter.assembly).toLowerCase())
      )
        continue;
      for (const result of results) read.results.push({ ...result, source });
      if (!isGradleLog) read.writtenAt.set(source, mtimeMs);
    } catch (error) {
      // None of it is used: the part that is lost may hold a failure of a test that passed earlier.
      read.diagnostics.push({
        kind: 'results',
        file: source,
        message: `The results file is not used: ${describeError(error)}.`,
      });
    }
  }
  if (filter && read.writtenAt.size === 0) throw new UsageError('The test run left no TRX file in the results folder.');
  return read;
}

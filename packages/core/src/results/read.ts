import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Diagnostic, Input } from '../model/atlas.ts';
import { unique } from '../support/collections.ts';
import { describeError, UsageError } from '../support/errors.ts';
import { hashFile } from '../support/files.ts';
import { projectPath } from '../support/paths.ts';
import { compareText, NOT_UTF8, shorten } from '../support/text.ts';
import { isGoTestLog, readGoTestLog } from './formats/go-test.ts';
import { readGradleLog } from './formats/gradle.ts';
import { junitReader } from './formats/junit.ts';
import { nunitReader } from './formats/nunit.ts';
import { openTestReader } from './formats/open-test.ts';
import { testngReader } from './formats/testng.ts';
import { textChunks } from './formats/text-chunks.ts';
import { trxReader } from './formats/trx.ts';
import { type Content, readXml, type XmlReader } from './formats/xml.ts';
import { xunitReader } from './formats/xunit.ts';

export interface ResultsFile extends Content {
  /** Its project path. */
  source: string;
  /** A hook of ours wrote it, so it knows more than the runner's own file of the same run. */
  isFromHook?: true;
  staleBecause?: string;
  /** When it was last written, and when it came to this place. Absent if it is known which code it is of. */
  times?: { written: number; placed: number };
}

export interface ReadResults {
  files: ResultsFile[];
  /** One for each file that could not be used, wholly or in part. */
  diagnostics: Diagnostic[];
  inputs: Input[];
}

/** Chooses, in a folder that several runs share, the TRX files of one of them. */
export interface TrxFilter {
  assembly: string;
  since: number;
}

/** Each pattern is a file, a folder or a glob. */
export function findResultFiles(patterns: readonly string[], cwd: string, mayBeMissing = false): string[] {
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
    if (found.length === 0 && !mayBeMissing)
      throw new UsageError(`No results file matches ${pattern}. Check the pattern, and that the tests have run.`);
    return found.map((file) => resolve(file));
  });
  return unique(files).sort(compareText);
}

const READERS = new Map([
  ['testsuite', junitReader],
  ['testsuites', junitReader],
  ['TestRun', trxReader],
  ['test-run', nunitReader],
  ['test-results', nunitReader],
  ['assemblies', xunitReader],
  ['assembly', xunitReader],
  ['testng-results', testngReader],
  ['events', openTestReader],
  ['execution', openTestReader],
]);

/** Runners leave these beside their results. */
const COMPANION = /^(?:testng-failed|failsafe-summary.*)\.xml$/;

function readerFor(root: string): XmlReader {
  const reader = READERS.get(root);
  if (!reader) throw new Error(`it is in no format for results that is known here (its root element is <${root}>)`);
  return reader();
}

async function readContent(path: string): Promise<Content> {
  for await (const start of textChunks(path)) {
    if (isGoTestLog(start)) return readGoTestLog(path);
    break;
  }
  return path.endsWith('.jsonl') ? readGradleLog(path) : readXml(path, readerFor);
}

export async function readResults(root: string, paths: readonly string[], filter?: TrxFilter): Promise<ReadResults> {
  const read: ReadResults = { files: [], diagnostics: [], inputs: [] };
  const isWanted = (assembly: string): boolean =>
    resolve(assembly).toLowerCase() === resolve(filter?.assembly ?? '').toLowerCase();
  for (const path of paths.filter((each) => paths.length === 1 || !COMPANION.test(basename(each)))) {
    const source = projectPath(root, path);
    const warn = (message: string): void => void read.diagnostics.push({ kind: 'results', file: source, message });
    try {
      const { mtimeMs: written, ctimeMs: placed } = statSync(path);
      if (filter && (written < filter.since || !path.endsWith('.trx'))) continue;
      const content = await readContent(path);
      // A run that broke off before its first test names no assembly.
      const isEmptyWreck = content.isBrokenOff === true && content.assemblies?.length === 0;
      if (filter && !content.assemblies?.some(isWanted) && !isEmptyWreck) continue;
      read.files.push({ ...content, source, times: { written, placed } });
      read.inputs.push({ role: 'results', file: source, sha256: await hashFile(path) });
      const damaged = content.results.find(({ className, name }) => `${className}${name}`.includes('\ufffd'));
      if (damaged) warn(`The name "${shorten(damaged.name, 100)}" ${NOT_UTF8}. Have the runner write UTF-8.`);
    } catch (error) {
      // None of it is used: the part that is lost may hold a failure of a test that passed earlier.
      warn(`The results file is not used: ${describeError(error)}.`);
    }
  }
  if (filter && read.files.length === 0)
    throw new UsageError(
      'The test run left no TRX file in the results folder. Choose the folder with --results-directory.',
    );
  return read;
}

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Papa from 'papaparse';
import { parseFile } from '../packages/core/src/inventory/parse-file.ts';
import { languageOf } from '../packages/core/src/languages/index.ts';
import type { Atlas, Entry } from '../packages/core/src/model/atlas.ts';
import type { Language } from '../packages/core/src/model/languages.ts';
import type { Place } from '../packages/core/src/model/test-case.ts';
import type { Subject } from '../packages/core/src/model/test-unit.ts';
import { groupBy, once } from '../packages/core/src/support/collections.ts';
import { decode } from '../packages/core/src/support/text.ts';

export interface Repository {
  language: Language;
  repo: string;
  commit: string;
  kind: 'security' | 'application' | 'plain';
}

export interface ReadTest<T> {
  place: T;
  text: string;
  subject: Subject;
}

export function readRepositories(): Repository[] {
  const table = readFileSync(join(import.meta.dirname, 'repositories.tsv'), 'utf8');
  return Papa.parse<Repository>(table, { header: true, skipEmptyLines: true }).data;
}

export const FOLDS = 10;

const namesInOrder = once(() => readRepositories().map(({ repo }) => repo));

/** Repositories are left out of training a fold at a time. */
export const foldOf = (repo: string): number => namesInOrder().indexOf(repo) % FOLDS;

export function checkoutOf(checkouts: string, repo: string): string {
  return resolve(checkouts, repo.replace('/', '+'));
}

/** The built package's view of a checkout's tests in one language, or in all. */
export function scanCheckout(root: string, language?: Language): Entry[] {
  const script =
    "const { scan } = await import('methodatlas/core'); console.log(JSON.stringify(await scan([process.argv[1]], { noSource: true })))";
  const json = execFileSync(process.execPath, ['--input-type=module', '-e', script, root], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  return (JSON.parse(json) as Atlas).entries.filter(({ test }) => test.language === (language ?? test.language));
}

/** A file's tests, as the classifier would get them in a scan. */
export async function testsIn(file: string, text: string): Promise<{ line: number; subject: Subject }[]> {
  const { unit, lines, checks } = await parseFile({ file, text }, languageOf(file) ?? 'javascript', {});
  return unit.candidates.flatMap((candidate, index) => {
    const analysis = checks.tests[index];
    const line = lines.line(candidate.nameStart);
    return analysis
      ? { line, subject: { file, candidate, checkSpans: analysis.spans, helpers: analysis.helpers } }
      : [];
  });
}

export async function readTests<T extends Place>(root: string, places: T[]): Promise<ReadTest<T>[]> {
  const tests: ReadTest<T>[] = [];
  for (const [file, inFile] of groupBy(places, (place) => place.file)) {
    const text = decode(readFileSync(join(root, file)));
    const found = await testsIn(file, text);
    for (const place of inFile) {
      const subject = found.find(({ line }) => line === place.line)?.subject;
      if (!subject) throw new Error(`No test at ${root}/${file}:${place.line}. Is the checkout at its pinned commit?`);
      tests.push({ place, text, subject });
    }
  }
  return tests;
}

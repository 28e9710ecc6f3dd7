import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { parseFile, subjectsOf } from '../packages/core/src/inventory/parse-file.ts';
import { languageOf } from '../packages/core/src/languages/index.ts';
import type { Entry } from '../packages/core/src/model/atlas.ts';
import type { Language } from '../packages/core/src/model/languages.ts';
import type { Place } from '../packages/core/src/model/test-case.ts';
import type { Subject } from '../packages/core/src/model/test-unit.ts';
import { once } from '../packages/core/src/support/collections.ts';
import { decode } from '../packages/core/src/support/text.ts';

export interface Repository {
  language: Language;
  repo: string;
  commit: string;
  kind: 'security' | 'application' | 'plain';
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
export function scanCheckout(root: string, language?: Language, paths = ['.']): Entry[] {
  const core = pathToFileURL(join(import.meta.dirname, '../dist/core.js'));
  const script = `const { scan } = await import(${JSON.stringify(core)});
    const { entries } = await scan(process.argv.slice(1), { noSource: true });
    console.log(JSON.stringify(entries));`;
  const json = execFileSync(process.execPath, ['--input-type=module', '-e', script, ...paths], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  return (JSON.parse(json) as Entry[]).filter(({ test }) => test.language === (language ?? test.language));
}

export interface ReadFile {
  text: string;
  tests: { line: number; subject: Subject; mockFacts?: string[] }[];
}

/** A file's tests, as the learned models get them in a scan. */
export async function readTestFile(root: string, file: string): Promise<ReadFile> {
  const text = decode(readFileSync(join(root, file)));
  const parsed = await parseFile({ file, text }, languageOf(file) ?? 'javascript', {});
  const tests = subjectsOf(file, parsed).map((subject, at) => ({
    line: parsed.lines.line(subject.candidate.nameStart),
    subject,
    mockFacts: parsed.checks.tests[at]?.mockFacts,
  }));
  return { text, tests };
}

export function indexAt({ tests }: ReadFile, root: string, { file, line }: Place): number {
  const at = tests.findIndex((test) => test.line === line);
  if (at < 0) throw new Error(`No test at ${root}/${file}:${line}. Is the checkout at its pinned commit?`);
  return at;
}

/**
 * Writes what the teacher reads: every labelled test, and a sample of the others.
 * Usage: tsx training/export.ts CHECKOUTS > TESTS.jsonl
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { classifyOffline } from '../packages/core/src/classify/builtin/classify.ts';
import { titlesOf } from '../packages/core/src/classify/builtin/signals.ts';
import { listSources } from '../packages/core/src/inventory/files.ts';
import { languageOf, LANGUAGES } from '../packages/core/src/languages/index.ts';
import type { Subject } from '../packages/core/src/model/source-unit.ts';
import { groupBy, releaseScanMemos, unique } from '../packages/core/src/support/collections.ts';
import { compareText, decode, sha256 } from '../packages/core/src/support/text.ts';
import { type Label, readLabels } from './labels.ts';
import { checkoutOf, foldOf, readRepositories, readTests, type Repository, testsIn } from './repositories.ts';

const MOST_FROM_A_REPOSITORY = 2500;
const MOST_FROM_A_FILE = 20;
const MOST_WORDS = 80;
/** Of the tests that are plainly not about security, one in so many is enough. */
const PLAIN_ONE_IN = 5;
const SYNTAX = new Set(
  `var val let const new this self await async function func fun def return public void string int err nil test tests
  assert expect that to be is the it of get set src java main com org spec ts js cs py go kt`.split(/\s+/),
);

const wordsIn = (text: string): string[] =>
  (text.match(/\p{Lu}{2,}(?!\p{Ll})|\p{Lu}?\p{Ll}+|\b[2-5]\d\d\b|\.\.\//gu) ?? []).map((word) => word.toLowerCase());

/** Each word of the code stands once, so that few tokens hold much. The end comes first, as the checks are there. */
function readingOf({ file, candidate }: Subject, text: string): string {
  const titles = titlesOf(candidate).map((title) => wordsIn(title).join(' '));
  const said = new Set([...SYNTAX, ...titles.flatMap(wordsIn)]);
  const fresh = (words: string[]): string[] => unique(words).filter((word) => word.length > 1 && !said.has(word));
  const path = fresh(wordsIn(file.split('/').slice(-3).join(' '))).slice(-6);
  const code = fresh(text.slice(candidate.body.start, candidate.end).split('\n').reverse().flatMap(wordsIn));
  return `${path.join(' ')} / ${titles.slice(-3).join(' : ')} . ${code.slice(0, MOST_WORDS).join(' ')}`;
}

async function exportRepository(root: string, { repo, language }: Repository, labels: Label[]): Promise<void> {
  const print = (subject: Subject, text: string, line: number, label?: Label): void => {
    const { file } = subject;
    console.log(JSON.stringify({ repo, file, line, fold: foldOf(repo), text: readingOf(subject, text), label }));
  };
  for (const { place, subject, text } of await readTests(root, labels)) print(subject, text, place.line, place);

  const labelled = new Set(labels.map(({ file, line }) => `${file}:${line}`));
  // The order of the hashes is a shuffle that needs no seed.
  const files = listSources(root, root)
    .files.filter((file) => languageOf(file) === language && /test|spec/i.test(file))
    .filter((file) => LANGUAGES[language].isCandidate(file))
    .map((file) => ({ file, order: sha256(file) }))
    .sort((a, b) => compareText(a.order, b.order));
  let seen = 0;
  for (const { file } of files) {
    if (seen >= MOST_FROM_A_REPOSITORY) return;
    const text = decode(readFileSync(join(root, file)));
    if (text.length > 100_000 || LANGUAGES[language].skim({ file, text }, undefined)) continue;
    const tests = await testsIn(file, text).catch(() => []);
    for (const { line, subject } of tests.slice(0, MOST_FROM_A_FILE)) {
      const { kind, confidence = 0 } = classifyOffline(subject);
      const isPlain = kind !== 'security' && confidence >= 0.98;
      if (labelled.has(`${file}:${line}`) || (++seen % PLAIN_ONE_IN > 0 && isPlain)) continue;
      print(subject, text, line);
    }
  }
}

const [checkouts] = process.argv.slice(2);
if (!checkouts) throw new Error('Usage: tsx training/export.ts CHECKOUTS > TESTS.jsonl');
const labels = groupBy(readLabels(), ({ repo }) => repo);
for (const repository of readRepositories()) {
  await exportRepository(checkoutOf(checkouts, repository.repo), repository, labels.get(repository.repo) ?? []);
  releaseScanMemos();
}

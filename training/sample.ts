/**
 * Draws unlabelled tests and writes them out as numbered reading sheets.
 * Usage: tsx training/sample.ts CHECKOUTS SHEETS_FOLDER TESTS_PER_REPOSITORY [OWNER/NAME...] [--brief]
 * Brief sheets show only the end of a long test and no helpers, so their answers count no checks.
 */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Entry } from '../packages/core/src/model/atlas.ts';
import { verdictOf } from '../packages/core/src/evidence/entry.ts';
import { compareText, decode, sha256 } from '../packages/core/src/support/text.ts';
import { placeOf, readLabels } from './labels.ts';
import { checkoutOf, readRepositories, indexAt, readTestFile, type Repository, scanCheckout } from './repositories.ts';

const SHEET_CHARACTERS = 85_000;
const LONGEST_HELPER = 1300;
const LONGEST_BRIEF = 460;
const MOST_FROM_A_FILE = 8;

const RARE =
  /inject|xss|saniti[sz]|escap|traversal|ssrf|csrf|xxe|redact|mask|audit|leak|sensitive|malicious|pollution|redirect|crlf|spoof|tamper|encrypt|brute|throttl|rate.?limit|zip.?slip|expos/i;

/** Each stratum's share. `doubtful` teaches the most, but only the others give a fair measure. */
const STRATA: [name: string, share: number, holds: (entry: Entry) => boolean][] = [
  ['random', 0.2, () => true],
  ['rare', 0.12, ({ test }) => RARE.test(test.method)],
  [
    'doubtful',
    0.68,
    (entry) => (verdictOf(entry)?.confidence ?? 0) < (entry.classification.kind === 'security' ? 0.95 : 0.85),
  ],
];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { brief: { type: 'boolean' } } });
const [checkouts, sheets, quota, ...only] = positionals;
if (!checkouts || !sheets || !quota)
  throw new Error(
    'Usage: tsx training/sample.ts CHECKOUTS SHEETS_FOLDER TESTS_PER_REPOSITORY [OWNER/NAME...] [--brief]',
  );
const labelled = new Set(readLabels().map(placeOf));

function draw(root: string, repository: Repository): (Entry['test'] & { stratum: string })[] {
  const { repo } = repository;
  // The order of the hashes is a shuffle that needs no seed.
  const shuffled = scanCheckout(root, repository.language)
    .filter(({ test }) => !labelled.has(placeOf({ repo, ...test })))
    .map((entry) => ({ entry, order: sha256(entry.test.id) }))
    .sort((a, b) => compareText(a.order, b.order));
  const perFile = Math.max(
    MOST_FROM_A_FILE,
    Math.ceil(Number(quota) / new Set(shuffled.map(({ entry }) => entry.test.file)).size),
  );
  const taken = new Map<string, Entry['test'] & { stratum: string }>();
  const counts = new Map<string, number>();
  let goal = 0;
  for (const [stratum, share, holds] of STRATA) {
    goal += share * Number(quota);
    for (const { entry } of shuffled) {
      const { test } = entry;
      const count = counts.get(test.file) ?? 0;
      if (taken.size >= goal || taken.has(test.id) || count >= perFile || !holds(entry)) continue;
      counts.set(test.file, count + 1);
      taken.set(test.id, { ...test, stratum });
    }
  }
  return [...taken.values()].sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
}

const tidy = (text: string): string =>
  text
    .replace(/^[ \t]+/gm, '')
    .replace(/\n{2,}/g, '\n')
    .replace(/(.{220}).{30,}/g, '$1…');

function brief(root: string, { file, line, endLine }: Entry['test']): string {
  const body = decode(readFileSync(join(root, file)))
    .split('\n')
    .slice(line, endLine)
    .join('\n');
  const text = tidy(body)
    .replace(/^\/\/ ?(arrange|act|assert|given|when|then)\b.*/gim, '')
    .replace(/\s+/g, ' ');
  return text.length > LONGEST_BRIEF ? `${text.slice(0, 100)}…${text.slice(100 - LONGEST_BRIEF)}` : text;
}

async function whole(root: string, test: Entry['test']): Promise<string> {
  const read = await readTestFile(root, test.file);
  const { text } = read;
  const subject = read.tests[indexAt(read, root, test)]?.subject;
  if (!subject) return '';
  const helpers = subject.helpers.map(
    ({ start, end }) =>
      `\n-- same-file helper:\n${tidy(text.slice(text.lastIndexOf('\n', start) + 1, end)).slice(0, LONGEST_HELPER)}`,
  );
  return tidy(text.slice(subject.candidate.start, subject.candidate.end)) + helpers.join('');
}

const index: string[] = [];
const pages = [''];
for (const repository of readRepositories().filter(({ repo }) => only.length === 0 || only.includes(repo))) {
  const { repo } = repository;
  const root = checkoutOf(checkouts, repo);
  let heading = '';
  for (const test of draw(root, repository)) {
    const { file, line, stratum, method } = test;
    const number = index.push(JSON.stringify({ repo, file, line, stratum }));
    const page = pages.pop() ?? '';
    const title = `== ${repo} ${file.split('/').slice(-2).join('/')}\n`;
    const added = `${title === heading && page ? '' : title}#${number} ${method}\n${values.brief ? brief(root, test) : await whole(root, test)}\n`;
    heading = title;
    pages.push(page + added, ...(page.length > SHEET_CHARACTERS ? [''] : []));
  }
}
mkdirSync(sheets, { recursive: true });
pages.forEach((page, number) => {
  writeFileSync(join(sheets, `${String(number + 1).padStart(3, '0')}.txt`), page);
});
writeFileSync(join(sheets, 'index.jsonl'), `${index.join('\n')}\n`);

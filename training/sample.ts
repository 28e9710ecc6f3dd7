/**
 * Draws tests to be labelled and writes them out as numbered reading sheets.
 * Usage: tsx training/sample.ts CHECKOUTS SHEETS_FOLDER
 */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Language } from '../packages/core/src/model/test-case.ts';
import { groupBy } from '../packages/core/src/support/collections.ts';
import { standardErrorLog } from '../packages/core/src/support/terminal.ts';
import { compareText, sha256 } from '../packages/core/src/support/text.ts';
import { checkoutOf, type ReadTest, readRepositories, readTests } from './repositories.ts';
import { takeInventory } from '../packages/core/src/inventory/inventory.ts';
import { selectFromPaths } from '../packages/core/src/inventory/selection.ts';

const SHEET_CHARACTERS = 85_000;
const LONGEST_TEST = 2600;
const LONGEST_HELPER = 1300;
const MOST_FROM_A_FILE = 6;

/** Each stratum's share of a repository's quota. `rare` and `topic` keep scarce cases from being missed. */
const STRATA: [string, number, RegExp][] = [
  [
    'rare',
    0.16,
    /inject|xss|saniti[sz]|escap|traversal|ssrf|csrf|xxe|redact|mask|audit|leak|sensitive|malicious|pollution|redirect|crlf|spoof|tamper|encrypt|brute|throttl|rate.?limit|zip.?slip|expos/i,
  ],
  [
    'topic',
    0.22,
    /auth|login|password|token|permission|role|secur|access|forbid|denied|secret|sign|cert|session|cookie|admin|owner|hash|valid|40[13]/i,
  ],
  ['mocks', 0.1, /\b[vV]erify\w*\(|Received|Called|MustHave|\.mock\.|sinon/],
  ['random', 0.52, /^/],
];

const [checkouts, sheets] = process.argv.slice(2);
if (!checkouts || !sheets) throw new Error('Usage: tsx training/sample.ts CHECKOUTS SHEETS_FOLDER');

function excerpt(text: string): string {
  return text
    .replace(/^[ \t]+/gm, '')
    .replace(/\n{2,}/g, '\n')
    .replace(/(.{220}).{30,}/g, '$1…');
}

async function draw(root: string, language: Language, quota: number): Promise<(ReadTest & { stratum: string })[]> {
  const selection = selectFromPaths(root, [root], { languages: [language] });
  const { tests } = await takeInventory({ root, selection, settings: {}, workers: 1, log: standardErrorLog() });
  // The order of the hashes is a shuffle that needs no seed.
  const shuffled = tests
    .filter(({ facts }) => facts.span.end - facts.span.start < LONGEST_TEST * 1.5)
    .sort((a, b) => compareText(sha256(a.test.id), sha256(b.test.id)));
  const texts = new Map(
    [...groupBy(shuffled, ({ test }) => test.file).keys()].map((file) => [
      file,
      readFileSync(join(root, file), 'utf8').replace(/\r\n?/g, '\n'),
    ]),
  );
  const perFile = Math.max(MOST_FROM_A_FILE, Math.ceil((2 * quota) / texts.size));
  const taken = new Map<string, { file: string; line: number; stratum: string }>();
  const counts = new Map<string, number>();
  let goal = 0;
  for (const [stratum, share, pattern] of STRATA) {
    goal += share * quota;
    for (const { test, facts } of shuffled) {
      if (taken.size >= goal) break;
      const body = texts.get(test.file)?.slice(facts.span.start, facts.span.end) ?? '';
      const count = counts.get(test.file) ?? 0;
      if (taken.has(test.id) || count >= perFile || !pattern.test(stratum === 'mocks' ? body : test.method)) continue;
      counts.set(test.file, count + 1);
      taken.set(test.id, { file: test.file, line: test.line, stratum });
    }
  }
  return readTests(root, [...taken.values()]);
}

mkdirSync(sheets, { recursive: true });
const index: string[] = [];
let sheet = '';
let sheetCount = 0;
const flush = (): void => {
  writeFileSync(join(sheets, `${String(++sheetCount).padStart(3, '0')}.txt`), sheet);
  sheet = '';
};

for (const { repo, language, quota } of readRepositories()) {
  const shown = new Set<object>();
  for (const { file, line, stratum, text, subject } of await draw(checkoutOf(checkouts, repo), language, quota)) {
    const { candidate, helpers } = subject;
    const number = index.push(JSON.stringify({ repo, file, line, stratum }));
    const name = language === 'javascript' ? candidate.method : candidate.fqcn.split('.').slice(-2).join('.');
    sheet += `\n#### ${number} ${repo} ${file.split('/').slice(-3).join('/')} :: ${name}\n${excerpt(text.slice(candidate.start, candidate.end))}\n`;
    for (const helper of helpers.filter(
      (each) =>
        !shown.has(each) &&
        /assert|verify|expect|should|received|throw|fail|must/i.test(text.slice(each.start, each.end)),
    )) {
      if (helper.start > candidate.start && helper.end < candidate.end) continue;
      shown.add(helper);
      const from = text.lastIndexOf(
        '\n',
        helper.start -
          (text[helper.start] === '{' && /\n\s*$/.test(text.slice(helper.start - 20, helper.start)) ? 20 : 0),
      );
      sheet += `-- same-file helper:\n${excerpt(text.slice(from + 1, helper.end)).slice(0, LONGEST_HELPER)}\n`;
    }
    if (sheet.length > SHEET_CHARACTERS) {
      flush();
      shown.clear();
    }
  }
}
flush();
writeFileSync(join(sheets, 'index.jsonl'), `${index.join('\n')}\n`);

/** Reads what `review -import` takes: the page's download, or a CSV as a spreadsheet saves it. */
import { closest } from 'fastest-levenshtein';
import { UsageError } from '../support/errors.ts';
import { readSheet, type Sheet } from '../support/sheet.ts';
import { NOT_UTF8, readUserFile } from '../support/text.ts';
import type { Problem } from '../support/validation.ts';
import { openOverrideFile } from './file.ts';
import { checkEntries, ENTRY_KEYS, type WrittenEntry } from './schema.ts';

const DECIDING = [
  'securityRelevant',
  'tags',
  'displayName',
  'reason',
  'accept',
  'checks',
  'controls',
  'notControls',
  'notApplicable',
] as const;
const HEADER = /^(?!# )(?:.*[,;\t|])? *"?(?:fqcn|file)"? *(?:[,;\t|].*)?$/im;
/** In a report's CSV these say what is, and decide nothing. */
const REPORTED = /^(?:tags|display_name|controls)$/;

export function readImport(path: string, warn: (message: string) => void): WrittenEntry[] {
  const text = readUserFile(path, 'file of decisions');
  const { entries, refuse } =
    /^(?:overrides:|\s*\{)/m.test(text) && !/\.[ct]sv$/i.test(path) ? fromYaml(path) : fromCsv(text, path);
  const problems = entries.flatMap((entry, index): Problem[] => {
    const damaged = JSON.stringify(entry).includes('\ufffd') && `it ${NOT_UTF8}. Save the file as UTF-8 ("CSV UTF-8")`;
    const empty =
      DECIDING.every((key) => entry[key] === undefined) && `it decides nothing. Give one of ${DECIDING.join(', ')}`;
    const message = damaged || empty;
    return message ? [{ path: ['overrides', index], message }] : [];
  });
  if (problems.length > 0) throw refuse(problems);
  const doubts = slipsAmong(entries);
  if (doubts.length > 0) for (const line of refuse(doubts).message.split('\n')) warn(line);
  return entries;
}

/** What is valid, and yet may not be meant. */
function slipsAmong(entries: readonly WrittenEntry[]): Problem[] {
  const namesTests = entries.some(({ method }) => method !== undefined);
  const verdicts = new Map<string, boolean>();
  return entries.flatMap(({ fqcn, file, method, testId, guardId, securityRelevant }, index): Problem[] => {
    const target = JSON.stringify([fqcn, file, method, testId, guardId]);
    const isReversal = securityRelevant !== undefined && verdicts.get(target) === !securityRelevant;
    if (securityRelevant !== undefined) verdicts.set(target, securityRelevant);
    const isSweeping = namesTests && (method ?? testId ?? guardId) === undefined && securityRelevant === false;
    const message = isReversal
      ? 'it reverses an earlier decision in this file, and the later one counts'
      : isSweeping && `it names no method, so no test of ${fqcn ?? file ?? ''} is a security test`;
    return message ? [{ path: ['overrides', index], message }] : [];
  });
}

interface Imported {
  entries: WrittenEntry[];
  refuse: (problems: Problem[]) => Error;
}

function fromYaml(path: string): Imported {
  const { file, entries } = openOverrideFile(path, 'file of decisions');
  return { entries, refuse: (problems) => file.refusal(problems) };
}

function fromCsv(text: string, path: string): Imported {
  const sheet = readSheet(text, path, HEADER);
  if (!sheet)
    throw new UsageError(`${path} holds no decisions: it has neither "overrides:" nor a header with fqcn or file.`);
  const isReport = sheet.columns.includes('loc');
  const keys = keysOf(sheet, isReport);
  const rows = sheet.rows
    .map(({ number, cells }) => ({
      number,
      entry: Object.fromEntries(keys.flatMap(([column, key]) => (cells[column] ? [[key, cells[column]]] : []))),
    }))
    // Most rows of a report are left as they were.
    .filter(({ entry }) => !isReport || DECIDING.some((key) => key in entry));
  const isoDate = dateReader(rows.flatMap(({ entry }) => [entry.date ?? '', entry.expires ?? '']));
  for (const { entry } of rows) {
    for (const key of ['date', 'expires']) entry[key] &&= isoDate(entry[key]);
    entry.securityRelevant &&= entry.securityRelevant.replace(/^[1y]$/i, 'true').replace(/^[0n]$/i, 'false');
  }
  const refuse = (problems: Problem[]): Error =>
    new UsageError(
      problems
        .slice(0, 10)
        .map(({ path: [, index], message }) => sheet.refusal(rows[Number(index)]?.number ?? 0, message).message)
        .join('\n'),
    );
  return { entries: checkEntries({ overrides: rows.map(({ entry }) => entry) }, refuse), refuse };
}

function keysOf(sheet: Sheet, isReport: boolean): [column: string, key: string][] {
  return sheet.columns.flatMap((column, at): [string, string][] => {
    const key = ENTRY_KEYS.find((each) => each.toLowerCase() === column.replaceAll('_', ''));
    if (key && sheet.columns.indexOf(column) < at)
      throw sheet.refusal(sheet.headerNumber, `the column "${column}" is there twice`);
    if (key) return isReport && REPORTED.test(column) ? [] : [[column, key]];
    if (isReport || !column) return [];
    throw sheet.refusal(
      sheet.headerNumber,
      `unknown column "${column}". The nearest known one is "${closest(column, ENTRY_KEYS)}"`,
    );
  });
}

/** A spreadsheet rewrites dates as its locale does. One whose day cannot be told from its month is left, to be refused. */
function dateReader(all: string[]): (written: string) => string {
  const partsOf = (written: string): string[] =>
    /^(\d+)([./-]) ?(\d+)\2 ?(\d+)(?: 0?0:00(?::00)?)?$/.exec(written)?.slice(1) ?? [];
  const yearLast = all.map(partsOf).filter(([first = '']) => first.length < 4);
  const isDayAt = (at: number): boolean => yearLast.some((parts) => Number(parts[at]) > 12);
  return (written) => {
    const [first = '', sign, second = '', last = ''] = partsOf(written);
    const year = last.padStart(4, '20');
    const isDayFirst = sign === '.' || Number(first) === Number(second) || (isDayAt(0) && !isDayAt(2));
    const parts =
      first.length === 4
        ? [first, second, last]
        : isDayFirst
          ? [year, second, first]
          : isDayAt(2) && !isDayAt(0)
            ? [year, first, second]
            : [];
    return sign && parts.length > 0 ? parts.map((part) => part.padStart(2, '0')).join('-') : written;
  };
}

/** How the page says things, and finds them. */
import { SECTIONS } from '../src/vocabulary/asvs.ts';
import type { PageControl } from '../src/report/html/data.ts';
import { type Test, tests } from './report.ts';

export const STATUS_NAMES: Record<string, string> = {
  passed: 'Passed',
  failed: 'Failed',
  flaky: 'Passed after a retry',
  skipped: 'Skipped',
  todo: 'Not written yet',
  'not-run': 'Not run',
  unknown: 'Unknown',
};

export function resultText({ status, standing }: Test): string {
  if (status !== 'passed' || standing === 'proven') return STATUS_NAMES[status] ?? status;
  return standing === 'weak' ? 'Passed, but weak' : 'Passed, checks unknown';
}

export function areaText({ verdict, categories }: Test): string {
  if (verdict === 'security') return categories || 'uncategorised';
  return verdict === 'unclassified' ? 'Unclassified' : 'Not security';
}

export const number = (count: number): string => count.toLocaleString('en-US');
export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

export const sectionText = (section: string): string => `ASVS ${section} ${SECTIONS.get(section) ?? ''}`;

export const controlWords = ({ id, title, owner = '', satisfies = [] }: PageControl): string =>
  [id, title, owner, ...satisfies].join(' ');

/** Every word must be there. A number such as 6.2 must start one, so that it does not find 16.2. */
export function searchFor(query: string): (text: string) => boolean {
  const patterns = query
    .split(/\s+/)
    .filter(Boolean)
    .map(
      (word) =>
        new RegExp((/^\d+\.\d/.test(word) ? '(?<![\\d.])' : '') + word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i'),
    );
  return (text) => patterns.every((pattern) => pattern.test(text));
}

let haystacks: string[] | undefined;

/** A test is found by its names and tags, its controls, and its likeliest section. */
export function wordsOf({ index }: Test): string {
  haystacks ??= tests.map(({ method, displayName, fqcn, file, tags, controls, sections }) =>
    [
      method,
      displayName,
      fqcn,
      file,
      tags,
      ...controls.map(controlWords),
      ...sections.slice(0, 1).map(sectionText),
    ].join(' '),
  );
  return haystacks[index] ?? '';
}

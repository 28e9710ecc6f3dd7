/** How the page says things. */
import { SECTIONS } from '../src/vocabulary/asvs.ts';
import type { Test } from './report.ts';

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

import type { PageData, TestDetail } from '../src/report/html/data.ts';
import { byId } from './dom.ts';

export interface Test {
  index: number;
  method: string;
  fqcn: string;
  file: string;
  line: number;
  verdict: string;
  categories: string;
  status: string;
  outcome: number;
  interaction: number;
  priority: number;
  standing: string;
  confidence: number;
  /** What the search looks in. */
  haystack: string;
}

export const STATUS_NAMES: Record<string, string> = {
  passed: 'Passed',
  failed: 'Failed',
  flaky: 'Passed after a retry',
  skipped: 'Skipped',
  todo: 'Not written yet',
  'not-run': 'Not run',
  unknown: 'Unknown',
};

export function loadTests(): Test[] {
  const { texts, rows } = JSON.parse(byId('rows', HTMLScriptElement).text) as PageData;
  const text = (index: number): string => texts[index] ?? '';
  return rows.map(
    (
      [method, fqcn, file, line, verdict, categories, status, outcome, interaction, priority, standing, confidence],
      index,
    ) => ({
      index,
      method,
      fqcn: text(fqcn),
      file: text(file),
      line,
      verdict: text(verdict),
      categories: text(categories),
      status: text(status),
      outcome,
      interaction,
      priority,
      standing: text(standing),
      confidence,
      haystack: `${method} ${text(fqcn)} ${text(file)}`.toLowerCase(),
    }),
  );
}

let details: string[] | undefined;

export function detailOf({ index }: Test): TestDetail {
  details ??= byId('details', HTMLScriptElement).text.split('\n');
  return JSON.parse(details[index] ?? '{}') as TestDetail;
}

export function checksText({ outcome, interaction }: Test): string {
  if (outcome < 0) return 'Unknown';
  const parts = [outcome > 0 && `${outcome} outcome`, interaction > 0 && `${interaction} interaction`];
  return parts.filter(Boolean).join(', ') || 'None';
}

export function areaText({ verdict, categories }: Test): string {
  return verdict === 'security'
    ? categories || 'uncategorised'
    : verdict === 'unclassified'
      ? 'Unclassified'
      : 'Not security';
}

/** The report's data, as the views read it. */
import { sectionOf } from '../src/vocabulary/asvs.ts';
import type { Priority } from '../src/model/finding.ts';
import type { PageControl, PageData, TestDetail } from '../src/report/html/data.ts';

export interface Test {
  index: number;
  id: string;
  method: string;
  displayName: string;
  fqcn: string;
  file: string;
  line: number;
  verdict: string;
  categories: string;
  status: string;
  standing: string;
  checks: string;
  priority: number;
  confidence: number;
  queues: string;
  /** Its suggested ASVS sections, best first. */
  sections: string[];
  tags: string;
  /** Those that it is confirmed for. */
  controls: PageControl[];
}

export interface Finding {
  rule: string;
  priority: Priority;
  message: string;
  place: string;
  test: Test | undefined;
  note: string;
}

const embedded = (id: string): string => document.getElementById(id)?.textContent ?? '';

export const report = JSON.parse(embedded('data')) as PageData;
const text = (index: number): string => report.texts[index] ?? '';

export const tests = report.tests.map((row, index): Test => {
  const [
    id,
    method,
    displayName,
    fqcn,
    file,
    line,
    verdict,
    categories,
    status,
    standing,
    checks,
    priority,
    confidence,
    queues,
    sections,
    tags,
  ] = row;
  return {
    index,
    id,
    method,
    displayName,
    fqcn: text(fqcn),
    file: text(file),
    line,
    verdict: text(verdict),
    categories: text(categories),
    status: text(status),
    standing: text(standing),
    checks: text(checks),
    priority,
    confidence,
    queues: text(queues),
    sections: text(sections).split(' ').filter(Boolean),
    tags: text(tags),
    controls: [],
  };
});
for (const control of report.controls) for (const index of control.tests) tests[index]?.controls.push(control);

export const testById = new Map(tests.map((test) => [test.id, test]));
export const controlById = new Map(report.controls.map((control) => [control.id, control]));

export const findings = report.findings.map(([rule, priority, message, file, line, test, note]): Finding => ({
  rule: text(rule),
  priority,
  message,
  place: `${text(file)}:${line}`,
  test: tests[test],
  note,
}));

let details: string[] | undefined;

export function detailOf({ index }: Test): TestDetail {
  details ??= embedded('details').split('\n');
  return JSON.parse(details[index] ?? '{}') as TestDetail;
}

/** The tests that are not confirmed for it, and whose sections are its own. The likeliest come first. */
export function suggestedFor(control: PageControl): Test[] {
  const sections = new Set([control.id, ...(control.satisfies ?? [])].map(sectionOf));
  const linked = new Set(control.bySection);
  const rankOf = (test: Test): number =>
    linked.has(test.id) ? 0 : test.sections.findIndex((section) => sections.has(section));
  return tests
    .filter((test) => rankOf(test) >= 0 && !test.controls.includes(control))
    .sort((a, b) => rankOf(a) - rankOf(b));
}

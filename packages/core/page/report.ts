/** The report's data, as the views read it. */
import { rulingOf } from '../src/decisions/ruling.ts';
import type { Decision } from '../src/model/decision.ts';
import { sectionOf } from '../src/vocabulary/asvs.ts';
import type { Priority } from '../src/model/finding.ts';
import type { GuardKind, GuardState } from '../src/model/survey.ts';
import { groupBy, memoize } from '../src/support/collections.ts';
import type { GuardDetail, PageControl, PageData, PageGuardRow, TestDetail } from '../src/report/html/data.ts';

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
  strength: string;
  /** Those that it is confirmed for. */
  controls: PageControl[];
}

export interface Finding {
  rule: string;
  priority: Priority;
  message: string;
  place: string;
  test: Test | undefined;
  guard: Guard | undefined;
  control: PageControl | undefined;
  note: string;
}

export interface Guard {
  index: number;
  id: string;
  code: string;
  kind: GuardKind;
  state: GuardState;
  file: string;
  line: number;
  within: string;
  note: PageGuardRow[7];
  entryPoints: EntryPoint[];
  controls: PageControl[];
}

export interface EntryPoint {
  name: string;
  place: string;
  guards: Guard[];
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
    strength,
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
    strength: text(strength),
    controls: [],
  };
});
for (const control of report.controls) for (const index of control.tests) tests[index]?.controls.push(control);

export const testById = new Map(tests.map((test) => [test.id, test]));
export const controlById = new Map(report.controls.map((control) => [control.id, control]));

export const guards = report.guards.map(([id, code, kind, state, file, line, within, note], index): Guard => ({
  index,
  id,
  code: text(code) || `a ${kind}`,
  kind,
  state,
  file: text(file),
  line,
  within,
  note,
  entryPoints: [],
  controls: [],
}));
export const guardById = new Map(guards.map((guard) => [guard.id, guard]));
export const entryPoints = report.entryPoints.map(([name, own, file, line]): EntryPoint => ({
  name,
  place: `${text(file)}:${line}`,
  guards: own.flatMap((index) => guards[index] ?? []),
}));
for (const entryPoint of entryPoints) for (const guard of entryPoint.guards) guard.entryPoints.push(entryPoint);
for (const control of report.controls)
  for (const id of control.guardIds ?? []) guardById.get(id)?.controls.push(control);

export const findings = report.findings.map(([rule, priority, message, file, line, test, note, subject]): Finding => ({
  rule: text(rule),
  priority,
  message,
  place: `${text(file)}:${line}`,
  test: tests[test],
  guard: guardById.get(subject),
  control: controlById.get(subject),
  note,
}));
const findingsBySubject = groupBy(findings, ({ test, guard }) => test ?? guard);
export const findingsOn = (subject: Test | Guard): Finding[] => findingsBySubject.get(subject) ?? [];

const linesOf = memoize((id: string) => embedded(id).split('\n'));

export const detailOf = memoize(({ index }: Test) => JSON.parse(linesOf('details')[index] ?? '{}') as TestDetail);
export const guardDetailOf = ({ index }: Guard): GuardDetail =>
  JSON.parse(linesOf('guard-details')[index] ?? '{}') as GuardDetail;

/** Those that people have decided about. */
const isDecided = (test: Test): boolean => linesOf('details')[test.index]?.includes('"decisions":[') === true;

/** The tests that are not confirmed for it, and whose sections are its own. The likeliest come first. */
export const suggestedFor = memoize((control: PageControl): Test[] => {
  const sections = new Set([control.id, ...(control.satisfies ?? [])].map(sectionOf));
  const linked = new Set(control.bySection);
  const rankOf = (test: Test): number =>
    linked.has(test.id) ? 0 : test.sections.findIndex((section) => sections.has(section));
  // What is shown to defend a guard is better evidence than what reads so.
  const order = (test: Test): number => rankOf(test) + (test.strength === 'defends' ? 0 : 0.5);
  const isDeclined = (test: Test): boolean =>
    isDecided(test) && rulingOf(recordedOn(test)).notControls.includes(control.id);
  return tests
    .filter((test) => rankOf(test) >= 0 && !test.controls.includes(control) && !isDeclined(test))
    .sort((a, b) => order(a) - order(b));
});

/** What the override file says of a test, in rising order of authority. */
export const recordedOn = (test: Test): Decision[] =>
  (detailOf(test).decisions ?? []).flatMap((at) => report.register[at]?.decision ?? []);

/** Each control's state, from its confirmed tests. */
import { asvsId, asvsNumber, SECTIONS, sectionOf } from '../model/asvs.ts';
import type { Entry } from '../model/atlas.ts';
import type { Control, ControlPlan, ControlRow, ControlState } from '../model/control.ts';
import { holds, suggestedSections } from '../model/entry.ts';
import { statusOf } from '../model/results.ts';
import { strengthOf } from '../model/test-case.ts';
import { append, groupBy, reachable, unique } from '../support/collections.ts';
import { plural } from '../support/text.ts';
import { asvsItem } from './catalogue.ts';

/** Without a controls file: the sections, each with those of its requirements that a test is confirmed for. */
function withoutPlan(confirmed: ReadonlyMap<string, unknown>): Control[] {
  const linked = groupBy(confirmed.keys(), sectionOf);
  return [...SECTIONS.keys()]
    .flatMap((section) => unique([asvsId(section), ...(linked.get(section) ?? []).sort()]))
    .flatMap((id) => asvsItem(asvsNumber(id) ?? '') ?? [])
    .map((item) => ({ ...item, line: 1, isIncidental: true }));
}

function shortfallOf(entry: Entry): string {
  const status = statusOf(entry);
  if (status === 'unknown') return 'with an unknown result';
  if (status !== 'passed') return status === 'flaky' ? 'passed only after a retry' : status.replace('-', ' ');
  const strength = strengthOf(entry.test);
  return `passed with ${strength === 'none' ? 'no' : (strength ?? 'unknown')} checks`;
}

function stateOf({ notApplicable }: Control, tests: readonly Entry[], suggested: number): [ControlState, gap?: string] {
  const failed = tests.filter((entry) => statusOf(entry) === 'failed').length;
  const shortfalls = [
    ...groupBy(
      tests.filter((entry) => !holds(entry)),
      shortfallOf,
    ),
  ].map(([what, { length }]) => `${length} ${what}`);
  const summary = `Of ${plural(tests.length, 'confirmed test')}: ${shortfalls.join(', ')}.`;
  if (notApplicable) return ['not-applicable'];
  if (failed > 0) return ['failing', summary];
  if (tests.some(holds)) return ['verified', shortfalls.length > 0 ? summary : undefined];
  if (tests.length > 0) return ['weak', summary];
  return suggested > 0 ? ['suggested', 'No test is confirmed.'] : ['no-evidence', 'No test is confirmed or suggested.'];
}

export function matrixRows(entries: readonly Entry[], plan: ControlPlan | undefined): ControlRow[] {
  const [confirmed, suggestions] = [new Map<string, Entry[]>(), new Map<string, Entry[]>()];
  for (const entry of entries) {
    for (const id of entry.controls ?? []) append(confirmed, id, entry);
    for (const section of suggestedSections(entry)) append(suggestions, section, entry);
  }
  const controls = plan?.controls ?? withoutPlan(confirmed);
  const satisfiers = new Map<string, string[]>();
  for (const { id, satisfies = [], notApplicable } of controls)
    for (const other of notApplicable ? [] : satisfies) append(satisfiers, other, id);
  const sourcesOf = (id: string): string[] => [...reachable([id], (each) => satisfiers.get(each) ?? [])];
  const testsOf = (id: string): Entry[] => unique(sourcesOf(id).flatMap((each) => confirmed.get(each) ?? []));

  return controls.map((control): ControlRow => {
    const { id, satisfies = [] } = control;
    // A link to a whole section says only where to look.
    const isSection = SECTIONS.has(asvsNumber(id) ?? '') && !!control.isIncidental;
    const tests = isSection ? [] : testsOf(id);
    const sections = unique([id, ...satisfies].flatMap((each) => sectionOf(each) ?? []));
    const own = new Set(tests);
    const pointed = sections.flatMap((section) => [...testsOf(asvsId(section)), ...(suggestions.get(section) ?? [])]);
    const suggested = unique(pointed).filter((entry) => !own.has(entry));
    const [state, gap] = stateOf(control, tests, suggested.length);
    const idsOf = (some: Entry[]): string[] => some.map(({ test }) => test.id);
    return {
      ...{ ...control, selectors: undefined, state, gap },
      tests: idsOf(tests),
      satisfiedBy: sourcesOf(id).slice(1),
      suggested: suggested.length,
      bySection: idsOf(
        unique(sections.flatMap((section) => testsOf(asvsId(section)))).filter((entry) => !own.has(entry)),
      ),
    };
  });
}

/** The rows of the matrix: each control with the evidence that counts for it. */
import { layerReader, rulingOf } from '../decisions/ruling.ts';
import { judgeControl } from '../evidence/control.ts';
import { suggestedSections } from '../evidence/entry.ts';
import { experimentReader } from '../evidence/guards.ts';
import { guardRows } from '../evidence/survey.ts';
import { hasFailed } from '../evidence/test.ts';
import type { Entry, Evidence, Regression } from '../model/atlas.ts';
import type { Control, ControlRow } from '../model/control.ts';
import { append, groupBy, reachable, unique } from '../support/collections.ts';
import { codeTest } from '../support/globs.ts';
import { asvsId, asvsNumber, isMeantBy, sectionOf, SECTIONS } from '../vocabulary/asvs.ts';
import { asvsItem } from './asvs.ts';

/** Without a controls file: the sections, each with those of its requirements that a test is confirmed for. */
function withoutPlan(confirmed: ReadonlyMap<string, unknown>): Control[] {
  const linked = groupBy(confirmed.keys(), sectionOf);
  return [...SECTIONS.keys()]
    .flatMap((section) => unique([asvsId(section), ...(linked.get(section) ?? []).sort()]))
    .flatMap((id) => asvsItem(asvsNumber(id) ?? '') ?? [])
    .map((item) => ({ ...item, line: 1, isIncidental: true }));
}

/** `incomplete` are the controls with a selector that means tests which the evidence lacks. */
export function matrixRows(evidence: Evidence, incomplete: readonly string[]): ControlRow[] {
  const { entries, controlPlan: plan, regressions = [] } = evidence;
  const experimentsOn = experimentReader(evidence);
  const lost = new Map<string, Regression[]>();
  for (const regression of regressions) for (const id of regression.controls ?? []) append(lost, id, regression);
  const lacksTests = new Set(incomplete);
  const confirmed = new Map<string, Entry[]>();
  const suggestions = new Map<string, Entry[]>();
  for (const entry of entries) {
    for (const id of entry.controls ?? []) append(confirmed, id, entry);
    for (const section of suggestedSections(entry)) append(suggestions, section, entry);
  }
  const excused = evidence.overrides.flatMap(({ state, target, decision }) =>
    state === 'applied' && decision?.notApplicable
      ? [{ written: target.replace('control ', ''), reason: decision.notApplicable }]
      : [],
  );
  // A reason cannot hide a confirmed test that fails.
  const reasonFor = (id: string): string | undefined =>
    confirmed.get(id)?.some(hasFailed) ? undefined : excused.findLast(({ written }) => isMeantBy(written, id))?.reason;
  const controls = (plan?.controls ?? withoutPlan(confirmed)).map((each) => ({
    ...each,
    notApplicable: each.notApplicable ?? reasonFor(each.id),
  }));
  const layersOf = layerReader(evidence.overrides);
  const declined = new Map(
    entries.flatMap((entry) => (entry.decidedAt ? [[entry, rulingOf(layersOf(entry)).notControls] as const] : [])),
  );
  const byId = new Map(entries.map((entry) => [entry.test.id, entry]));
  const defended = evidence.experiments ? guardRows(evidence).filter(({ state }) => state === 'defended') : [];
  const codeOf = new Map(controls.map(({ id, code = [] }) => [id, code]));
  const lostCodeOf = new Map(controls.map(({ id, lostCode }) => [id, lostCode]));
  const wereTried = !!(evidence.experiments ?? evidence.guards);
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
    const isOpen = (entry: Entry): boolean => !own.has(entry) && !declined.get(entry)?.includes(id);
    const isInCode = codeTest(control.code ?? []);
    const defenders = unique(defended.flatMap(({ file, defendedBy }) => (isInCode(file) ? defendedBy : []))).flatMap(
      (each) => byId.get(each) ?? [],
    );
    const suggested = unique([...defenders, ...pointed]).filter(isOpen);
    const sources = isSection ? [] : sourcesOf(id);
    const experiments = experimentsOn(
      sources.flatMap((each) => codeOf.get(each) ?? []),
      tests,
    );
    const verdict = judgeControl(control, {
      tests,
      suggested: suggested.length,
      isIncomplete: sources.some((each) => lacksTests.has(each)),
      lostCode: wereTried ? sources.flatMap((each) => lostCodeOf.get(each) ?? []) : [],
      regressions: sources.flatMap((each) => lost.get(each) ?? []),
      experiments,
    });
    const idsOf = (some: Entry[]): string[] => some.map(({ test }) => test.id);
    return {
      ...withoutSelectors(control),
      ...verdict,
      tests: idsOf(tests),
      satisfiedBy: sourcesOf(id).slice(1),
      suggested: suggested.length,
      bySection: idsOf(
        unique([...defenders, ...sections.flatMap((section) => testsOf(asvsId(section)))]).filter(isOpen),
      ),
      guardIds: experiments.guardIds,
    };
  });
}

const withoutSelectors = (control: Control): Control => ({ ...control, selectors: undefined });

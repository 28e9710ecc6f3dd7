/** The stages that a scan and a merge share: baseline, override, controls, rules, gate. */
import { linkControls } from '../controls/links.ts';
import { matrixRows } from '../controls/matrix.ts';
import { withDefenders } from '../evidence/defenders.ts';
import { withGapsInScope } from '../evidence/scope.ts';
import { Comparison, type Reach } from '../gate/comparison.ts';
import { gateVerdict } from '../gate/failures.ts';
import { languageOf } from '../languages/index.ts';
import type { Atlas, Evidence } from '../model/atlas.ts';
import type { BaselineTest } from '../model/baseline.ts';
import type { ControlPlan } from '../model/control.ts';
import type { Resolver, SuggestedTags } from '../model/reference.ts';
import { applyOverrides, mayAccept, type Overrides } from '../overrides/apply.ts';
import { withControlDecisions } from '../overrides/controls.ts';
import { withGuardDecisions } from '../overrides/guards.ts';
import { withoutLapsed } from '../overrides/layers.ts';
import { selectorIndex } from '../results/selectors.ts';
import { findAll } from '../rules/index.ts';
import { append, groupBy, once, unique } from '../support/collections.ts';
import { today } from '../support/environment.ts';
import { ancestors, isWithin } from '../support/paths.ts';
import { namesRule } from '../support/rule-names.ts';
import { isNamedAsTest } from '../support/test-code.ts';
import { tagKey } from '../vocabulary/tags.ts';
import type { Decisions } from './decisions.ts';
import { outsideTest } from './outside.ts';

export interface Setting {
  decisions: Decisions;
  resolver: Resolver;
  reach: Reach;
  failOn: string[] | undefined;
  /** The project's source files that the evidence does not cover. */
  unread: () => readonly string[];
  /** Adds what depends on the final verdicts. */
  complete?: (entries: Evidence['entries']) => Evidence['entries'];
}

export function conclude(found: Evidence, setting: Setting): Atlas {
  const { overrides, baseline, suggestedTags } = setting.decisions;
  const day = today();
  let evidence = withGapsInScope(withoutLapsed(found, day, overrides?.file));
  const comparison = baseline && new Comparison(baseline, evidence, setting.resolver, setting.reach);
  if (comparison) evidence = { ...evidence, entries: comparison.withCarriedVerdicts(evidence.entries) };
  evidence = withDefenders(evidence);
  if (suggestedTags) evidence = withSuggestedTags(evidence, suggestedTags, setting.resolver);
  if (overrides) evidence = withGuardDecisions(override(evidence, overrides, setting, day), overrides, day);
  // A merge far from the checkout has the plan that its parts had.
  const controlPlan = setting.decisions.controlPlan ?? evidence.controlPlan;
  if (overrides) evidence = withControlDecisions({ ...evidence, controlPlan }, overrides, day);
  const { entries, loose, incomplete } = link(evidence, controlPlan, setting);
  evidence = { ...evidence, entries: setting.complete?.(entries) ?? entries, controlPlan };
  if (comparison) evidence = withRegressions(evidence, comparison, baseline.tests, overrides, day);
  evidence = { ...evidence, matrix: { rows: matrixRows(evidence, incomplete), loose, incomplete } };
  const findings = comparison?.markKnown(findAll(evidence)) ?? findAll(evidence);
  return { ...evidence, findings, gate: gateVerdict(findings, setting.failOn) };
}

function withSuggestedTags(evidence: Evidence, record: readonly SuggestedTags[], resolver: Resolver): Evidence {
  const successors = resolver.successors(record, new Set());
  const byId = new Map([...successors].map(([{ tags }, { id }]) => [id, tags]));
  // A test that was renamed and changed at once may be any of its file.
  const lost = groupBy(
    record.filter((each) => !successors.has(each)),
    ({ file }) => file,
  );
  const entries = evidence.entries.map((entry) => {
    const present = new Set(entry.test.tags.map(tagKey));
    const recorded = byId.get(entry.test.id) ?? lost.get(entry.test.file)?.flatMap(({ tags }) => tags);
    const tags = recorded && unique(recorded).filter((tag) => present.has(tagKey(tag)));
    return tags?.length ? { ...entry, suggestedTags: tags } : entry;
  });
  return { ...evidence, entries };
}

function override(evidence: Evidence, overrides: Overrides, { resolver, unread }: Setting, day: string): Evidence {
  const isOutsideScan = outsideTest(evidence, unread);
  const { entries, uses } = applyOverrides(evidence.entries, overrides, { resolver, today: day, isOutsideScan });
  return {
    ...evidence,
    entries,
    overrides: [...evidence.overrides.filter(({ file }) => file !== overrides.file), ...uses],
  };
}

function link(
  evidence: Evidence,
  plan: ControlPlan | undefined,
  { resolver, unread }: Setting,
): ReturnType<typeof linkControls> {
  const isOutsideScan = outsideTest(evidence, unread);
  const { leftOut, unreadable } = evidence.scope;
  const missed = new Set([...leftOut, ...unreadable]);
  const missedFiles = once(() =>
    missed.size === 0
      ? []
      : unread().filter((file) => isNamedAsTest(file) && ancestors(file).some((path) => missed.has(path))),
  );
  const isInMissedFile = outsideTest(evidence, missedFiles);
  const isInPaths = (file: string): boolean => evidence.provenance.paths.some((path) => isWithin(path, file));
  const missedLanguages = once(() => new Set<string | undefined>(missedFiles().filter(isInPaths).map(languageOf)));
  return linkControls(evidence, plan, {
    select: (selector) => resolver.selected(selector),
    isElsewhere: ({ fqcn, file }) =>
      ((fqcn ?? file) === undefined || resolver.selected({ fqcn, file }).length === 0) && isOutsideScan({ fqcn, file }),
    // A pattern or a tag may match in any file of its language. Other modules answer for their own files.
    namesUnreadTests: ({ file, fqcn, method, tag }, [matched]) =>
      file !== undefined
        ? isInMissedFile({ file })
        : fqcn === undefined &&
          (tag !== undefined || /[*?]/.test(method ?? '')) &&
          missedLanguages().has(matched?.language),
  });
}

function withRegressions(
  evidence: Evidence,
  comparison: Comparison,
  tests: BaselineTest[],
  overrides: Overrides | undefined,
  day: string,
): Evidence {
  const select = selectorIndex(tests);
  const accepting = new Map<BaselineTest, Overrides['entries']>();
  for (const entry of overrides?.entries ?? [])
    if (overrides && entry.accept && mayAccept(entry, overrides, day))
      for (const test of select(entry)) append(accepting, test, entry);

  // An entry that accepts the loss of a test matches none, and is in force all the same.
  const inForce = new Set<number>();
  const regressions = comparison.regressions(evidence, (test, rule) => {
    const entries = accepting.get(test)?.filter(({ accept }) => accept?.some((name) => namesRule(name, rule))) ?? [];
    for (const { line } of entries) inForce.add(line);
    return entries.length > 0;
  });
  const uses = evidence.overrides.map((use) =>
    use.file === overrides?.file && inForce.has(use.line) ? { ...use, state: 'applied' as const } : use,
  );
  return { ...evidence, overrides: uses, regressions };
}

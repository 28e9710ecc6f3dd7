/** The stages that a scan and a merge share: baseline, override, controls, rules, gate. */
import { linkControls } from '../controls/links.ts';
import { matrixRows } from '../controls/matrix.ts';
import { Comparison, type Reach } from '../gate/comparison.ts';
import { gateVerdict } from '../gate/failures.ts';
import type { Atlas, Evidence } from '../model/atlas.ts';
import type { BaselineTest } from '../model/baseline.ts';
import { namesRule } from '../model/finding.ts';
import type { Resolver } from '../model/reference.ts';
import { applyOverrides, mayAccept, type Overrides } from '../overrides/apply.ts';
import { selectorIndex } from '../results/selectors.ts';
import { findAll } from '../rules/index.ts';
import { append } from '../support/collections.ts';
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
  const { overrides, baseline } = setting.decisions;
  const comparison = baseline && new Comparison(baseline, found, setting.resolver, setting.reach);
  let evidence = comparison ? { ...found, entries: comparison.withCarriedVerdicts(found.entries) } : found;
  if (overrides) evidence = override(evidence, overrides, setting);
  evidence = withMatrix(evidence, setting);
  if (setting.complete) evidence = { ...evidence, entries: setting.complete(evidence.entries) };
  if (comparison) evidence = withRegressions(evidence, comparison, baseline.tests, overrides);
  const findings = comparison?.markKnown(findAll(evidence)) ?? findAll(evidence);
  return { ...evidence, findings, gate: gateVerdict(findings, setting.failOn) };
}

function override(evidence: Evidence, overrides: Overrides, { resolver, unread }: Setting): Evidence {
  const { timestamp } = evidence.provenance;
  const isOutsideScan = outsideTest(evidence, unread);
  const { entries, uses } = applyOverrides(evidence.entries, overrides, { resolver, timestamp, isOutsideScan });
  return {
    ...evidence,
    entries,
    overrides: [...evidence.overrides.filter(({ file }) => file !== overrides.file), ...uses],
  };
}

function withMatrix(evidence: Evidence, { decisions, resolver, unread }: Setting): Evidence {
  // A merge far from the checkout has the plan that its parts had.
  const controlPlan = decisions.controlPlan ?? evidence.controlPlan;
  const isOutsideScan = outsideTest(evidence, unread);
  const { entries, loose } = linkControls(evidence, controlPlan, {
    select: (selector) => resolver.selected(selector),
    isElsewhere: ({ fqcn, file }) =>
      ((fqcn ?? file) === undefined || resolver.selected({ fqcn, file }).length === 0) && isOutsideScan({ fqcn, file }),
  });
  return { ...evidence, entries, controlPlan, matrix: { rows: matrixRows(entries, controlPlan), loose } };
}

function withRegressions(
  evidence: Evidence,
  comparison: Comparison,
  tests: BaselineTest[],
  overrides: Overrides | undefined,
): Evidence {
  const select = selectorIndex(tests);
  const accepting = new Map<BaselineTest, Overrides['entries']>();
  for (const entry of overrides?.entries ?? [])
    if (overrides && entry.accept && mayAccept(entry, overrides, evidence.provenance.timestamp))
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

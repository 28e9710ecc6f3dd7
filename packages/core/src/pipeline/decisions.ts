/** What people have decided before this run: their overrides, and the baseline. */
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { applyOverrides, hasExpired, type Overrides, targets } from '../overrides/apply.ts';
import type { Override } from '../overrides/file.ts';
import type { Project } from '../config/project.ts';
import { listSources } from '../inventory/files.ts';
import { dottedName } from '../languages/javascript/titles.ts';
import type { Atlas, Evidence } from '../model/atlas.ts';
import { namesRule } from '../model/finding.ts';
import type { TestCase } from '../model/test-case.ts';
import { compareWithBaseline } from '../gate/baseline.ts';
import { findAll } from '../rules/index.ts';
import { projectPath } from '../support/paths.ts';

export interface Decisions {
  overrides?: Overrides;
  baseline?: Atlas;
}

export function overrideFileOf({ root, options }: Project, findsOverrides: boolean): string | undefined {
  const usual = findsOverrides
    ? ['yaml', 'yml'].map((extension) => join(root, `.methodatlas-overrides.${extension}`))
    : [];
  return options.overrideFile ?? usual.find((file) => existsSync(file));
}

/** Read before any long work, so that a broken file is refused at once. */
export async function readDecisions(project: Project, findsOverrides: boolean): Promise<Decisions> {
  const { root, options } = project;
  const path = overrideFileOf(project, findsOverrides);
  const decisions: Decisions = {};
  if (path)
    decisions.overrides = {
      file: projectPath(root, path),
      entries: (await import('../overrides/file.ts')).readOverrideFile(path),
    };
  if (options.baseline)
    decisions.baseline = (await import('../stored/report.ts')).readStoredReport(options.baseline, 'baseline');
  return decisions;
}

export function override(root: string, evidence: Evidence, overrides: Overrides | undefined): Evidence {
  if (!overrides) return evidence;
  let others: string[] | undefined;
  // Modules and languages share one override file, and each scan sees only its own tests.
  const isOutsideScan = ({ fqcn, file }: Override): boolean => {
    if (!others) {
      const read = new Set(evidence.files);
      others = listSources(root, root).files.filter((path) => !read.has(path));
    }
    const names = fqcn?.split(/[.$+]/) ?? [];
    return others.some((path) => {
      if (file !== undefined) return path === file;
      return /\.(java|cs)$/.test(path)
        ? names.filter((name) => /^\p{Lu}/u.test(name)).includes(basename(path).split('.')[0] ?? '')
        : dottedName(path) === fqcn;
    });
  };
  const { entries, uses } = applyOverrides(evidence.entries, overrides, {
    timestamp: evidence.provenance.timestamp,
    isOutsideScan,
  });
  return { ...evidence, entries, overrides: uses };
}

/** Runs the rules, against the baseline if there is one. */
export function conclude(root: string, evidence: Evidence, { overrides, baseline }: Decisions): Atlas {
  if (!baseline) return { ...evidence, findings: findAll(evidence) };
  const accepting = new Set<number>();
  const acceptsRemoval = (test: TestCase): boolean => {
    const entries = (overrides?.entries ?? []).filter(
      (entry) =>
        targets(entry, test) &&
        !hasExpired(entry, evidence.provenance.timestamp) &&
        entry.accept?.some((name) => namesRule(name, 'security-test/removed')),
    );
    for (const { line } of entries) accepting.add(line);
    return entries.length > 0;
  };
  const comparison = compareWithBaseline(evidence, baseline, {
    isDeleted: (file) => !existsSync(join(root, file)),
    acceptsRemoval,
  });
  const compared: Evidence = {
    ...evidence,
    // An entry that accepts a removal matches no test, and is in force all the same.
    overrides: evidence.overrides.map((use) => (accepting.has(use.line) ? { ...use, state: 'applied' } : use)),
    regressions: comparison.regressions,
  };
  return { ...compared, findings: comparison.markKnown(findAll(compared)) };
}

import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Project } from '../config/project.ts';
import { withoutMessages } from '../evidence/experiment.ts';
import { withoutGuardText } from '../evidence/survey.ts';
import { listAround } from '../inventory/files.ts';
import { WorkTree } from '../inventory/work-tree.ts';
import type { Atlas, Input } from '../model/atlas.ts';
import { withoutCode } from '../mutation/trials.ts';
import { conclude } from '../pipeline/conclude.ts';
import { inputOf, readDecisions } from '../pipeline/decisions.ts';
import { reachOfMerge } from '../pipeline/scope.ts';
import { createResolver } from '../results/resolver.ts';
import { gapsBetween, isSameCode } from '../stored/gaps.ts';
import { mergeEvidence } from '../stored/merge.ts';
import { readStoredReport } from '../stored/report.ts';
import { VERSION } from '../support/build-info.ts';
import { once, unique } from '../support/collections.ts';
import { ciRun } from '../support/environment.ts';
import { UsageError } from '../support/errors.ts';
import type { Log } from '../support/terminal.ts';

/** Each operand is a report, or a folder with reports anywhere below it. */
function findReports(operand: string, { out, baseline }: Project['options']): string[] {
  const stats = statSync(operand, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`Cannot merge ${operand}: it does not exist. Name a folder that holds reports.`);
  if (stats.isFile()) return [resolve(operand)];
  const found = globSync('**/methodatlas.json', {
    cwd: operand,
    absolute: true,
    dot: true,
    followSymbolicLinks: false,
    ignore: ['**/node_modules', '**/.git'],
  })
    .map((path) => resolve(path))
    // An earlier merge's result is no part of this one.
    .filter((path) => dirname(path) !== out && path !== baseline);
  if (found.length === 0)
    throw new UsageError(
      `Cannot merge ${operand}: it holds no methodatlas.json outside the folder for the result. Check that the parts' reports were copied there.`,
    );
  return found;
}

export async function mergeReports(operands: readonly string[], project: Project, log: Log): Promise<Atlas> {
  const { root, options } = project;
  const decisions = await readDecisions(project, true, log);
  const paths = unique(operands.flatMap((operand) => findReports(operand, options))).sort();
  const parts = paths.map(readStoredReport);
  const gaps = gapsBetween(parts);
  if (gaps.length > 0 && !options.allowIncomplete)
    throw new UsageError(
      `${gaps.slice(0, 20).join('\n')}\nTo merge all the same, add -allow-incomplete; the report then says so.`,
    );
  const sources = once(() => listAround(root, ['.']));
  const workTree = await WorkTree.open(root, sources);
  const ownFiles = [decisions, ...parts.map(({ scope }) => scope)].flatMap(({ inputs }) =>
    inputs.map(({ file }) => file),
  );
  const current = workTree.state([], ownFiles, gaps.length > 0);
  const evidence = mergeEvidence(parts, VERSION, current);
  // What a part has refused must not come into force because the merge lacks the flag.
  if (decisions.overrides && parts.some(({ overrides }) => overrides.some(({ state }) => state === 'unapproved')))
    decisions.overrides.requireApproval = true;
  const revisions = parts.flatMap(({ provenance }) => provenance.revision ?? []);
  // The report is true of the revision that it names, but a gate here speaks for the checkout.
  if (current.revision && revisions.length > 0 && !revisions.includes(current.revision))
    evidence.diagnostics.push({
      kind: 'stale',
      file: '.',
      message: `The merged reports are of revision ${revisions[0] ?? ''}, and the checkout is at ${current.revision}.`,
    });
  const { scope, entries } = evidence;
  const isNew = ({ role, sha256 }: Input): boolean =>
    !scope.inputs.some((known) => known.role === role && known.sha256 === sha256);
  scope.inputs.push(...decisions.inputs.filter(isNew), ...paths.flatMap((path) => inputOf(root, 'report', path)));
  scope.uncommitted = unique([...scope.uncommitted, ...workTree.notCommitted(decisions.inputs)]);
  scope.ciRuns = unique([...scope.ciRuns, ...ciRun()]);
  if (options.noSource) evidence.guards &&= withoutCode(evidence.guards);
  if (options.noSource) evidence.experiments &&= withoutMessages(evidence.experiments);
  if (options.noSource)
    for (const entry of entries) {
      entry.source = undefined;
      if (entry.outcome.kind === 'matched')
        for (const execution of entry.outcome.executions) execution.message = undefined;
    }

  const read = new Set(evidence.files);
  const isOfCheckout = !current.revision || parts.some(({ provenance }) => isSameCode(provenance, current));
  if (decisions.baseline?.survey && isOfCheckout) {
    const here = await (
      await import('../pipeline/survey.ts')
    ).surveyProject(project, { sources: sources(), baseline: decisions.baseline }, log);
    // Far from the source, what the parts have seen is all that is known.
    if (here.survey.guards.length + here.survey.entryPoints.length > 0) evidence.guardChanges = here.guardChanges;
  }
  if (options.noSource) Object.assign(evidence, withoutGuardText(evidence));
  const mutated = options.mutations
    ? await (await import('../pipeline/mutations.ts')).joinMutations(evidence, project, decisions, isOfCheckout)
    : evidence;
  return conclude(mutated, {
    decisions,
    resolver: createResolver(mutated.entries.map(({ test }) => test)),
    reach: reachOfMerge(root, parts, decisions.baseline),
    failOn: options.failOn,
    unread: once(() => sources().filter((file) => !read.has(file))),
  });
}

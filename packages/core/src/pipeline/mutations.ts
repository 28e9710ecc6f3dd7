import { statSync } from 'node:fs';
import type { Project } from '../config/project.ts';
import { listAround } from '../inventory/files.ts';
import { WorkTree } from '../inventory/work-tree.ts';
import type { Evidence } from '../model/atlas.ts';
import { withMutations } from '../mutation/join.ts';
import { together } from '../mutation/mutant.ts';
import { readMutations } from '../mutation/read.ts';
import { stalenessTest } from '../results/freshness.ts';
import { once } from '../support/collections.ts';
import { projectPath } from '../support/paths.ts';
import { ProjectFiles } from '../support/project-files.ts';
import type { Decisions } from './decisions.ts';

/** Joins the reports of `-mutations`. */
export async function joinMutations(
  evidence: Evidence,
  { root, options }: Project,
  decisions: Decisions,
  isOfCheckout = true,
): Promise<Evidence> {
  const files = once(() => listAround(root, ['.']));
  const project = new ProjectFiles(root);
  const workTree = await WorkTree.open(root, files);
  const whyOld = (path: string, isDated: (file: string) => boolean): string | undefined => {
    if (!isOfCheckout) return 'is compared with the checkout, which is not the code of the merged reports';
    const { mtimeMs: written, ctimeMs: placed } = statSync(path);
    const report = { source: projectPath(root, path), times: { written, placed } };
    return stalenessTest(
      root,
      [report],
      {
        hasCommits: workTree.hasCommits,
        codeFiles: (since, own) => workTree.codeFiles(since, own).filter(({ file }) => isDated(file)),
      },
      decisions.inputs.map(({ file }) => file),
    )(report);
  };
  const context = { project, files, tests: evidence.entries.map(({ test }) => test) };
  const read = (options.mutations ?? []).map((path) => readMutations(root, path, context, whyOld));
  const controlCode = (decisions.controlPlan ?? evidence.controlPlan)?.controls.flatMap(({ code = [] }) => code) ?? [];
  return withMutations(evidence, together(read), {
    project,
    controlCode,
    showsSource: !options.noSource,
  });
}

import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Project } from '../config/project.ts';
import type { Atlas } from '../model/atlas.ts';
import { conclude, readDecisions } from '../pipeline/decisions.ts';
import { gapsBetween, mergeEvidence } from '../stored/merge.ts';
import { readStoredReport } from '../stored/report.ts';
import { VERSION } from '../support/build-info.ts';
import { unique } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';

/** Each operand is a report, or a folder with reports anywhere below it. */
function findReports(operand: string, { out, baseline }: Project['options']): string[] {
  const stats = statSync(operand, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`Cannot merge ${operand}: it does not exist.`);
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
    throw new UsageError(`Cannot merge ${operand}: it holds no methodatlas.json outside the folder for the result.`);
  return found;
}

export async function mergeReports(operands: readonly string[], project: Project): Promise<Atlas> {
  const { options } = project;
  if (operands.length === 0 || !options.out) throw new UsageError('Usage: methodatlas merge DIR... -out DIR');
  const decisions = await readDecisions(project, true);
  const parts = unique(operands.flatMap((operand) => findReports(operand, options))).map((path) =>
    readStoredReport(path, 'report'),
  );
  const gaps = gapsBetween(parts);
  if (gaps.length > 0 && !options.allowIncomplete)
    throw new UsageError(
      `${gaps.slice(0, 20).join('\n')}\nTo merge all the same, add -allow-incomplete; the report then says so.`,
    );
  const evidence = mergeEvidence(parts, VERSION);
  if (options.noSource) for (const entry of evidence.entries) entry.source = undefined;
  return conclude(project.root, evidence, decisions);
}

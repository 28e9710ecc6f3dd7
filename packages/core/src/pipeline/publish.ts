import { join } from 'node:path';
import type { Project } from '../config/project.ts';
import { gateFailures } from '../gate/failures.ts';
import type { Atlas } from '../model/atlas.ts';
import { shardFolder, usualFolder } from '../report/folder.ts';
import { hasResults } from '../report/scope.ts';
import { renderGateFailure, renderSummary } from '../report/terminal.ts';
import { groupBy } from '../support/collections.ts';
import { shownPath } from '../support/paths.ts';
import type { Log } from '../support/terminal.ts';
import { oneLine, plural } from '../support/text.ts';
import { enterStage } from '../support/stages.ts';

const MOST_REASONS = 10;

/** Names all that the scan could not see. */
export function warnOfGaps({ diagnostics, entries }: Atlas, { root }: Project, log: Log): void {
  // A failure is often a gap as well, and is said once.
  const gaps = new Set(diagnostics.filter(({ kind }) => kind === 'results').map(({ file }) => file));
  for (const { file, line, message } of diagnostics.filter(({ kind, file }) => kind !== 'failure' || !gaps.has(file)))
    log.warn(oneLine(`${shownPath(root, file)}${line ? `:${line}` : ''}: ${message}`));
  const reasons = groupBy(entries, ({ classification }) =>
    classification.kind === 'unclassified' ? classification.reason : undefined,
  );
  reasons.delete(undefined);
  for (const [reason = '', alike] of [...reasons].slice(0, MOST_REASONS))
    log.warn(
      oneLine(
        `${plural(alike.length, 'test')} unclassified, first in ${shownPath(root, alike[0]?.test.file ?? '')}: ${reason}`,
      ),
    );
  if (reasons.size > MOST_REASONS)
    log.warn(
      `Tests are unclassified for ${reasons.size - MOST_REASONS} more reasons; see the scan/incomplete findings.`,
    );
}

/** Names each entry of people's files that has no effect. */
export function warnOfLooseEntries(
  { findings }: Atlas,
  { root }: Project,
  log: Log,
  rules = ['override/stale', 'control/unmatched'],
): void {
  for (const { rule, file, line, message } of findings)
    if (rules.includes(rule)) log.warn(oneLine(`${shownPath(root, file)}:${line}: ${message}`));
}

/** Whether the gate passes; if not, says why. */
export function passesGate(atlas: Atlas, { root, options }: Project, log: Log): boolean {
  const failures = gateFailures(atlas, options.failOn);
  if (atlas.regressions && atlas.gate.verdict === 'passed' && !hasResults(atlas))
    log.warn('The gate had no results to look at, so it cannot see a test that fails or no longer runs.');
  if (failures.length > 0) log.info(renderGateFailure(atlas, failures, (path) => shownPath(root, path)));
  return failures.length === 0;
}

/** Writes the report files and the closing lines. `runnersFolder` serves unless `out` is set. */
export async function publish(
  atlas: Atlas,
  project: Project,
  runnersFolder: string | undefined,
  log: Log,
): Promise<void> {
  const { shard } = atlas.provenance;
  const base = project.options.out ?? runnersFolder ?? usualFolder(project.cwd);
  const folder = shard ? join(base, shardFolder(`${shard.index}/${shard.count}`)) : base;
  enterStage('writing the output');
  const { writeReportFiles } = await import('../report/files.ts');
  warnOfGaps(atlas, project, log);
  warnOfLooseEntries(atlas, project, log, ['control/unmatched']);
  writeReportFiles(atlas, project.options, folder, log.warn);
  log.info(renderSummary(atlas, folder, (path) => shownPath(project.root, path)));
}

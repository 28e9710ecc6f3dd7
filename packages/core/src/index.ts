/** The public API, `methodatlas/core`. Everything here is kept working in later releases. */
import { checkOptions } from './config/options.ts';
import { openProject } from './config/project.ts';
import type { Options } from './config/schema.ts';
import { compareScans, type Delta } from './diff/delta.ts';
import { readScanCsv } from './diff/scan-csv.ts';
import type { Atlas } from './model/atlas.ts';
import { scanPaths } from './pipeline/scan-paths.ts';
import { withAllColumns } from './report/columns.ts';
import { renderOutput } from './report/render.ts';
import { upgraded } from './stored/upgrade.ts';
import { standardErrorLog } from './support/terminal.ts';

export type { Options } from './config/schema.ts';
export type { Delta } from './diff/delta.ts';
export type { Atlas, Entry } from './model/atlas.ts';
export type { Finding } from './model/finding.ts';
export type { TitledResult } from './model/results.ts';
export { settingsDigest } from './run/settings-digest.ts';
export { type Run, type RunEnd, type RunStart, startRun } from './run/start-run.ts';
export { beginRun } from './run/watch.ts';

/** Does what `methodatlas report` does, but returns the result and writes no report. */
export async function scan(paths: readonly string[] = ['.'], options: Options = {}): Promise<Atlas> {
  const log = standardErrorLog();
  const project = await openProject(
    process.cwd(),
    paths.length > 0 ? paths : ['.'],
    checkOptions(options, process.cwd()),
    log,
  );
  return scanPaths(project, 'report', log);
}

/** The result in the format of `outputMode`, CSV by default, with the columns of the report files. */
export function render(atlas: Atlas, options: Options = {}): string {
  return renderOutput(upgraded(atlas), withAllColumns(checkOptions(options, process.cwd())));
}

/** Compares the texts of two scans' CSV. */
export function diff(before: string, after: string): Delta {
  return compareScans(readScanCsv(before, 'The earlier CSV'), readScanCsv(after, 'The later CSV'));
}

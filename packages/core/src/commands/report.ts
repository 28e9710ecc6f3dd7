/** Writes the report files, and gives the exit code of the gate. */
import type { Project } from '../config/project.ts';
import type { Options } from '../config/schema.ts';
import type { Atlas } from '../model/atlas.ts';
import { passesGate, publish } from '../pipeline/publish.ts';
import { scanPaths } from '../pipeline/scan-paths.ts';
import { withAllColumns } from '../report/columns.ts';
import { renderOutput } from '../report/render.ts';
import { reportFolderOf } from '../runners/index.ts';
import { type Log, print } from '../support/terminal.ts';

export async function writeReport(atlas: Atlas, project: Project, typed: Options, log: Log): Promise<number> {
  await publish(atlas, project, reportFolderOf(atlas, project.cwd), log);
  // The configuration's format is the scanner's; annotations suit a report as well.
  if (typed.outputMode ?? project.options.outputMode === 'github-annotations')
    print(renderOutput(atlas, withAllColumns(project.options)));
  return passesGate(atlas, project, log) ? 0 : 1;
}

export async function report(project: Project, typed: Options, log: Log): Promise<number> {
  return writeReport(await scanPaths(project, 'report', log), project, typed, log);
}

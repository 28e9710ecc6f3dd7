/** The scanner: rows on standard output. */
import type { Project } from '../config/project.ts';
import { LANGUAGES } from '../languages/index.ts';
import type { Atlas } from '../model/atlas.ts';
import { passesGate, warnOfGaps, warnOfLooseEntries } from '../pipeline/publish.ts';
import { scanPaths } from '../pipeline/scan-paths.ts';
import { renderOutput } from '../report/render.ts';
import { enterStage } from '../support/stages.ts';
import { type Log, print } from '../support/terminal.ts';
import { oneLine } from '../support/text.ts';

export function printRows(atlas: Atlas, project: Project, log: Log): number {
  enterStage('writing the output');
  warnOfGaps(atlas, project, log);
  warnOfLooseEntries(atlas, project, log);
  if (atlas.unmatched.length > 0)
    log.warn(`${atlas.unmatched.length} of the results match no test for certain; -sarif names them.`);
  if (atlas.entries.length === 0)
    log.warn(
      `No tests were found in ${oneLine(atlas.provenance.paths.join(', '))}. It reads ${new Intl.ListFormat('en').format(Object.values(LANGUAGES).map(({ name }) => name))}.`,
    );
  print(renderOutput(atlas, project.options, log.warn));
  return passesGate(atlas, project, log) ? 0 : 1;
}

export async function scanCommand(project: Project, log: Log): Promise<number> {
  return printRows(await scanPaths(project, 'rows', log), project, log);
}

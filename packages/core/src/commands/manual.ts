/** Prepares prompts for a person to paste into a chat, and reads the replies. */
import type { Project } from '../config/project.ts';
import { warnOfGaps } from '../pipeline/publish.ts';
import { scanManually } from '../pipeline/scan-paths.ts';
import { type Log, print } from '../support/terminal.ts';
import { oneLine } from '../support/text.ts';
import { printRows } from './scan.ts';

export async function askManually(
  project: Project,
  folders: Parameters<typeof scanManually>[1],
  prepares: boolean,
  log: Log,
): Promise<number> {
  const asking = { ...project, options: { ...project.options, ai: { ...project.options.ai, enabled: true } } };
  if (!prepares) return printRows(await scanManually(asking, folders, log), asking, log);
  const prepared = (path: string): void => {
    print(`Prepared: ${oneLine(path)}\n`);
  };
  warnOfGaps(await scanManually(asking, folders, log, prepared), asking, log);
  return 0;
}

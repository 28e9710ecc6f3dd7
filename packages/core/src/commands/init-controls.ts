/** `methodatlas init controls`. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../config/project.ts';
import { starterText } from '../controls/starter.ts';
import { CONTROLS_FILE, controlsFileOf } from '../pipeline/decisions.ts';
import { scanOffline } from '../pipeline/scan-paths.ts';
import { writeWhole } from '../support/files.ts';
import { projectPath, shownPath } from '../support/paths.ts';
import type { Log } from '../support/terminal.ts';

/** Returns what to tell the user. */
export async function startControls(project: Project, log: Log): Promise<string> {
  const { root, options } = project;
  const path = controlsFileOf(project, true) ?? join(root, CONTROLS_FILE);
  const shown = shownPath(root, projectPath(root, path));
  if (existsSync(path)) return `${shown} exists, and is left as it is.\n`;
  const { entries } = await scanOffline(
    { ...project, paths: [root], options: { ...options, controls: undefined } },
    log,
  );
  writeWhole(path, [starterText(entries)]);
  return `Wrote ${shown}, with ASVS level 1 in scope. The next report opens with its matrix.\n`;
}

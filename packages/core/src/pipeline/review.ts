/** `methodatlas review -import`. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../config/project.ts';
import { openOverrideFile } from '../overrides/file.ts';
import { readImport } from '../overrides/import-file.ts';
import { record } from '../overrides/record.ts';
import { describeError, UsageError } from '../support/errors.ts';
import { rewrite } from '../support/files.ts';
import { projectPath, shownPath } from '../support/paths.ts';
import { respell } from '../support/respell.ts';
import type { Log } from '../support/terminal.ts';
import { oneLine, plural } from '../support/text.ts';
import { overrideFileOf } from './decisions.ts';
import { warnOfLooseEntries } from './publish.ts';
import { scanOffline } from './scan-paths.ts';

export async function importDecisions(from: string, project: Project, log: Log): Promise<void> {
  const { root } = project;
  const path = overrideFileOf(project, true) ?? join(root, '.methodatlas-overrides.yaml');
  const shown = shownPath(root, projectPath(root, path));
  const imported = readImport(from, log.warn);
  const existing = existsSync(path) ? openOverrideFile(path) : undefined;
  const { text, added, replaced } = record(existing, imported);
  if (added + replaced === 0) {
    log.info(oneLine(`Nothing is new among ${plural(imported.length, 'decision')}. ${shown} is unchanged.`));
    return;
  }
  try {
    rewrite(path, respell(existing ? readFileSync(path) : Buffer.of(), text));
  } catch (error) {
    throw new UsageError(`${shown} is unchanged: ${describeError(error).replace(/\.$/, '')}.`);
  }
  log.info(
    oneLine(`Wrote ${shown}: ${plural(added, 'decision')} added, ${replaced} replaced. The next report applies them.`),
  );
  warnOfLooseEntries(await scanOffline({ ...project, paths: [root] }, log), project, log);
}

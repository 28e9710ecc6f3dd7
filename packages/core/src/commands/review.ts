/** `methodatlas review -import`. */
import { join } from 'node:path';
import type { Project } from '../config/project.ts';
import { openOverrideFile } from '../overrides/file.ts';
import { readImport } from '../overrides/import-file.ts';
import { record, type Recorded } from '../overrides/record.ts';
import { overrideFileOf } from '../pipeline/decisions.ts';
import { warnOfLooseEntries } from '../pipeline/publish.ts';
import { scanOffline } from '../pipeline/scan-paths.ts';
import { describeError, UsageError } from '../support/errors.ts';
import { projectPath, shownPath } from '../support/paths.ts';
import { respell } from '../support/respell.ts';
import type { Log } from '../support/terminal.ts';
import { decode, oneLine, plural } from '../support/text.ts';
import { editUserFile, whileLocked } from '../support/user-file.ts';

export async function importDecisions(from: string, project: Project, log: Log): Promise<void> {
  const { root } = project;
  const path = overrideFileOf(project, true) ?? join(root, '.methodatlas-overrides.yaml');
  const shown = shownPath(root, projectPath(root, path));
  const imported = readImport(from, log.warn);
  const addTo = (saved: Buffer | undefined): (Recorded & { bytes: Buffer }) | undefined => {
    const existing = saved && openOverrideFile(path, undefined, decode(saved));
    const recorded = record(existing, imported);
    if (recorded.added + recorded.replaced === 0) return undefined;
    try {
      const { entries } = openOverrideFile(path, undefined, recorded.text);
      if (entries.length !== (existing?.entries.length ?? 0) + recorded.added)
        throw new Error('an entry would be lost');
      return { ...recorded, bytes: respell(saved ?? Buffer.of(), recorded.text) };
    } catch (error) {
      throw new UsageError(`${shown} is unchanged: ${describeError(error).replace(/\.$/, '')}.`);
    }
  };
  const written = await whileLocked(path, () => editUserFile(path, addTo));
  if (!written) {
    log.info(oneLine(`Nothing is new among ${plural(imported.length, 'decision')}. ${shown} is unchanged.`));
    return;
  }
  const { added, replaced } = written;
  log.info(
    oneLine(`Wrote ${shown}: ${plural(added, 'decision')} added, ${replaced} replaced. The next report applies them.`),
  );
  warnOfLooseEntries(await scanOffline({ ...project, paths: [root] }, log), project, log);
}

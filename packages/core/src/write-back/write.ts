/** Writes the changes, one file at a time, each from what that file holds at the moment. */
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { AnalysisSettings } from '../inventory/parse-file.ts';
import { languageOf } from '../languages/index.ts';
import { append, groupBy } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { isWithin, projectPath } from '../support/paths.ts';
import { ProjectFiles } from '../support/project-files.ts';
import { editUserFile, KeptChanging } from '../support/user-file.ts';
import type { Change } from './change.ts';
import { type Patch, patchFile } from './patch.ts';
import { Renewals } from './renewals.ts';

export interface Writing {
  root: string;
  /** The files of the scan. */
  files: readonly string[];
  settings: AnalysisSettings;
  isDryRun: boolean;
  renewals?: Renewals;
  onPatch: (patch: Patch) => void;
}

export interface Written {
  patches: Patch[];
  /** The changes whose tags are in the source now. */
  made: Change[];
  /** The changes that were not made as asked, by their cause. */
  skipped: Map<string, Change[]>;
  advice: Set<string>;
}

export async function writeChanges(
  changes: readonly Change[],
  { root, files, settings, isDryRun, renewals, onPatch }: Writing,
): Promise<Written> {
  const written: Written = { patches: [], made: [], skipped: new Map(), advice: new Set() };
  const project = new ProjectFiles(root);
  const advise = (advice: string): void => void written.advice.add(advice);
  for (const [file, own] of groupBy(changes, ({ test }) => test.file)) {
    const language = languageOf(file);
    const path = join(root, file);
    const causes = new Map<Change, string>();
    const edit = async (saved: Buffer | undefined): Promise<Patch | undefined> => {
      causes.clear();
      try {
        if (!saved || !language) throw new UsageError('its file is gone');
        const real = realpathSync(path);
        if (!isWithin('.', projectPath(root, real)))
          throw new UsageError(`its file is a link to ${real}, outside the project`);
        const skip = (change: Change, cause: string): void => void causes.set(change, cause);
        const patch = await patchFile({ project, files, settings, skip, advise, file, language, changes: own, saved });
        if (patch && !isDryRun) renewals?.announce(patch);
        return patch;
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        for (const change of own) causes.set(change, error.message);
        return undefined;
      }
    };
    const patch = isDryRun
      ? await edit(existsSync(path) ? readFileSync(path) : undefined)
      : await editUserFile(path, edit).catch((error: unknown) => {
          if (!(error instanceof KeptChanging)) throw error;
          for (const change of own) causes.set(change, 'its file kept changing while it was edited');
          return undefined;
        });
    if (!isDryRun) await renewals?.settle();
    for (const [change, cause] of causes) append(written.skipped, cause, change);
    if (!patch) continue;
    written.patches.push(patch);
    written.made.push(...own.filter((change) => !patch.refused.has(change)));
    onPatch(patch);
  }
  return written;
}

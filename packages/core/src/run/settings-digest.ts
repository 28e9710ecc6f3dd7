import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { manualAnswersOf } from '../classify/choose.ts';
import { checkOptions } from '../config/options.ts';
import { openProject } from '../config/project.ts';
import type { Options } from '../config/schema.ts';
import { WorkTree } from '../inventory/work-tree.ts';
import { controlsFileOf, overrideFileOf, SUGGESTED_TAGS_FILE } from '../pipeline/decisions.ts';
import { ANALYSER } from '../support/build-info.ts';
import { today } from '../support/environment.ts';
import { describeError } from '../support/errors.ts';
import { sha256 } from '../support/text.ts';

/** For a build's up-to-date check: a hash of all that a report depends on besides sources and results. */
export async function settingsDigest(cwd: string, given: Options = {}): Promise<string> {
  try {
    const project = await openProject(cwd, [], checkOptions(given, cwd));
    const { options, root } = project;
    const controlsFile = controlsFileOf(project, true);
    const catalogues = controlsFile
      ? (await import('../controls/file.ts')).readControlsFile(controlsFile, root).catalogues
      : [];
    const named = [
      overrideFileOf(project, true),
      manualAnswersOf(project),
      controlsFile,
      ...catalogues,
      join(root, SUGGESTED_TAGS_FILE),
      ...(options.mutations ?? []),
      options.baseline,
      options.ai?.taxonomyFile,
      options.ai?.cache,
    ];
    const contents = named.map((file) => file !== undefined && existsSync(file) && sha256(readFileSync(file)));
    // Overrides expire by the day.
    const day = today();
    return sha256(
      JSON.stringify([
        ANALYSER,
        { ...options, performance: undefined },
        contents,
        day,
        (await WorkTree.open(root, () => [])).state([], [], false),
      ]),
    );
  } catch (error) {
    // The run itself reports it.
    return sha256(describeError(error));
  }
}

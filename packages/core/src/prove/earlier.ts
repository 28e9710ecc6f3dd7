/** Results of earlier runs, kept for each guarded file in the cache folder. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Mutations } from '../mutation/mutant.ts';
import { ANALYSER } from '../support/build-info.ts';
import { unique } from '../support/collections.ts';
import { writeWhole } from '../support/files.ts';
import type { ProjectFiles } from '../support/project-files.ts';
import { sha256 } from '../support/text.ts';
import type { Part } from './plan.ts';

type Found = Pick<Mutations, 'mutants' | 'tests'>;

const DEPENDENCIES =
  /^(?:package(?:-lock)?\.json|(?:pnpm-lock\.yaml|yarn\.lock)|pom\.xml|build\.gradle(?:\.kts)?|\.?stryker\.conf.*)$/;

/**
 * A file's results stand while nothing that they may rest on has changed: the dependencies, the
 * project's other code and data, and the guarded files that a test of its own also reaches.
 */
export class EarlierResults {
  private readonly setting: string;

  constructor(
    private readonly folder: string | undefined,
    private readonly project: ProjectFiles,
    private readonly part: Part,
    inputs: readonly string[],
  ) {
    const others = inputs.filter((file) => !part.withGuards.has(file));
    const files = unique([...project.above(`${part.folder}/_`, DEPENDENCIES), ...others]).sort();
    this.setting = sha256(JSON.stringify([ANALYSER, this.hashesOf(files), part.securityTests.map(({ id }) => id)]));
  }

  private hashesOf(files: readonly string[]): [file: string, hash: string][] {
    return files.map((file) => [file, sha256(this.project.read(file))]);
  }

  private pathOf(file: string): string {
    const lines = this.part.guarded.get(file)?.sites.map(({ line }) => line);
    return join(
      this.folder ?? '',
      'proofs',
      `${sha256(JSON.stringify([this.setting, this.hashesOf([file]), lines]))}.json`,
    );
  }

  get(file: string): Found | undefined {
    if (!this.folder) return undefined;
    try {
      const { found, restsOn } = JSON.parse(readFileSync(this.pathOf(file), 'utf8')) as {
        found: Found;
        restsOn: [string, string][];
      };
      return restsOn.every(([other, hash]) => sha256(this.project.read(other)) === hash) ? found : undefined;
    } catch {
      return undefined;
    }
  }

  /** `all` is what is known of every guarded file. */
  set(file: string, all: Found): void {
    const mutants = all.mutants.filter((mutant) => mutant.file === file);
    const own = new Set(mutants.flatMap(({ reachedBy = [] }) => reachedBy));
    const shared = all.mutants
      .filter(({ reachedBy = [] }) => reachedBy.some((id) => own.has(id)))
      .map((mutant) => mutant.file);
    const stored = { found: { mutants, tests: all.tests }, restsOn: this.hashesOf(unique(shared)) };
    if (this.folder) writeWhole(this.pathOf(file), [JSON.stringify(stored)]);
  }
}

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Config } from '@jest/reporters';

/** The folder of jest-junit's file or of `--outputFile`, if the run writes either. */
export function reportFolder({ reporters = [], outputFile, rootDir }: Config.GlobalConfig): string | undefined {
  const junit = reporters.find(([path]) => /(^|[\\/])jest-junit([\\/]|$)/.test(path));
  if (!junit) return outputFile && dirname(resolve(outputFile));

  const manifest = join(process.cwd(), 'package.json');
  const inManifest = existsSync(manifest)
    ? (JSON.parse(readFileSync(manifest, 'utf8')) as Record<string, object | undefined>)['jest-junit']
    : {};
  const settings: { outputFile?: string; outputDirectory?: string; outputName?: string } = {
    ...junit[1],
    ...inManifest,
  };
  const { JEST_JUNIT_OUTPUT_FILE, JEST_JUNIT_OUTPUT_DIR, JEST_JUNIT_OUTPUT_NAME } = process.env;
  const file =
    JEST_JUNIT_OUTPUT_FILE ??
    settings.outputFile ??
    join(
      JEST_JUNIT_OUTPUT_DIR ?? settings.outputDirectory ?? '.',
      JEST_JUNIT_OUTPUT_NAME ?? settings.outputName ?? 'junit.xml',
    );
  return dirname(resolve(file.replace('<rootDir>', rootDir)));
}

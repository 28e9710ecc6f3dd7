import { statSync } from 'node:fs';
import { excluder, listSources } from './files.ts';
import { FRONT_ENDS, languageOf } from '../languages/index.ts';
import type { Diagnostic } from '../model/atlas.ts';
import type { Language } from '../model/test-case.ts';
import { unique } from '../support/collections.ts';
import { isWithin, projectPath } from '../support/paths.ts';

/** Which files a scan reads, and which of them give rows. */
export interface Selection {
  /** The scanned paths, relative to the project root. */
  paths: string[];
  files: string[];
  isRunnerList: boolean;
  diagnostics: Diagnostic[];
  /** Undefined for a file that is read only for what tests elsewhere use of it. */
  sourceRootOf(file: string): string | undefined;
}

export interface SelectionOptions {
  fileSuffixes?: string[];
  exclude?: string[];
  languages?: Language[];
}

export function selectFromPaths(root: string, absolutePaths: readonly string[], options: SelectionOptions): Selection {
  const isExcluded = excluder(options.exclude ?? []);
  const suffixes = options.fileSuffixes?.map((suffix) => suffix.replace(/^\*+/, ''));
  const sourceRoots = new Map<string, string>();
  const files = new Set<string>();
  const diagnostics: Diagnostic[] = [];

  for (const path of absolutePaths) {
    const listing = listSources(root, path);
    const sourceRoot = projectPath(root, path);
    const isNamed = statSync(path).isFile();
    diagnostics.push(...listing.diagnostics.filter(({ file }) => !isExcluded(file)));
    for (const file of listing.files) {
      const language = languageOf(file);
      if (!language || isExcluded(file) || options.languages?.includes(language) === false) continue;
      const isCandidate = FRONT_ENDS[language].isCandidate(file);
      const givesRows = isNamed || (suffixes?.some((suffix) => file.endsWith(suffix)) ?? isCandidate);
      // Files that a suffix leaves out still declare base classes and annotations.
      if (givesRows || (isCandidate && language !== 'javascript')) files.add(file);
      if (givesRows && !sourceRoots.has(file)) sourceRoots.set(file, sourceRoot);
    }
  }
  const paths = unique(absolutePaths.map((path) => projectPath(root, path)));
  return { paths, files: [...files], isRunnerList: false, diagnostics, sourceRootOf: (file) => sourceRoots.get(file) };
}

/** A runner's own list. Shared suites that its files import give rows too. */
export function selectFromRunner(
  root: string,
  runnerRoot: string,
  testFiles: readonly string[],
  options: SelectionOptions,
): Selection {
  const isExcluded = excluder(options.exclude ?? []);
  const sourceRoot = projectPath(root, runnerRoot);
  const files = unique(testFiles.map((file) => projectPath(root, file))).filter((file) => !isExcluded(file));
  return {
    paths: [sourceRoot],
    files,
    isRunnerList: true,
    diagnostics: files
      .filter((file) => !languageOf(file))
      .map((file) => ({
        kind: 'source',
        file,
        message: 'The runner takes this for a test file, but it is not JavaScript or TypeScript.',
      })),
    sourceRootOf: (file) => (isExcluded(file) ? undefined : isWithin(sourceRoot, file) ? sourceRoot : '.'),
  };
}

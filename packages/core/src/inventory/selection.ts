import { statSync } from 'node:fs';
import { join } from 'node:path';
import { suffixesFor } from '../config/java-tool.ts';
import { languageOf, LANGUAGES } from '../languages/index.ts';
import type { Diagnostic } from '../model/atlas.ts';
import type { Language } from '../model/languages.ts';
import { memoize, once, unique } from '../support/collections.ts';
import { excluder } from '../support/globs.ts';
import { gitWorkTree, isWithin, projectPath, realPath } from '../support/paths.ts';
import { listAround, type Listing, listSources } from './files.ts';
import { enterStage } from '../support/stages.ts';

/** Which files a scan reads, and which of them give rows. */
export interface Selection {
  /** The scanned paths, relative to the project root. */
  paths: string[];
  files: string[];
  isRunnerList: boolean;
  /** The language whose platform alone is scanned. */
  language?: Language;
  /** Whether an `exclude` option names the file. */
  isExcluded(file: string): boolean;
  /** What lies in the paths and gives no rows. */
  unseen: { excluded: string[]; foreign: string[]; nested: string[]; linked: string[] };
  diagnostics: Diagnostic[];
  /** The source files of the project around the paths. Listing them takes time. */
  around: () => readonly string[];
  /** Tests outside the paths give rows where a class inside inherits them. */
  takesInherited?: boolean;
  /** Undefined for a file that is read only for what tests elsewhere use of it. */
  sourceRootOf(file: string): string | undefined;
}

export interface SelectionOptions {
  fileSuffixes?: string[];
  exclude?: string[];
  /** Only this language, and those that link with it. */
  language?: Language;
  /** The paths are those of one module of a build. */
  isModule?: boolean;
  /** Files that a runner took for tests, whatever their names. */
  ran?: ReadonlySet<string>;
}

export function selectFromPaths(root: string, absolutePaths: readonly string[], options: SelectionOptions): Selection {
  enterStage('listing files');
  const isExcluded = excluder(options.exclude ?? []);
  const suffixesOf = memoize((language: Language) => suffixesFor(options.fileSuffixes, language));
  const isOtherPlatform = (language: Language): boolean =>
    !!options.language && LANGUAGES[language].platform !== LANGUAGES[options.language].platform;
  const sourceRoots = new Map<string, string>();
  const files = new Set<string>();
  const diagnostics: Diagnostic[] = [];
  const listings: Listing[] = [];

  for (const path of absolutePaths) {
    const listing = listSources(root, path);
    listings.push(listing);
    const sourceRoot = projectPath(root, path);
    const isNamed = statSync(path).isFile();
    diagnostics.push(...listing.diagnostics.filter(({ file }) => !isExcluded(file)));
    for (const file of listing.files) {
      const language = languageOf(file);
      if (!language || isExcluded(file) || isOtherPlatform(language)) continue;
      const support = LANGUAGES[language];
      const isCandidate = support.isCandidate(file);
      const givesRows =
        isNamed ||
        options.ran?.has(file) === true ||
        (suffixesOf(language)?.some((suffix) => file.endsWith(suffix)) ?? isCandidate);
      // Files that a suffix leaves out still declare base classes and annotations.
      if (givesRows || (isCandidate && support.platform.readsAllFiles)) files.add(file);
      if (givesRows && !sourceRoots.has(file)) sourceRoots.set(file, sourceRoot);
    }
  }
  const paths = unique(absolutePaths.map((path) => projectPath(root, path)));
  const all = (list: 'files' | 'foreign' | 'nested' | 'linked'): string[] =>
    unique(listings.flatMap((listing) => listing[list]));
  return {
    paths,
    files: [...files],
    isRunnerList: false,
    language: options.language,
    takesInherited: options.isModule,
    around: once(() => {
      if (paths.includes('.')) return [...all('files'), ...all('foreign')];
      // Without a repository or a build, the root is only where the user stands, and may hold anything.
      const isProject = options.isModule === true || gitWorkTree(root) === root;
      return listAround(
        root,
        isProject ? ['.'] : paths.map((path) => path.replace(/(^|\/)((src|tests?)(\/.*)?|[^/]+\.\w+)$/, '') || '.'),
      );
    }),
    isExcluded,
    unseen: {
      excluded: all('files').filter((file) => isExcluded(file)),
      foreign: all('foreign'),
      nested: all('nested'),
      // What a link within the paths leads to is read where it lies.
      linked: all('linked').filter(
        (link) => !paths.some((path) => isWithin(path, projectPath(root, realPath(join(root, link))))),
      ),
    },
    diagnostics,
    sourceRootOf: (file) => sourceRoots.get(file),
  };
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
  const listed = unique(testFiles.map((file) => projectPath(root, file)));
  const files = listed.filter((file) => !isExcluded(file));
  return {
    paths: [sourceRoot],
    files,
    isRunnerList: true,
    around: once(() => listAround(root, ['.'])),
    isExcluded,
    unseen: {
      excluded: listed.filter((file) => isExcluded(file)),
      foreign: files.filter((file) => !languageOf(file)),
      nested: [],
      linked: [],
    },
    diagnostics: [],
    sourceRootOf: (file) => (isExcluded(file) ? undefined : isWithin(sourceRoot, file) ? sourceRoot : '.'),
  };
}

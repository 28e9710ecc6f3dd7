import { checkLinker } from '../checks/across-files.ts';
import { languageOf, LANGUAGES, type LinkContext, type Linker, type Platform } from '../languages/index.ts';
import type { Diagnostic } from '../model/atlas.ts';
import { type DiscoveredTest, emptyFacts, type FileFacts } from '../model/facts.ts';
import type { Finder } from '../model/reference.ts';
import { groupBy, once, releaseScanMemos } from '../support/collections.ts';
import { ProjectFiles } from '../support/project-files.ts';
import type { Log } from '../support/terminal.ts';
import { compareText } from '../support/text.ts';
import { FactsCache } from './facts-cache.ts';
import { load, type Loader } from './facts-loader.ts';
import { listAround } from './files.ts';
import type { AnalysisSettings } from './parse-file.ts';
import type { AnalysisPool } from './pool.ts';
import type { Selection } from './selection.ts';
import { enterStage } from '../support/stages.ts';

export interface InventoryRequest {
  root: string;
  selection: Selection;
  settings: AnalysisSettings;
  pool: AnalysisPool;
  cacheFolder?: string;
  log: Log;
}

export interface Inventory {
  /** By file, then by position. */
  tests: DiscoveredTest[];
  /** One for each platform, made when first asked for. */
  finders: (() => Finder)[];
  /** The project's source files that could give no rows. */
  unread: () => readonly string[];
  /** The files that were read whole and could have given rows. */
  wholeFiles: string[];
  /** Files with tests that their runner is set to pass by. It is known once the results are. */
  uncollected: string[];
  diagnostics: Diagnostic[];
}

/** The first two stages, discovery and checks: each file by itself, then what spans files. */
export async function takeInventory(request: InventoryRequest): Promise<Inventory> {
  const { root, selection, settings, pool, cacheFolder } = request;
  const { judgesTrees, ...shared } = settings;
  const cache = cacheFolder === undefined ? undefined : new FactsCache(cacheFolder, root, shared);
  const loader: Loader<FileFacts> = {
    root,
    settings,
    cache,
    pool,
    unreadable: (file, language, problem) => ({ ...emptyFacts(file, language), problem }),
    serves: ({ tests: [first] }) => !judgesTrees || !first || !!first.verdict,
  };
  const read = new Set(selection.files);
  const unread = (): string[] => selection.around().filter((file) => !read.has(file));
  const inventory: Inventory = {
    tests: [],
    finders: [],
    unread: once(() => {
      const listed = new Set([...inventory.wholeFiles, ...inventory.tests.map(({ test }) => test.file)]);
      return listAround(root, ['.']).filter((file) => !listed.has(file));
    }),
    wholeFiles: [],
    uncollected: [],
    diagnostics: [...selection.diagnostics],
  };
  const context = { markers: settings.testMarkers, project: new ProjectFiles(root), paths: selection.paths, unread };
  const selected = new Set(selection.files);

  try {
    enterStage('reading tests');
    const loaded = await load(loader, selection.files, false);
    for (const [platform, facts] of groupBy(loaded, ({ language }) => LANGUAGES[language].platform)) {
      const { files, linker } = await loadWanted(loader, platform, { ...context, files: facts });
      const linkChecks = checkLinker(linker.findHelpers);
      inventory.diagnostics.push(...(linker.problems?.() ?? []));
      const tests = files.flatMap((file) => {
        read.add(file.file);
        const sourceRoot = selection.sourceRootOf(file.file);
        const rows = (): DiscoveredTest[] =>
          testsOf(file, { sourceRoot: sourceRoot ?? '.', isImported: !selected.has(file.file) }, linker, linkChecks);
        if (sourceRoot === undefined)
          return selection.takesInherited && !selection.isExcluded(file.file)
            ? rows().filter(({ declared }) => declared.isInherited)
            : [];
        if (file.problem) inventory.diagnostics.push({ kind: 'source', file: file.file, ...file.problem });
        else inventory.wholeFiles.push(file.file);
        return rows();
      });
      inventory.tests = inventory.tests.concat(tests);
      inventory.finders.push(once(() => linker.finder(tests)));
    }
  } finally {
    releaseScanMemos();
  }

  enterStage('writing the cache');
  cache?.saveOrWarn(request.log);
  // The sorts are stable, and each file's tests are in order already.
  inventory.tests.sort((a, b) => compareText(a.test.file, b.test.file));
  inventory.wholeFiles.sort(compareText);
  inventory.diagnostics.sort((a, b) => compareText(a.file, b.file));
  return inventory;
}

/** Loads the files that the loaded ones refer to, until they refer to no more. */
async function loadWanted(
  loader: Loader<FileFacts>,
  platform: Platform,
  context: LinkContext,
): Promise<{ files: FileFacts[]; linker: Linker }> {
  const byPath = new Map(context.files.map((facts) => [facts.file, facts]));
  const asked = new Set<string>();
  const isOfPlatform = (file: string): boolean => {
    const language = languageOf(file);
    return language !== undefined && LANGUAGES[language].platform === platform;
  };
  // Sorted, so that the order in which threads finished changes nothing.
  const inOrder = (some: Iterable<FileFacts>): FileFacts[] => [...some].sort((a, b) => compareText(a.file, b.file));
  let added: FileFacts[] | undefined;
  for (;;) {
    enterStage('linking');
    const files = inOrder(byPath.values());
    const linker = platform.link({ ...context, files });
    const wantedBy = (some: readonly FileFacts[]): string[] =>
      linker.wanted(some).filter((file) => !asked.has(file) && isOfPlatform(file));
    // New files lead to most of the further ones, and are much less to look through.
    let named = added ? wantedBy(added) : [];
    if (named.length === 0) named = wantedBy(files);
    if (named.length === 0) return { files, linker };
    for (const file of named) asked.add(file);
    enterStage('reading tests');
    added = inOrder(await load(loader, named, true)).map((facts) => platform.asWanted(facts));
    for (const facts of added) byPath.set(facts.file, facts);
  }
}

function testsOf(
  file: FileFacts,
  { sourceRoot, isImported }: { sourceRoot: string; isImported: boolean },
  linker: Linker,
  linkChecks: ReturnType<typeof checkLinker>,
): DiscoveredTest[] {
  const tests: DiscoveredTest[] = [];
  for (const facts of file.tests) {
    const declared = linker.declare(file, facts);
    const container = file.containers[facts.container];
    if (!declared || !container) continue;
    const { checks, unresolvedHelpers } = linkChecks(file, facts);
    tests.push({
      facts,
      container,
      isImported,
      declared,
      test: {
        id: facts.id,
        language: file.language,
        file: file.file,
        line: facts.line,
        sourceRoot,
        fqcn: facts.fqcn,
        method: facts.method,
        startLine: facts.startLine,
        startColumn: facts.startColumn,
        endLine: facts.endLine,
        endColumn: facts.endColumn,
        tags: declared.tags,
        displayName: declared.displayName,
        declaredSkip: declared.declaredSkip,
        expectsFailure: declared.expectsFailure,
        rows: facts.rows,
        heirs: declared.heirs,
        contentHash: container.hash,
        testHash: facts.testHash,
        earlierHashes: facts.earlierHashes,
        bodyHash: facts.bodyHash,
        shapeHash: facts.shapeHash,
        checks: [...declared.expectations, ...checks].sort((a, b) => a.line - b.line),
        unresolvedHelpers,
      },
    });
  }
  return tests.sort((a, b) => a.facts.span.start - b.facts.span.start);
}

/** Without the tests that their runner is set to pass by, unless their file has results. */
export function withoutUncollected(inventory: Inventory, hasResult: (at: number) => boolean): Inventory {
  const { tests, wholeFiles } = inventory;
  if (!tests.some(({ declared }) => declared.isUncollected === true || declared.isMisnamed)) return inventory;
  const run = new Set(tests.flatMap(({ test }, at) => (hasResult(at) ? test.file : [])));
  const isKept = ({ declared, test }: DiscoveredTest, at: number): boolean =>
    declared.isMisnamed ? hasResult(at) : !declared.isUncollected || run.has(test.file);
  const uncollected = new Set(tests.flatMap((each, at) => (isKept(each, at) ? [] : each.test.file)));
  return {
    ...inventory,
    tests: tests.filter(isKept),
    wholeFiles: wholeFiles.filter((file) => !uncollected.has(file)),
    uncollected: [...uncollected],
  };
}

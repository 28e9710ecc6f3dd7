import { withHelperChecks } from '../checks/across-files.ts';
import { LANGUAGES } from '../languages/index.ts';
import type { Diagnostic } from '../model/atlas.ts';
import { type Declared, type DiscoveredTest, emptyFacts, type FileFacts } from '../model/facts.ts';
import type { Finder } from '../model/reference.ts';
import type { Check } from '../model/test-case.ts';
import { groupBy, once, releaseScanMemos } from '../support/collections.ts';
import { compareText } from '../support/text.ts';
import { FactsCache } from './facts-cache.ts';
import { load, type Loader } from './facts-loader.ts';
import { listAround } from './files.ts';
import { inOrder, link, type LinkedTest } from './link.ts';
import type { AnalysisSettings } from './parse-file.ts';
import type { AnalysisPool } from './pool.ts';
import type { Selection } from './selection.ts';

export interface InventoryRequest {
  root: string;
  selection: Selection;
  settings: AnalysisSettings;
  pool: AnalysisPool;
  cacheFolder?: string;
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
  /** Still to be saved. That takes memory, so it waits for the end of the other threads. */
  cache: FactsCache | undefined;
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
  const inventory: Omit<Inventory, 'unread'> = {
    tests: [],
    finders: [],
    wholeFiles: [],
    uncollected: [],
    diagnostics: [...selection.diagnostics],
    cache,
  };
  const selected = new Set(selection.files);

  try {
    const loaded = inOrder(await load(loader, selection.files, false));
    for (const [platform, facts] of groupBy(loaded, ({ language }) => LANGUAGES[language].platform)) {
      const linked = await link(loader, platform, facts, selection, unread);
      inventory.diagnostics.push(...linked.problems);
      const tests = linked.files.flatMap((file, at) => {
        read.add(file.file);
        const sourceRoot = selection.sourceRootOf(file.file);
        const place = { sourceRoot: sourceRoot ?? '.', isImported: !selected.has(file.file) };
        const rows = testsOf(file, place, linked.tests[at] ?? [], linked.declared);
        if (sourceRoot === undefined) return rows.filter(({ declared }) => declared.isInherited);
        if (file.problem) inventory.diagnostics.push({ kind: 'source', file: file.file, ...file.problem });
        else inventory.wholeFiles.push(file.file);
        return rows;
      });
      inventory.tests = inventory.tests.concat(tests);
      inventory.finders.push(once(() => linked.linker().finder(tests)));
    }
  } finally {
    releaseScanMemos();
  }

  // The sorts are stable, and each file's tests are in order already.
  inventory.tests.sort((a, b) => compareText(a.test.file, b.test.file));
  inventory.wholeFiles.sort(compareText);
  inventory.diagnostics.sort((a, b) => compareText(a.file, b.file));
  const listed = new Set([...inventory.wholeFiles, ...inventory.tests.map(({ test }) => test.file)]);
  return { ...inventory, unread: filesBeside(root, listed) };
}

const filesBeside = (root: string, listed: ReadonlySet<string>): (() => string[]) =>
  once(() => listAround(root, ['.']).filter((file) => !listed.has(file)));

function testsOf(
  file: FileFacts,
  { sourceRoot, isImported }: { sourceRoot: string; isImported: boolean },
  linked: readonly LinkedTest[],
  declarations: readonly Declared[],
): DiscoveredTest[] {
  const tests: DiscoveredTest[] = [];
  for (const [at, facts] of file.tests.entries()) {
    const [index = -1, ...called] = linked[at] ?? [];
    const declared = declarations[index];
    const container = file.containers[facts.container];
    if (!declared || !container) continue;
    const { checks, unresolvedHelpers } = withHelperChecks(facts, called);
    const expected = declared.expectations.map(({ library, expects }): Check => ({
      kind: 'outcome',
      library,
      line: facts.startLine,
      shows: 'outcome',
      expects,
    }));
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
        checks: [...expected, ...checks].sort((a, b) => a.line - b.line),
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

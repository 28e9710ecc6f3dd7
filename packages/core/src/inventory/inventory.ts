import { join } from 'node:path';
import { checkLinker } from '../checks/across-files.ts';
import type { LinkContext, Linker } from '../languages/language.ts';
import { moduleResolver } from '../languages/javascript/resolve-module.ts';
import { FRONT_ENDS } from '../languages/index.ts';
import type { Diagnostic } from '../model/atlas.ts';
import type { DiscoveredTest, FileFacts } from '../model/facts.ts';
import type { Language } from '../model/test-case.ts';
import { ANALYSER, VERSION } from '../support/build-info.ts';
import { groupBy } from '../support/collections.ts';
import { describeError } from '../support/errors.ts';
import type { Log } from '../support/terminal.ts';
import { compareText } from '../support/text.ts';
import { FactsCache } from './facts-cache.ts';
import { type Loader, loadFacts } from './facts-loader.ts';
import type { AnalysisSettings } from './parse-file.ts';
import { AnalysisPool } from './pool.ts';
import type { Selection } from './selection.ts';

export interface InventoryRequest {
  root: string;
  selection: Selection;
  settings: AnalysisSettings;
  cacheFolder?: string;
  workers?: number;
  log: Log;
}

export interface Inventory {
  /** By file, then by position. */
  tests: DiscoveredTest[];
  /** Every file that was read. */
  files: FileFacts[];
  /** The paths of those that were read whole and could have given rows. */
  wholeFiles: string[];
  diagnostics: Diagnostic[];
}

/** The first two stages, discovery and checks: each file by itself, then what spans files. */
export async function takeInventory(request: InventoryRequest): Promise<Inventory> {
  const { root, selection, settings, cacheFolder } = request;
  const scanKey = JSON.stringify([VERSION, ANALYSER, settings, root, selection.paths, selection.isRunnerList]);
  const cache = cacheFolder === undefined ? undefined : new FactsCache(join(cacheFolder, 'files'), scanKey);
  const loader: Loader = { root, settings, cache, pool: new AnalysisPool(request.workers) };
  const inventory: Inventory = { tests: [], files: [], wholeFiles: [], diagnostics: [...selection.diagnostics] };
  const resolveModule = moduleResolver(root);
  const selected = new Set(selection.files);

  try {
    const loaded = await loadFacts(loader, selection.files, false);
    for (const [language, facts] of groupBy(loaded, (each) => each.language)) {
      const { files, linker } = await loadWanted(loader, language, {
        files: facts,
        markers: settings.testMarkers,
        resolveModule,
      });
      const linkChecks = checkLinker(language, files, resolveModule);
      for (const file of files) {
        inventory.files.push(file);
        const sourceRoot = selection.sourceRootOf(file.file);
        if (sourceRoot === undefined) continue;
        if (file.problem) inventory.diagnostics.push({ kind: 'source', file: file.file, ...file.problem });
        else inventory.wholeFiles.push(file.file);
        const place = { sourceRoot, isImported: !selected.has(file.file) };
        for (const test of testsOf(file, place, linker, linkChecks)) inventory.tests.push(test);
      }
    }
  } finally {
    await loader.pool.close();
  }

  try {
    cache?.save();
  } catch (error) {
    request.log.warn(
      `The cache in ${cacheFolder ?? ''} could not be written: ${describeError(error).replace(/\.$/, '')}. The next run will be slower.`,
    );
  }
  // The sorts are stable, and each file's tests are in order already.
  inventory.tests.sort((a, b) => compareText(a.test.file, b.test.file));
  inventory.wholeFiles.sort(compareText);
  inventory.diagnostics.sort((a, b) => compareText(a.file, b.file));
  return inventory;
}

/** Loads the files that the loaded ones refer to, until they refer to no more. */
async function loadWanted(
  loader: Loader,
  language: Language,
  context: LinkContext,
): Promise<{ files: FileFacts[]; linker: Linker }> {
  const byPath = new Map(context.files.map((facts) => [facts.file, facts]));
  for (;;) {
    // Sorted, so that the order in which threads finished changes nothing.
    const files = [...byPath.values()].sort((a, b) => compareText(a.file, b.file));
    const linker = FRONT_ENDS[language].link({ ...context, files });
    const wanted = await loadFacts(loader, linker.wanted(), true);
    if (wanted.length === 0) return { files, linker };
    for (const facts of wanted) {
      // Production code may declare a test's annotation or constant, but none of its checks.
      const isProduction = language !== 'javascript' && facts.tests.length === 0 && !/test/i.test(facts.file);
      byPath.set(facts.file, isProduction ? { ...facts, helpers: [], problem: undefined } : facts);
    }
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
      aliases: declared.aliases,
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
        contentHash: container.hash,
        testHash: facts.testHash,
        bodyHash: facts.bodyHash,
        checks: [...declared.expectations, ...checks].sort((a, b) => a.line - b.line),
        unresolvedHelpers,
      },
    });
  }
  return tests.sort((a, b) => a.facts.span.start - b.facts.span.start);
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../config/project.ts';
import type { Options } from '../config/schema.ts';
import type { Classification, Origin } from '../model/classification.ts';
import type { DiscoveredTest } from '../model/facts.ts';
import type { Log } from '../support/terminal.ts';
import type { Classifier, ManualFolders } from './classifier.ts';
import { loadTaxonomy } from './taxonomy.ts';

const MANUAL_ANSWERS = '.methodatlas-answers.jsonl';

/** The answers that `-manual-consume` stored at the project root, which reports use unasked. */
export function manualAnswersOf({ root }: Project): string | undefined {
  return [join(root, MANUAL_ANSWERS)].find((path) => existsSync(path));
}

/** One step of asking a model by hand. Preparing gives no verdicts, and tells `prepared` each file that it wrote. */
export function manualClassifier(
  project: Project,
  folders: ManualFolders,
  log: Log,
  prepared?: (path: string) => void,
): Classifier {
  const {
    root,
    options: { ai = {} },
  } = project;
  const taxonomy = loadTaxonomy(ai.taxonomyFile, ai.taxonomyMode);
  return {
    taxonomy,
    readsTrees: false,
    byName: () => Promise.resolve({ kind: 'unclassified' }),
    async classify(tests) {
      const { consume, prepare } = await import('./llm/manual.ts');
      const request = { root, tests, ai, taxonomy, cacheFolder: undefined, log };
      if (!prepared) return consume(request, folders, ai.cacheOut ?? ai.cache ?? join(root, MANUAL_ANSWERS));
      for (const path of prepare(request, folders)) prepared(path);
      return { classifications: [] };
    },
  };
}

function originOf(
  { ai = {}, failOn = [], baseline, emitControls, securityOnly }: Options,
  isReport: boolean,
): Origin | undefined {
  const isConfigured = [ai.provider, ai.model, ai.cache, ai.cacheOnly].some(Boolean);
  if (ai.enabled ?? (isReport && isConfigured)) return ai.provider === 'builtin' ? 'builtin' : 'llm';
  // Without verdicts a gate would pass everything.
  return isReport || !!emitControls || !!securityOnly || failOn.length > 0 || baseline !== undefined
    ? 'builtin'
    : undefined;
}

/** An answer that was stored without sections gets the built-in classifier's. */
function withSections(tests: readonly DiscoveredTest[], classifications: Classification[]): Classification[] {
  return classifications.map((each, at) =>
    each.kind === 'unclassified' || each.sections?.length
      ? each
      : { ...each, sections: tests[at]?.facts.verdict?.sections },
  );
}

export function chooseClassifier(project: Project, isReport: boolean, log: Log): Classifier {
  const { root, options, cacheFolder } = project;
  const { ai = {} } = options;
  const origin = originOf(options, isReport);
  const manualAnswers = origin && ai.provider !== 'builtin' ? manualAnswersOf(project) : undefined;
  if (origin === 'builtin' && ai.taxonomyFile && !manualAnswers)
    log.warn('The built-in classifier has its own taxonomy. Only a model uses yours.');
  if (!origin && (ai.provider !== undefined || /sarif|github/.test(options.outputMode ?? '')) && !options.overrideFile)
    log.warn('Nothing is classified without -ai. Add "-ai -ai-provider builtin", which needs no model.');

  // A model's answers are kept by the source that it read, so a bare name is always judged offline.
  const byName: Classifier['byName'] = async (test) =>
    origin ? (await import('./builtin/classify.ts')).classifyByName(test) : { kind: 'unclassified' };

  if (origin === 'llm') {
    const taxonomy = loadTaxonomy(ai.taxonomyFile, ai.taxonomyMode);
    // For the sections, where an answer has none.
    const readsTrees = isReport || !!options.emitControls;
    return {
      origin,
      taxonomy,
      readsTrees,
      byName,
      async classify(tests, signal) {
        const { classifyWithLlm } = await import('./llm/classify.ts');
        const answered = await classifyWithLlm({ root, tests, ai, taxonomy, cacheFolder, manualAnswers, signal, log });
        const { classifications } = answered;
        return { ...answered, classifications: readsTrees ? withSections(tests, classifications) : classifications };
      },
    };
  }
  const taxonomy = manualAnswers ? loadTaxonomy(ai.taxonomyFile, ai.taxonomyMode) : loadTaxonomy(undefined);
  return {
    origin,
    taxonomy,
    readsTrees: origin === 'builtin',
    byName,
    async classify(tests) {
      const request = { root, tests, ai, taxonomy, cacheFolder, log };
      const manual = manualAnswers ? (await import('./llm/manual.ts')).storedVerdicts(request, manualAnswers) : [];
      return {
        classifications: withSections(
          tests,
          tests.map(({ facts }, at) => manual[at] ?? (origin && facts.verdict) ?? { kind: 'unclassified' }),
        ),
      };
    },
  };
}

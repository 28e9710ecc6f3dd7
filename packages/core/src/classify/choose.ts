import { loadTaxonomy, type Taxonomy } from './taxonomy.ts';
import type { Project } from '../config/project.ts';
import type { Options } from '../config/schema.ts';
import type { Classification } from '../model/classification.ts';
import type { DiscoveredTest } from '../model/facts.ts';
import type { Log } from '../support/terminal.ts';

export interface Classifier {
  taxonomy: Taxonomy;
  classify(
    tests: readonly DiscoveredTest[],
    signal: AbortSignal,
  ): Promise<{ classifications: Classification[]; startFailure?: string }>;
}

function kindOf({ ai = {}, failOn = [], baseline }: Options, isReport: boolean): 'none' | 'builtin' | 'model' {
  const isConfigured = [ai.provider, ai.model, ai.cache, ai.cacheOnly].some(Boolean);
  if (ai.enabled ?? (isReport && isConfigured)) return ai.provider === 'builtin' ? 'builtin' : 'model';
  // Without verdicts a gate would pass everything.
  return isReport || failOn.length > 0 || baseline !== undefined ? 'builtin' : 'none';
}

export function chooseClassifier({ root, options, cacheFolder }: Project, isReport: boolean, log: Log): Classifier {
  const { ai = {} } = options;
  const kind = kindOf(options, isReport);
  if (kind === 'builtin' && ai.taxonomyFile)
    log.warn('The built-in classifier has its own taxonomy. Only a model uses yours.');
  if (
    kind === 'none' &&
    (options.securityOnly === true || ai.provider !== undefined || /sarif|github/.test(options.outputMode ?? '')) &&
    !options.overrideFile
  )
    log.warn('Nothing is classified without -ai. Add "-ai -ai-provider builtin", which needs no model.');

  const taxonomy = kind === 'model' ? loadTaxonomy(ai.taxonomyFile, ai.taxonomyMode) : loadTaxonomy(undefined);
  return {
    taxonomy,
    async classify(tests, signal) {
      if (kind === 'model')
        return (await import('./llm/classify.ts')).classifyWithModel({
          root,
          tests,
          ai,
          taxonomy,
          cacheFolder,
          signal,
          log,
        });
      return {
        classifications: tests.map(({ facts }) => (kind === 'builtin' ? facts.offline : { kind: 'unclassified' })),
      };
    },
  };
}

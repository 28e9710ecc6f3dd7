import { loadTaxonomy } from './taxonomy.ts';
import type { Project } from '../config/project.ts';
import type { Options } from '../config/schema.ts';
import type { Origin } from '../model/classification.ts';
import type { Log } from '../support/terminal.ts';
import type { Classifier } from './classifier.ts';

function originOf({ ai = {}, failOn = [], baseline }: Options, isReport: boolean): Origin | undefined {
  const isConfigured = [ai.provider, ai.model, ai.cache, ai.cacheOnly].some(Boolean);
  if (ai.enabled ?? (isReport && isConfigured)) return ai.provider === 'builtin' ? 'builtin' : 'llm';
  // Without verdicts a gate would pass everything.
  return isReport || failOn.length > 0 || baseline !== undefined ? 'builtin' : undefined;
}

export function chooseClassifier({ root, options, cacheFolder }: Project, isReport: boolean, log: Log): Classifier {
  const { ai = {} } = options;
  const origin = originOf(options, isReport);
  if (origin === 'builtin' && ai.taxonomyFile)
    log.warn('The built-in classifier has its own taxonomy. Only a model uses yours.');
  if (
    !origin &&
    (options.securityOnly === true || ai.provider !== undefined || /sarif|github/.test(options.outputMode ?? '')) &&
    !options.overrideFile
  )
    log.warn('Nothing is classified without -ai. Add "-ai -ai-provider builtin", which needs no model.');

  // A model's answers are kept by the source that it read, so a bare name is always judged offline.
  const byName: Classifier['byName'] = async (test) =>
    origin ? (await import('./builtin/classify.ts')).classifyByName(test) : { kind: 'unclassified' };

  if (origin === 'llm') {
    const taxonomy = loadTaxonomy(ai.taxonomyFile, ai.taxonomyMode);
    return {
      origin,
      taxonomy,
      readsTrees: false,
      byName,
      async classify(tests, signal) {
        const { classifyWithLlm } = await import('./llm/classify.ts');
        return classifyWithLlm({ root, tests, ai, taxonomy, cacheFolder, signal, log });
      },
    };
  }
  return {
    origin,
    taxonomy: loadTaxonomy(undefined),
    readsTrees: origin === 'builtin',
    byName,
    classify: (tests) =>
      Promise.resolve({ classifications: tests.map(({ facts }) => facts.verdict ?? { kind: 'unclassified' }) }),
  };
}

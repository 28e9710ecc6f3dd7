import { existsSync } from 'node:fs';
import pLimit from 'p-limit';
import type { AiOptions } from '../../config/schema.ts';
import type { Classification } from '../../model/classification.ts';
import type { DiscoveredTest } from '../../model/facts.ts';
import type { Language } from '../../model/languages.ts';
import { memoize } from '../../support/collections.ts';
import { describeError, UsageError } from '../../support/errors.ts';
import type { Log } from '../../support/terminal.ts';
import { plural } from '../../support/text.ts';
import type { Classified } from '../classifier.ts';
import type { Taxonomy } from '../taxonomy.ts';
import { AnswerCache } from './answer-cache.ts';
import { readAnswer } from './answer.ts';
import { classesOf, inBatches, type Question } from './classes.ts';
import { answerSchema, instructions, question } from './prompt.ts';
import { connect, endpointsFor } from './providers/connect.ts';
import { Session } from './providers/session.ts';
import { MANUAL, nameOfAnswerer, StoredAnswers } from './stored-answers.ts';

export interface LlmRequest {
  root: string;
  tests: readonly DiscoveredTest[];
  ai: AiOptions;
  taxonomy: Taxonomy;
  cacheFolder: string | undefined;
  /** The file that `-manual-consume` wrote, if there is one. */
  manualAnswers?: string;
  /** Aborts when the time budget is spent. */
  signal: AbortSignal;
  log: Log;
}

export async function classifyWithLlm(request: LlmRequest): Promise<Classified> {
  const { root, tests, ai, taxonomy, log } = request;
  const cache = new AnswerCache(request.cacheFolder, log);
  // The first run of a refresh has nothing to read yet.
  if (request.manualAnswers) cache.load(request.manualAnswers);
  if (ai.cache && (ai.cache !== ai.cacheOut || existsSync(ai.cache))) cache.load(ai.cache);

  const promptOf = memoize((language: Language) => instructions(language, taxonomy));
  const stored = new StoredAnswers(cache, taxonomy);

  const verdicts = new Map<DiscoveredTest, Classification>();
  const giveUp = (questions: Question[], reason: string): void => {
    for (const { discovered } of questions)
      verdicts.set(discovered, { kind: 'unclassified', reason: reason.replace(/\.?$/, '.') });
  };

  // `auto` may mean several providers. Finding out which takes a request, which a full cache spares.
  const endpoints = endpointsFor(ai);
  const mostCharacters = ai.maxClassChars ?? 40_000;
  const batches = classesOf(root, tests).flatMap((testClass) => {
    const open = testClass.questions.filter((each) => {
      const verdict = stored.get([...endpoints, MANUAL], each);
      if (verdict) verdicts.set(each.discovered, verdict);
      return !verdict;
    });
    const { source } = testClass;
    if (ai.cacheOnly) giveUp(open, 'no answer is stored for it, and -ai-cache-only allows no request');
    else if (source === undefined) giveUp(open, 'its file changed during the scan');
    else if (source.length > mostCharacters)
      giveUp(open, `its class has ${source.length} characters, and -ai-max-class-chars is ${mostCharacters}`);
    else return inBatches(testClass, open);
    return [];
  });

  const hits = [...verdicts.values()].filter(({ kind }) => kind !== 'unclassified').length;

  let session: Session | undefined;
  let startFailure: string | undefined;
  try {
    if (batches.length > 0)
      session = new Session(await connect(endpoints, ai.provider ?? 'auto'), ai, request.signal, log);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    startFailure = error.message;
    for (const { questions } of batches) giveUp(questions, error.message);
  }

  if (session) {
    const asking = session;
    const { endpoint } = asking;
    let done = 0;
    await pLimit(ai.concurrency ?? endpoint.concurrency).map(
      batches,
      async ({ fqcn, language, source = '', questions }) => {
        try {
          const labels = questions.map(({ label }) => label);
          const reply = await asking.ask({
            system: promptOf(language),
            user: question(fqcn, source, questions),
            schema: answerSchema(taxonomy, endpoint.wire === 'ollama' ? labels : undefined),
            tests: questions.length,
          });
          const answers = readAnswer(reply, labels, taxonomy, nameOfAnswerer(endpoint));
          questions.forEach((each, index) => {
            const verdict = answers[index];
            if (!verdict) return;
            verdicts.set(each.discovered, verdict);
            stored.set(endpoint, each, verdict);
          });
        } catch (error) {
          giveUp(questions, describeError(error));
        }
        log.progress(`MethodAtlas: asking ${endpoint.name}, ${++done} of ${batches.length} done`);
      },
    );
    startFailure = await asking.close();
  }

  const usage = session?.usage ?? { requests: 0, inputTokens: 0, outputTokens: 0 };
  log.info(
    `MethodAtlas model: ${plural(usage.requests, 'request')}, ${plural(hits, 'cache hit')}, ${usage.inputTokens} input and ${usage.outputTokens} output tokens`,
  );
  if (ai.cacheOnly && hits === 0 && cache.classifiers.length > 0)
    log.warn(
      `No stored answer fits. The answer cache is from ${cache.classifiers.join(', ')}; provider, model and taxonomy must be the same.`,
    );
  if (ai.cacheOut && !startFailure) stored.export(ai.cacheOut, root, tests);
  return {
    classifications: tests.map(
      (test) => verdicts.get(test) ?? { kind: 'unclassified', reason: 'the model was not asked.' },
    ),
    startFailure,
  };
}

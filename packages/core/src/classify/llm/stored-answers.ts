/** Finds and keeps answers by what was asked, and of whom. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Verdict } from '../../model/classification.ts';
import type { DiscoveredTest } from '../../model/facts.ts';
import type { Language } from '../../model/languages.ts';
import { memoize } from '../../support/collections.ts';
import { sha256 } from '../../support/text.ts';
import type { Taxonomy } from '../taxonomy.ts';
import type { AnswerCache } from './answer-cache.ts';
import type { Question } from './classes.ts';
import { question, verdictInstructions, verdictSchema } from './prompt.ts';

export interface Answerer {
  name: string;
  model: string;
}

/** Whatever model somebody carried the prompts to. */
export const MANUAL: Answerer = { name: 'manual', model: 'unnamed' };

export const nameOfAnswerer = ({ name, model }: Answerer): string => `${name}:${model}`;

export class StoredAnswers {
  constructor(
    private readonly cache: AnswerCache,
    private readonly taxonomy: Taxonomy,
  ) {}

  private readonly promptHashOf = memoize((language: Language) =>
    sha256(
      verdictInstructions(language, this.taxonomy) +
        JSON.stringify(verdictSchema(this.taxonomy)) +
        question('', '', []),
    ),
  );

  keysOf({ name, model }: Answerer, { contentKeys, discovered }: Question): string[] {
    return contentKeys.map((key) => sha256([name, model, this.promptHashOf(discovered.test.language), key].join('\n')));
  }

  get(answerers: readonly Answerer[], asked: Question): Verdict | undefined {
    for (const answerer of answerers) {
      const verdict = this.cache.get(this.keysOf(answerer, asked), asked.discovered.test);
      if (verdict) return verdict;
    }
    return undefined;
  }

  set(answerer: Answerer, asked: Question, verdict: Verdict): void {
    this.cache.set(this.keysOf(answerer, asked)[0] ?? '', asked.discovered.test, verdict);
  }

  /** The file keeps its answers for tests outside the scan, and with `isManual` all those of providers. */
  export(path: string, root: string, tests: readonly DiscoveredTest[], isManual = false): void {
    const scanned = new Set(tests.map(({ test }) => test.file));
    this.cache.export(
      path,
      (file, by) => (isManual && by !== nameOfAnswerer(MANUAL)) || (!scanned.has(file) && existsSync(join(root, file))),
    );
  }
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LANGUAGES } from '../../languages/index.ts';
import type { DiscoveredTest } from '../../model/facts.ts';
import type { Language } from '../../model/languages.ts';
import { groupBy, slicesOf } from '../../support/collections.ts';
import { LineIndex } from '../../support/lines.ts';
import { decode, sha256 } from '../../support/text.ts';
import type { Span } from '../../syntax/expression.ts';
import type { Listed } from './prompt.ts';

export interface Question extends Listed {
  discovered: DiscoveredTest;
  /**
   * Of the test and of the rest of its class without the other tests. The first is without its tags, and
   * is the one to store under. The others find what a release stored before tags were added.
   */
  contentKeys: string[];
}

/** What a model is shown at once: a class, or for JS a file. */
export interface TestClass {
  fqcn: string;
  language: Language;
  /** Undefined if the file changed during the scan. */
  source?: string;
  questions: Question[];
}

export function classesOf(root: string, tests: readonly DiscoveredTest[]): TestClass[] {
  return [...groupBy(tests, ({ test }) => test.file)].flatMap(([file, inFile]) => {
    let text = '';
    try {
      text = decode(readFileSync(join(root, file)));
    } catch {
      // The hashes below no longer match.
    }
    return [...groupBy(inFile, ({ container }) => container)].flatMap(([container, members]): TestClass[] => {
      const first = members[0]?.test;
      if (!first) return [];
      const source = text.slice(container.start, container.end);
      const context = sha256(withoutTests(text, container, inFile, LANGUAGES[first.language].tagImport));
      const lines = new LineIndex(source);
      const namesakes = groupBy(members, ({ test }) => test.method.trim());
      const questions = members.map((discovered): Question => {
        const { method, testHash, earlierHashes = [] } = discovered.test;
        const same = namesakes.get(method.trim()) ?? [];
        return {
          discovered,
          label: same.length > 1 ? `${method} #${same.indexOf(discovered) + 1}` : method,
          line: lines.line(discovered.facts.span.start - container.start),
          contentKeys: [testHash, ...earlierHashes].reverse().map((hash) => `${method}\n${hash}\n${context}`),
        };
      });
      return [
        {
          fqcn: first.fqcn,
          language: first.language,
          source: sha256(source) === first.contentHash ? source : undefined,
          questions,
        },
      ];
    });
  });
}

/** Without the layout and comment lines between tests too, so that adding one leaves the others' keys alone. */
function withoutTests(text: string, container: Span, tests: readonly DiscoveredTest[], tagImport?: RegExp): string {
  let rest = '';
  let from = container.start;
  for (const { start, end } of tests.map(({ facts }) => facts.span)) {
    if (start < from || end > container.end) continue;
    const lines = text
      .slice(from, start)
      .split('\n')
      .filter((line) => !tagImport?.test(line));
    rest += lines.slice(0, lines.findLastIndex((line) => !/^[\s;]*(?:$|\/[/*]|\*|# )/.test(line)) + 1).join('\n');
    from = end;
  }
  return (rest + text.slice(from, container.end)).replace(/[\s;]+/g, '');
}

/** Longer answers get cut off, and one slip would void them whole. */
const TESTS_A_REQUEST = 25;

export function inBatches(testClass: TestClass, questions: Question[]): TestClass[] {
  return Array.from(slicesOf(questions, TESTS_A_REQUEST), (some) => ({ ...testClass, questions: some }));
}

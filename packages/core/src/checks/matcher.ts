import type { Language } from '../model/test-case.ts';
import { memoize } from '../support/collections.ts';
import { CSHARP_LIBRARIES } from '../languages/csharp/libraries.ts';
import { JAVA_LIBRARIES } from '../languages/java/libraries.ts';
import { JAVASCRIPT_LIBRARIES } from '../languages/javascript/libraries.ts';
import type { Library } from '../model/library.ts';

const LIBRARIES: Record<Language, Library[]> = {
  java: JAVA_LIBRARIES,
  csharp: CSHARP_LIBRARIES,
  javascript: JAVASCRIPT_LIBRARIES,
};

/** In the order in which they are tried: the narrower reading of a chain wins. */
const ROLES = ['container', 'unfinished', 'interaction', 'stubbing', 'outcome'] as const;

export interface Match {
  role?: (typeof ROLES)[number];
  library: string;
  /** The link at which the match starts. */
  at: number;
  /** The chain reads what a mock recorded. */
  isRecorded: boolean;
  /** The library in which the chain is a check if it stands as a statement. */
  asStatement?: string;
}

export type Matcher = (signature: string) => Match;

/** Signatures repeat so often that each distinct one meets the patterns once. */
const matcherOf = memoize((key: string): Matcher => {
  const [language, ...positions] = key.split('|') as [Language, ...string[]];
  const libraries = LIBRARIES[language].filter((_, position) => positions.includes(String(position)));
  return memoize((signature: string): Match => {
    const isRecorded = libraries.some(({ recorded }) => recorded?.test(signature));
    for (const role of ROLES)
      for (const library of libraries) {
        const found = library[role]?.exec(signature);
        if (found)
          return { role, library: library.name, at: signature.slice(0, found.index).split('.').length - 1, isRecorded };
      }
    return {
      library: '',
      at: 0,
      isRecorded,
      asStatement: libraries.find(({ statement }) => statement?.test(signature))?.name,
    };
  });
});

export function matcherFor(language: Language, text: string): Matcher {
  const positions = LIBRARIES[language].flatMap(({ onlyWith, notWith }, position) =>
    (onlyWith?.test(text) ?? true) && !notWith?.test(text) ? position : [],
  );
  return matcherOf([language, ...positions].join('|'));
}

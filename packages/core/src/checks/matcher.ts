import type { Arguments, CheckRules, Library, RootedChain } from '../model/library.ts';
import { memoize, memoizeForScan } from '../support/collections.ts';
import { nameTest } from '../support/patterns.ts';
import type { Call, Link } from '../syntax/expression.ts';
import { typeOf } from '../syntax/scope.ts';
import { findLink, type Outline } from './patterns.ts';

/** In the order in which they are tried: the narrower reading of a chain wins. */
const ROLES = ['opaque', 'container', 'unfinished', 'interaction', 'implied', 'stubbing', 'outcome'] as const;
/** Longer chains are builders, and would only make the patterns slow. */
const MOST_LINKS = 40;

/** What the libraries' tables make of a chain. */
export interface Match {
  role?: (typeof ROLES)[number];
  library?: Library;
  /** The link that gives it the role. */
  at: number;
  /** The chain reads what a mock recorded. */
  isRecorded: boolean;
  saysNever: boolean;
  isLazy: boolean;
  isTrivial: boolean;
  isWildcard: boolean;
  isDetached: boolean;
  catches: boolean;
  /** Which variable it has a mock record into. */
  fills?: 'receiver' | 'argument';
  /** The library in which the chain is a check if it stands as a statement. */
  asStatement?: string;
}

/** The lists of patterns that say something of a chain besides its role. */
const TRAITS = [
  'recorded',
  'never',
  'lazy',
  'trivial',
  'wildcard',
  'fillsReceiver',
  'fillsArgument',
  'statement',
  'detaches',
  'catches',
] as const;
type Trait = (typeof TRAITS)[number];

const namesInPatterns = (library: Library): string[] =>
  [...ROLES, ...TRAITS]
    .flatMap((list) => library[list] ?? [])
    .flatMap((pattern) => Object.values(pattern).flat() as string[]);

export type Matcher = (chain: RootedChain) => Match;

function matchOutline(libraries: readonly Library[], outline: Outline): Match {
  const withAny = (list: Trait): Library | undefined =>
    libraries.find((library) => findLink(library[list], outline) >= 0);
  const match: Match = {
    at: 0,
    isRecorded: !!withAny('recorded'),
    saysNever: !!withAny('never'),
    isLazy: !!withAny('lazy'),
    isTrivial: !!withAny('trivial'),
    isWildcard: !!withAny('wildcard'),
    isDetached: !!withAny('detaches'),
    catches: !!withAny('catches'),
    fills: withAny('fillsReceiver') ? 'receiver' : withAny('fillsArgument') && 'argument',
  };
  for (const role of ROLES)
    for (const library of libraries) {
      const at = findLink(library[role], outline);
      if (at >= 0) return { ...match, role, library, at };
    }
  return { ...match, asStatement: withAny('statement')?.name };
}

function argumentsOf({ args }: Call): Arguments {
  const [first] = args;
  return !first ? 'nothing' : first.kind === 'lambda' ? 'function' : args.length > 1 ? 'values' : 'value';
}

const TAKES = [undefined, 'nothing', 'function', 'value', 'values'] as const;
/** Stands for all names that no pattern tells apart. */
const ANY_OTHER = { name: '?', id: 0 };

/** Numbers the names that some pattern asks for. */
const wordReader = memoizeForScan(({ libraries }: CheckRules) => {
  const isMentioned = nameTest(libraries.flatMap(namesInPatterns).filter((name) => name !== '*'));
  let count = 0;
  return memoize((name: string) => (name && isMentioned(name) ? { name, id: ++count } : ANY_OTHER));
});

/** The chains that start alike. They repeat so often that each distinct one meets the patterns once. */
interface Known {
  next: Map<number, Known>;
  match?: Match;
}

const noneKnown = (): Known => ({ next: new Map(), match: undefined });
const knownMatches = memoizeForScan<CheckRules, (applying: string) => Known>(() => memoize(noneKnown));

function after({ next }: Known, step: number): Known {
  let known = next.get(step);
  if (!known) next.set(step, (known = noneKnown()));
  return known;
}

export function matcherFor(rules: CheckRules, text: string): Matcher {
  const isIn = (texts: readonly string[] | undefined): boolean | undefined =>
    texts?.some((each) => text.includes(each));
  const applies = rules.libraries.map(({ onlyWith, notWith }) => (isIn(onlyWith) ?? true) && !isIn(notWith));
  const libraries = rules.libraries.filter((_, at) => applies[at]);
  const all = knownMatches(rules)(applies.join());
  const wordOf = wordReader(rules);

  return ({ links, variable }) => {
    const shown =
      links.length > MOST_LINKS ? [...links.slice(0, MOST_LINKS / 2), ...links.slice(-MOST_LINKS / 2)] : links;
    const written = links[0]?.call ? undefined : typeOf(variable);
    const type = written === undefined ? undefined : wordOf(written);
    const root = variable?.imported && rules.tableName(variable.imported);
    // What a chain starts from has no name, but is not nothing.
    const wordAt = ({ name }: Link, at: number): typeof ANY_OTHER => wordOf((at === 0 && root) || name);
    let known = after(all, type?.id ?? -1);
    shown.forEach((link, at) => {
      known = after(known, wordAt(link, at).id * TAKES.length + TAKES.indexOf(link.call && argumentsOf(link.call)));
    });
    return (known.match ??= matchOutline(libraries, {
      type: type?.name,
      steps: shown.map((link, at) => ({ name: wordAt(link, at).name, takes: link.call && argumentsOf(link.call) })),
    }));
  };
}

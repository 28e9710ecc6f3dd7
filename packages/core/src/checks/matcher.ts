import type { Arguments, CheckRules, Library, RootedChain } from '../model/library.ts';
import { memoize, memoizeForScan } from '../support/collections.ts';
import type { Call } from '../syntax/expression.ts';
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
type Trait =
  | 'recorded'
  | 'never'
  | 'lazy'
  | 'trivial'
  | 'wildcard'
  | 'fillsReceiver'
  | 'fillsArgument'
  | 'statement'
  | 'detaches'
  | 'catches';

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

/** Chains repeat so often that each distinct one meets the patterns once. */
const knownMatches = memoizeForScan<CheckRules, (applying: string) => Map<string, Match>>(() =>
  memoize(() => new Map<string, Match>()),
);

export function matcherFor(rules: CheckRules, text: string): Matcher {
  const isIn = (texts: readonly string[] | undefined): boolean | undefined =>
    texts?.some((each) => text.includes(each));
  const applies = rules.libraries.map(({ onlyWith, notWith }) => (isIn(onlyWith) ?? true) && !isIn(notWith));
  const libraries = rules.libraries.filter((_, at) => applies[at]);
  const known = knownMatches(rules)(applies.join());

  return ({ links, variable }) => {
    const shown =
      links.length > MOST_LINKS ? [...links.slice(0, MOST_LINKS / 2), ...links.slice(-MOST_LINKS / 2)] : links;
    const type = links[0]?.call ? undefined : typeOf(variable);
    const root = variable?.imported && rules.tableName(variable.imported);
    // What a chain starts from has no name, but is not nothing.
    const steps = shown.map(({ name, call }, at) => ({
      name: (at === 0 && root) || name || '?',
      takes: call && argumentsOf(call),
    }));
    let key = type ?? '';
    for (const { name, takes } of steps) key += takes ? `.${name}(${takes}` : `.${name}`;
    let match = known.get(key);
    if (!match) known.set(key, (match = matchOutline(libraries, { type, steps })));
    return match;
  };
}

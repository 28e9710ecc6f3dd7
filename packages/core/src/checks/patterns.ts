/** Reads the patterns of the libraries' tables. */
import { type Arguments, type Names, NOTHING, type Pattern } from '../model/library.ts';
import { memoize } from '../support/collections.ts';
import { nameTest } from '../support/text.ts';

/** All that a pattern can ask of a chain. */
export interface Outline {
  /** Of the variable that it starts from. */
  type?: string;
  steps: { name: string; takes?: Arguments }[];
}

const testOf = memoize(nameTest);

/** The first link that one of the patterns picks, or -1. */
export function findLink(patterns: readonly Pattern[] | undefined, outline: Outline): number {
  return patterns ? outline.steps.findIndex((_, at) => patterns.some((pattern) => picks(pattern, outline, at))) : -1;
}

function picks(pattern: Pattern, { type, steps }: Outline, at: number): boolean {
  const is = (names: Names, index: number): boolean => {
    const step = steps[index];
    return step ? testOf(names)(step.name) : names.includes(NOTHING);
  };
  const { call, read, name, except, takes, on, onType, after, notAfter, next, notNext, before, onlyBefore } = pattern;
  const given = steps[at]?.takes;
  if (given ? read : call) return false;
  const names = call ?? read ?? name;
  if ((names && !is(names, at)) === true || (except && is(except, at))) return false;
  if (takes && !(given && takes.includes(given))) return false;

  const isOnType = !!onType && type !== undefined && testOf(onType)(type);
  if ((on ?? onType) && !isOnType && !(on && is(on, at - 1))) return false;
  if ((next && !is(next, at + 1)) === true || (notNext && is(notNext, at + 1))) return false;

  const isEarlier = (some: Names): boolean => steps.some((_, index) => index < at && is(some, index));
  if ((after && !isEarlier(after)) === true || (notAfter && isEarlier(notAfter))) return false;
  const isLater = (some: Names): boolean => steps.some((_, index) => index > at && is(some, index));
  if ((before && !isLater(before)) === true || (pattern.notBefore && isLater(pattern.notBefore))) return false;
  return !onlyBefore || steps.every((_, index) => index <= at || is(onlyBefore, index));
}

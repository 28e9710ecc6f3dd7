/** Reads the patterns of the libraries' tables. */
import { type Arguments, type Names, NOTHING, type Pattern } from '../model/library.ts';
import { memoize, memoizeForScan } from '../support/collections.ts';
import { nameTest } from '../support/patterns.ts';

/** All that a pattern can ask of a chain. */
export interface Outline {
  /** Of the variable that it starts from. */
  type?: string;
  steps: { name: string; takes?: Arguments }[];
}

const testOf = memoize(nameTest);

const namesOf = ({ call, read, name }: Pattern): Names | undefined => call ?? read ?? name;

/** Most links have a name that no pattern of a list asks for, and one look-up then rules them all out. */
const sieveOf = memoizeForScan((patterns: readonly Pattern[]) => ({
  isAskedFor: nameTest(patterns.flatMap((pattern) => namesOf(pattern) ?? [])),
  nameless: patterns.filter((pattern) => !namesOf(pattern)),
}));

/** The first link that one of the patterns picks, or -1. */
export function findLink(patterns: readonly Pattern[] | undefined, outline: Outline): number {
  if (!patterns) return -1;
  const { isAskedFor, nameless } = sieveOf(patterns);
  return outline.steps.findIndex(({ name }, at) =>
    (isAskedFor(name) ? patterns : nameless).some((pattern) => picks(pattern, outline, at)),
  );
}

function picks(pattern: Pattern, { type, steps }: Outline, at: number): boolean {
  const is = (names: Names, index: number): boolean => {
    const step = steps[index];
    return step ? testOf(names)(step.name) : names.includes(NOTHING);
  };
  const { call, read, except, takes, on, onType, after, notAfter, next, notNext, before, onlyBefore } = pattern;
  const given = steps[at]?.takes;
  if (given ? read : call) return false;
  const names = namesOf(pattern);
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

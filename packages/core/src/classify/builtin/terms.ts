import { memoize, memoizeForScan } from '../../support/collections.ts';

/** A word's stem, a concept such as `#credential`, or a pair. There is one object for each, which spares comparing text. */
export interface Term {
  name: string;
  /** Counts up from 0, to index tables. */
  id: number;
  isConcept: boolean;
  /** The last test that showed it, and in which roles, as bits. */
  lastTest: number;
  lastRoles: number;
}

let count = 0;

const lasting = new Map<string, Term>();

function newTerm(name: string): Term {
  return { name, id: count++, isConcept: name.startsWith('#'), lastTest: 0, lastRoles: 0 };
}

/** For the concepts and the vocabulary, which are made before any test is read. */
export function lastingTerm(name: string): Term {
  const term = lasting.get(name) ?? newTerm(name);
  lasting.set(name, term);
  return term;
}

export const termOf = memoizeForScan((name: string): Term => lasting.get(name) ?? newTerm(name));

/** The term for two others together. `kind` says how they stand to each other. */
export const pairOf = memoizeForScan((kind: string) =>
  memoize((first: Term) => memoize((second: Term) => termOf(`${kind}:${first.name}+${second.name}`))),
);

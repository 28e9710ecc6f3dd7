import { memoize } from '../../support/collections.ts';

/** A word's stem, a concept such as `#credential`, or a pair. There is one object for each, which spares comparing text. */
export interface Term {
  name: string;
  /** Counts up from 0, to index tables. */
  id: number;
  isConcept: boolean;
  /** The last test that showed it, and in which roles, as bits. */
  lastTest: object | undefined;
  lastRoles: number;
}

let count = 0;

export const termOf = memoize((name: string): Term => ({
  name,
  id: count++,
  isConcept: name.startsWith('#'),
  lastTest: undefined,
  lastRoles: 0,
}));

/** The term for two others together. `kind` says how they stand to each other. */
export const pairOf = memoize((kind: string) =>
  memoize((first: Term) => memoize((second: Term) => termOf(`${kind}:${first.name}+${second.name}`))),
);

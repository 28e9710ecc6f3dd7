/** The learned part: a network with one small hidden layer over the signals. Training uses the same arithmetic. */
import { sigmoid } from '../../support/numbers.ts';
import { TAXONOMY_MEANINGS } from '../../vocabulary/tags.ts';
import type { Kin } from './neighbours.ts';
import { type Role, ROLES, type Signal } from './signals.ts';
import type { Term } from './terms.ts';

export const CATEGORIES = [...TAXONOMY_MEANINGS.keys()];
/** The first unit is linear. Of the others, which are rectified, half speak for security and half against. */
export const UNITS = 33;
/** A term's row holds a weight for each unit, then one for each category. */
export const ROW = UNITS + CATEGORIES.length;
/** How much each role's terms count before any is learned. */
const SHARES: Record<Role, number> = {
  name: 3,
  suite: 1.5,
  check: 1.5,
  act: 1,
  setUp: 1,
  text: 0.7,
  hostile: 2.5,
  pair: 1,
  any: 3,
  folder: 1.2,
  edge: 1.5,
  own: 2,
  kin: 1.5,
};
const CONCEPT_BOOST = 1.5;
const NOTHING = Array.from(new Float64Array(ROW));

/** For each role, the row of each term's id. Row 0 is the bias, and stands for an unknown term. */
export type Vocabulary = Int32Array[];

export interface Network {
  vocabulary: Vocabulary;
  /** In multiples of `step`. */
  weights: Float32Array | Int8Array;
  step: number;
}

/** The bias, then a test's known signals: their rows, and how strongly each is present. */
export interface Input {
  rows: number[];
  values: number[];
}

/** Numbers the terms, which are given for each role. */
export function vocabularyOf(termsByRole: Term[][]): Vocabulary {
  let row = 1;
  return termsByRole.map((terms) => {
    const rows = new Int32Array(terms.reduce((most, { id }) => Math.max(most, id), 0) + 1);
    for (const { id } of terms) rows[id] = row++;
    return rows;
  });
}

export function rowOf(vocabulary: Vocabulary, { role, term }: Signal): number {
  const rows = vocabulary[role];
  return rows && term.id < rows.length ? (rows[term.id] ?? 0) : 0;
}

export function inputOf(vocabulary: Vocabulary, signals: readonly Signal[]): Input {
  const counts = ROLES.map(() => 0);
  for (const { role } of signals) counts[role] = (counts[role] ?? 0) + 1;
  // A term counts for less where its role has many.
  const strengths = ROLES.map((role, index) => SHARES[role] / Math.sqrt((counts[index] ?? 0) + 4));
  const input = { rows: [0], values: [1] };
  for (const signal of signals) {
    const row = rowOf(vocabulary, signal);
    if (row === 0) continue;
    input.rows.push(row);
    input.values.push((strengths[signal.role] ?? 0) * (signal.term.isConcept ? CONCEPT_BOOST : 1));
  }
  return input;
}

/** What all the tests of a file get besides their own input. */
export function kinInputOf(vocabulary: Vocabulary, kin: readonly Kin[]): Input {
  const strength = SHARES.kin / Math.sqrt(kin.reduce((sum, { share }) => sum + share, 4));
  const known = kin.filter((signal) => rowOf(vocabulary, signal) > 0);
  return {
    rows: known.map((signal) => rowOf(vocabulary, signal)),
    values: known.map(({ share }) => strength * Math.sqrt(share)),
  };
}

/** The weighted sum of each column, on top of `start`. */
export function sumsOf(
  { weights, step }: Network,
  { rows, values }: Input,
  start: readonly number[] = NOTHING,
): number[] {
  const sums = start.slice();
  for (let index = 0; index < rows.length; index++) {
    const value = (values[index] ?? 0) * step;
    const first = (rows[index] ?? 0) * ROW;
    for (let column = 0; column < ROW; column++)
      sums[column] = (sums[column] ?? 0) + value * (weights[first + column] ?? 0);
  }
  return sums;
}

/** The log odds that these sums add, given what each unit's sum is multiplied by. */
export const effectOf = (sums: readonly number[], slopes: readonly number[]): number =>
  slopes.reduce((total, slope, unit) => total + slope * (sums[unit] ?? 0), 0);

/** The log odds of a security test, and what each unit's sum was multiplied by to get them. */
export function securityOdds(sums: readonly number[]): { logOdds: number; slopes: number[] } {
  const slopes = sums.slice(0, UNITS).map((sum, unit): number => (unit === 0 ? 1 : sum <= 0 ? 0 : unit % 2 ? 1 : -1));
  return { logOdds: effectOf(sums, slopes), slopes };
}

/** For a security test, the chance of each category. */
export const categoryChances = (sums: readonly number[]): number[] => sums.slice(UNITS).map(sigmoid);

/** The likeliest category, and up to two more that are likelier than not. */
export function chooseCategories(chances: number[]): string[] {
  const ranked = CATEGORIES.map((name, index) => ({ name, chance: chances[index] ?? 0 })).sort(
    (a, b) => b.chance - a.chance,
  );
  // `owasp` stands only beside another tag.
  const first = ranked.find(({ name }) => name !== 'owasp');
  const more = ranked.filter((category) => category !== first && category.chance > 0.5);
  return [first, ...more.slice(0, 2)].flatMap((category) => category?.name ?? []);
}

/** The learned part: a network with one small hidden layer over the signals. Training uses the same arithmetic. */
import { TAXONOMY_MEANINGS } from '../../model/classification.ts';
import { type Role, ROLES, type Signals, strengthOf } from './signals.ts';

export const CATEGORIES = [...TAXONOMY_MEANINGS.keys()];
/** The first unit is linear. Of the others, which are rectified, half speak for security and half against. */
export const UNITS = 9;
/** A term's row holds a weight for each unit, then one for each category. */
export const ROW = UNITS + CATEGORIES.length;
const CONCEPT_BOOST = 1.5;

/** Each role's known terms, with their rows. Row 0 is the bias. */
export type Vocabulary = Record<Role, Map<string, number>>;

export interface Network {
  vocabulary: Vocabulary;
  weights: Float32Array;
}

/** The rows of a test's known terms, and how strongly each is present. */
export interface Input {
  rows: number[];
  values: number[];
}

export function vocabularyOf(termsOf: (role: Role) => string[]): Vocabulary {
  let row = 1;
  return Object.fromEntries(
    ROLES.map((role) => [role, new Map(termsOf(role).map((term) => [term, row++]))]),
  ) as Vocabulary;
}

export function inputOf(vocabulary: Vocabulary, signals: Signals, onTerm?: (role: Role, term: string) => void): Input {
  const input = { rows: [0], values: [1] };
  for (const role of ROLES) {
    const [known, strength] = [vocabulary[role], strengthOf(role, signals[role])];
    for (const term of signals[role].keys()) {
      const row = known.get(term);
      if (row === undefined) continue;
      input.rows.push(row);
      input.values.push(term[0] === '#' ? strength * CONCEPT_BOOST : strength);
      onTerm?.(role, term);
    }
  }
  return input;
}

/** The weighted sums of `count` columns from `first` on. */
function sumsOf(weights: Float32Array, { rows, values }: Input, first: number, count: number): number[] {
  const sums = new Array<number>(count).fill(0);
  for (let index = 0; index < rows.length; index++) {
    const start = (rows[index] ?? 0) * ROW + first;
    const value = values[index] ?? 0;
    for (let column = 0; column < count; column++)
      sums[column] = (sums[column] ?? 0) + value * (weights[start + column] ?? 0);
  }
  return sums;
}

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** The log odds of a security test, and what each unit's sum was multiplied by to get them. */
export function securityOdds(weights: Float32Array, input: Input): { logOdds: number; slopes: number[] } {
  const sums = sumsOf(weights, input, 0, UNITS);
  const slopes = sums.map((sum, unit): number => (unit === 0 ? 1 : sum <= 0 ? 0 : unit % 2 ? 1 : -1));
  return { logOdds: sums.reduce((total, sum, unit) => total + sum * (slopes[unit] ?? 0), 0), slopes };
}

/** For a security test, the chance of each category. */
export function categoryChances(weights: Float32Array, input: Input): number[] {
  return sumsOf(weights, input, UNITS, CATEGORIES.length).map(sigmoid);
}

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

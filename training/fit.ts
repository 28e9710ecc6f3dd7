/** Stochastic gradient descent for the built-in classifier. The same examples give the same weights. */
import type { Kin } from '../packages/core/src/classify/builtin/neighbours.ts';
import {
  CATEGORIES,
  categoryChances,
  type Input,
  inputOf,
  kinInputOf,
  type Network,
  ROW,
  securityOdds,
  sumsOf,
  UNITS,
  vocabularyOf,
} from '../packages/core/src/classify/builtin/network.ts';
import { ROLES, type Signal } from '../packages/core/src/classify/builtin/signals.ts';
import type { Term } from '../packages/core/src/classify/builtin/terms.ts';
import { sigmoid } from '../packages/core/src/support/numbers.ts';
import { compareText } from '../packages/core/src/support/text.ts';
import type { Label } from './labels.ts';

export interface Example {
  label: Label;
  signals: Signal[];
  /** The same list for all tests of a file. */
  kin: Kin[];
  /** What is seen of it when only results name it. */
  names: Signal[];
}

/** A term that fewer repositories use names their subject, not security. */
const FEWEST_REPOSITORIES = 5;
const EPOCHS = 10;
const RATE = 0.02;
const CATEGORY_RATE = 0.15;
/** Hiding terms at random keeps the network from leaning on any one of them. */
const DROPOUT = 0.5;
/** The target for a label that is not clear. */
const UNCLEAR = 0.9;
/** How much more a clear label counts, and how much less another. */
const CLARITY = 0.2;
/** How much error a term absorbs before its steps shrink. */
const PATIENCE = 10;

export function seededRandom(): () => number {
  let state = 1;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** For each role, the terms that are common enough to learn. */
export function commonTerms(examples: Example[]): Term[][] {
  const users = ROLES.map(() => new Map<Term, Set<string>>());
  for (const { label, signals, kin } of examples)
    for (const { role, term } of [...signals, ...kin])
      users[role]?.set(term, (users[role].get(term) ?? new Set<string>()).add(label.repo));
  return users.map((ofRole) =>
    [...ofRole]
      .flatMap(([term, { size }]) => (size >= FEWEST_REPOSITORIES ? term : []))
      .sort((a, b) => compareText(a.name, b.name)),
  );
}

/** A scan sums the two parts apart, so that it does so once for a file's kin. */
export function wholeInput({ vocabulary }: Network, { signals, kin }: Example): Input {
  const own = inputOf(vocabulary, signals);
  const shared = kinInputOf(vocabulary, kin);
  return { rows: [...own.rows, ...shared.rows], values: [...own.values, ...shared.values] };
}

export function fit(examples: Example[]): Network {
  const random = seededRandom();
  const terms = commonTerms(examples);
  const vocabulary = vocabularyOf(terms);
  const rows = terms.flat().length + 1;
  const weights = new Float32Array(rows * ROW).map((_, at) =>
    at % ROW > 0 && at % ROW < UNITS ? (random() - 0.5) / 50 : 0,
  );
  const network = { vocabulary, weights, step: 1 };
  const absorbed = new Float32Array(rows).fill(PATIENCE);
  const inputs = examples.map((example) => ({ label: example.label, input: wholeInput(network, example), order: 0 }));

  const descend = (row: number, first: number, gradients: number[], step: number): void => {
    for (let column = 0, at = row * ROW + first; column < gradients.length; column++, at++)
      weights[at] = (weights[at] ?? 0) - step * (gradients[column] ?? 0);
  };

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const fading = 1 - epoch / EPOCHS;
    for (const each of inputs) each.order = random();
    for (const { label, input: whole } of inputs.sort((a, b) => a.order - b.order)) {
      const input = thinned(whole, random);
      const sums = sumsOf(network, input);
      const { logOdds, slopes } = securityOdds(sums);
      const certainty = label.clear ? 1 : UNCLEAR;
      const weight = label.clear ? 1 + CLARITY : 1 - CLARITY;
      const error = weight * (sigmoid(logOdds) - (label.security ? certainty : 1 - certainty));
      const categoryErrors = label.security
        ? categoryChances(sums).map((chance, at) => chance - Number(label.tags.includes(CATEGORIES[at] ?? '')))
        : [];
      input.rows.forEach((row, index) => {
        const value = input.values[index] ?? 0;
        const total = (absorbed[row] = (absorbed[row] ?? 0) + (error * value) ** 2);
        const step = fading * value * Math.sqrt(PATIENCE / total);
        descend(row, 0, slopes, RATE * step * error);
        descend(row, UNITS, categoryErrors, CATEGORY_RATE * step);
      });
    }
  }
  return network;
}

export function thinned({ rows, values }: Input, random: () => number): Input {
  const kept: Input = { rows: [0], values: [1] };
  for (let index = 1; index < rows.length; index++) {
    if (random() < DROPOUT) continue;
    kept.rows.push(rows[index] ?? 0);
    kept.values.push((values[index] ?? 0) / (1 - DROPOUT));
  }
  return kept;
}

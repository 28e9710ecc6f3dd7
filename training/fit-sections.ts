/** Softmax regression for the suggestions of ASVS sections. */
import { type Input, inputOf, type Network, ROW } from '../packages/core/src/classify/builtin/network.ts';
import type { StoredSections } from '../packages/core/src/classify/builtin/sections.ts';
import { OWN } from '../packages/core/src/classify/builtin/signals.ts';
import { TESTABLE_SECTIONS } from '../packages/core/src/vocabulary/asvs.ts';
import { type Example, seededRandom, thinned } from './fit.ts';

const WIDTH = TESTABLE_SECTIONS.length;
const EPOCHS = 15;
const RATE = 0.1;
/** How much error a term absorbs before its steps shrink. */
const PATIENCE = 5;
/** The sections of a chapter learn this much from each other's errors. */
const SHARING = 0.5;
const CHAPTER_OF = TESTABLE_SECTIONS.map((section) => parseInt(section));
/** A smaller weight is not stored. */
const LEAST_WEIGHT = 0.035;

function chancesOf(weights: Float32Array, { rows, values }: Input): Float32Array {
  const scores = new Float32Array(WIDTH);
  rows.forEach((row, index) => {
    const value = values[index] ?? 0;
    for (let at = 0; at < WIDTH; at++) scores[at] = (scores[at] ?? 0) + value * (weights[row * WIDTH + at] ?? 0);
  });
  const most = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - most));
  const total = odds.reduce((sum, each) => sum + each);
  return odds.map((each) => each / total);
}

export function fitSections(examples: Example[], network: Network): StoredSections {
  const random = seededRandom();
  const rowCount = network.weights.length / ROW;
  const weights = new Float32Array(rowCount * WIDTH);
  const absorbed = new Float32Array(rowCount).fill(PATIENCE);
  // A test's own words repeat others, and would only make the model larger.
  const inputs = examples
    .map(({ label, signals }) => ({ section: TESTABLE_SECTIONS.indexOf(label.section ?? ''), signals, order: 0 }))
    .flatMap(({ signals, ...each }) =>
      each.section < 0
        ? []
        : {
            ...each,
            input: inputOf(
              network.vocabulary,
              signals.filter(({ role }) => role !== OWN),
            ),
          },
    );

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const each of inputs) each.order = random();
    for (const { section, input: whole } of inputs.sort((a, b) => a.order - b.order)) {
      const input = thinned(whole, random);
      const errors = chancesOf(weights, input).map((chance, at) => chance - Number(at === section));
      const ofChapter: number[] = [];
      CHAPTER_OF.forEach((chapter, at) => (ofChapter[chapter] = (ofChapter[chapter] ?? 0) + (errors[at] ?? 0)));
      const shared = errors.map((error, at) => error + SHARING * (ofChapter[CHAPTER_OF[at] ?? 0] ?? 0));
      const size = errors.reduce((sum, error) => sum + error * error, 0);
      input.rows.forEach((row, index) => {
        const value = input.values[index] ?? 0;
        const total = (absorbed[row] = (absorbed[row] ?? 0) + size * value * value);
        const step = RATE * (1 - epoch / EPOCHS) * value * Math.sqrt(PATIENCE / total);
        for (let at = 0; at < WIDTH; at++)
          weights[row * WIDTH + at] = (weights[row * WIDTH + at] ?? 0) - step * (shared[at] ?? 0);
      });
    }
  }

  const step = Number((weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) / 126).toPrecision(3));
  const bytes = Array.from({ length: rowCount }, (_, row) => {
    const kept = [...weights.subarray(row * WIDTH, (row + 1) * WIDTH).entries()].filter(
      ([, weight]) => Math.abs(weight) >= LEAST_WEIGHT,
    );
    return [kept.length, ...kept.flatMap(([at, weight]) => [at, Math.round(weight / step)])];
  });
  return { step, bytes: Int8Array.from(bytes.flat()) };
}

/** Measures the built-in classifier on repositories that it was not trained on, then trains it on all. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compareNeighbours } from '../packages/core/src/classify/builtin/neighbours.ts';
import {
  categoryChances,
  chooseCategories,
  inputOf,
  securityOdds,
  sumsOf,
} from '../packages/core/src/classify/builtin/network.ts';
import { chooseSections, sectionModelOf } from '../packages/core/src/classify/builtin/sections.ts';
import {
  attackAmong,
  type Role,
  ROLES,
  signalsIn,
  signalsOf,
  titlesOf,
} from '../packages/core/src/classify/builtin/signals.ts';
import {
  type Calibration,
  chanceOf,
  chanceWith,
  type Description,
} from '../packages/core/src/classify/builtin/weights.ts';
import { groupBy } from '../packages/core/src/support/collections.ts';
import { f1, share } from './figures.ts';
import { commonTerms, type Example, fit, wholeInput } from './fit.ts';
import { fitSections } from './fit-sections.ts';
import { isFairSample, type Label, readLabels } from './labels.ts';
import { checkoutOf, foldOf, indexAt, readRepositories, readTestFile } from './repositories.ts';

/** Below a half, because a missed security test goes unseen, while a doubtful one is flagged for review. */
const THRESHOLD = 0.35;
const MODEL = join(import.meta.dirname, '../packages/core/src/classify/builtin/model');

interface Prediction {
  label: Label;
  logOdds: number;
  /** From its names alone. */
  nameOdds: number;
  firstTag: string;
  sections: string[];
  hasAttack: boolean;
}

function predictLeftOut(examples: Example[]): Prediction[] {
  const folds = groupBy(examples, ({ label }) => foldOf(label.repo));
  return [...folds].flatMap(([fold, leftOut]) => {
    const rest = [...folds].flatMap(([other, kept]) => (other === fold ? [] : kept));
    const network = fit(rest);
    const sectionModel = sectionModelOf(fitSections(rest, network));
    return leftOut
      .filter(({ label }) => isFairSample(label))
      .map((example) => {
        const { label, signals, names } = example;
        const sums = sumsOf(network, wholeInput(network, example));
        const [firstTag = ''] = chooseCategories(categoryChances(sums));
        const nameOdds = securityOdds(sumsOf(network, inputOf(network.vocabulary, names))).logOdds;
        return {
          label,
          logOdds: securityOdds(sums).logOdds,
          nameOdds,
          firstTag,
          sections: chooseSections(sectionModel, inputOf(network.vocabulary, signals)),
          hasAttack: !!attackAmong(signals),
        };
      });
  });
}

const round = (value: number): number => Number(value.toPrecision(3));
const securityF1 = (predictions: Prediction[], calibration: Calibration): number =>
  f1(
    predictions,
    ({ label }) => label.security,
    ({ logOdds, hasAttack }) => chanceWith(calibration, logOdds, hasAttack) >= calibration.threshold,
  );

/** Platt scaling. */
function calibrate(predictions: Prediction[]): Calibration {
  const scale = { slope: 1, offset: 0, threshold: THRESHOLD };
  for (let step = 0; step < 500; step++) {
    const before = { ...scale };
    for (const { label, logOdds } of predictions) {
      const error = (chanceOf(before, logOdds) - Number(label.security)) / predictions.length;
      scale.slope -= error * logOdds;
      scale.offset -= error;
    }
  }
  return { ...scale, slope: round(scale.slope), offset: round(scale.offset) };
}

/** The expected calibration error, over ten bins. */
function calibrationGap(predictions: Prediction[], chance: (each: Prediction) => number): number {
  const bins = groupBy(predictions, (each) => Math.floor(chance(each) * 10));
  const gaps = [...bins.values()].map((bin) =>
    Math.abs(bin.reduce((sum, each) => sum + chance(each) - Number(each.label.security), 0)),
  );
  return gaps.reduce((sum, gap) => sum + gap, 0) / predictions.length;
}

function report(name: string, predictions: Prediction[], calibration: Calibration): void {
  const chance = ({ logOdds, hasAttack }: Prediction): number => chanceWith(calibration, logOdds, hasAttack);
  const isSaid = (each: Prediction): boolean => chance(each) >= calibration.threshold;
  const clear = predictions.filter(({ label }) => label.clear);
  const agreed = predictions.filter((each) => each.label.security && isSaid(each));
  const confident = predictions.filter((each) => Math.abs(chance(each) - 0.5) >= 0.3);
  const placed = predictions.filter(({ label }) => label.section);
  console.log(`${name}: security ${share(predictions, ({ label }) => label.security)}
  F1 ${securityF1(predictions, calibration).toFixed(3)}, on clear labels ${securityF1(clear, calibration).toFixed(3)}
  first tag ${share(agreed, ({ label, firstTag }) => label.tags.includes(firstTag))}
  section first ${share(placed, ({ label, sections }) => sections[0] === label.section)}, listed ${share(placed, ({ label, sections }) => sections.includes(label.section ?? ''))}
  mean gap between confidence and being right ${calibrationGap(predictions, chance).toFixed(3)}
  right at confidence 0.8 or more ${share(confident, (each) => isSaid(each) === each.label.security)}`);
}

function store(examples: Example[], calibration: Calibration, byName: Calibration): void {
  const network = fit(examples);
  const weights = [...network.weights];
  const step = round(weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) / 126);
  const bytes = Int8Array.from(weights, (weight) => Math.round(weight / step));
  const names = commonTerms(examples).map((terms, role) => [ROLES[role], terms.map(({ name }) => name).join(' ')]);
  const terms = Object.fromEntries(names) as Record<Role, string>;
  const sections = fitSections(examples, network);
  const description: Description = { calibration, byName, step, sectionStep: sections.step, terms };
  writeFileSync(join(MODEL, 'classifier.json'), `${JSON.stringify(description, null, 1)}\n`);
  writeFileSync(join(MODEL, 'network.bin'), bytes);
  writeFileSync(join(MODEL, 'sections.bin'), sections.bytes);
}

async function readExamples(checkouts: string): Promise<Example[]> {
  const examples: Example[] = [];
  for (const labels of groupBy(readLabels(), ({ repo, file }) => `${repo}/${file}`).values()) {
    const { repo = '', file = '' } = labels[0] ?? {};
    const root = checkoutOf(checkouts, repo);
    const read = await readTestFile(root, file);
    const signals = read.tests.map(({ subject }) => signalsOf(subject));
    const titles = read.tests.map(({ subject }) => titlesOf(subject.candidate));
    const kin = compareNeighbours(signals);
    for (const label of labels) {
      const at = indexAt(read, root, label);
      examples.push({ label, kin, signals: signals[at] ?? [], names: signalsIn(file, titles[at] ?? []) });
    }
  }
  return examples;
}

export async function trainClassifier(checkouts: string): Promise<void> {
  const examples = await readExamples(checkouts);
  const predictions = predictLeftOut(examples);
  const calibration = calibrate(predictions);
  report('Left-out repositories', predictions, calibration);
  const fromNames = predictions.map((each) => ({ ...each, logOdds: each.nameOdds, hasAttack: false }));
  const byName = calibrate(fromNames);
  report('By names alone', fromNames, byName);
  const repositories = new Map(readRepositories().map((repository) => [repository.repo, repository]));
  for (const key of ['language', 'kind'] as const)
    for (const [name = '', some] of groupBy(predictions, ({ label }) => repositories.get(label.repo)?.[key]))
      report(name, some, calibration);
  store(examples, calibration, byName);
}

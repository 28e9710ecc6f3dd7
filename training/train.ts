/**
 * Measures the built-in classifier on repositories that it was not trained on, then trains it on all.
 * Usage: npm run train -- CHECKOUTS
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  categoryChances,
  chooseCategories,
  inputOf,
  securityOdds,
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
  type StoredWeights,
} from '../packages/core/src/classify/builtin/weights.ts';
import { groupBy, unique } from '../packages/core/src/support/collections.ts';
import { f1, share } from './figures.ts';
import { commonTerms, type Example, fit } from './fit.ts';
import { fitSections } from './fit-sections.ts';
import { isFairSample, type Label, readLabels } from './labels.ts';
import { checkoutOf, readRepositories, readTests } from './repositories.ts';

const FOLDS = 10;
/** Below a half, because a missed security test goes unseen, while a doubtful one is flagged for review. */
const THRESHOLD = 0.35;
const MODEL = join(import.meta.dirname, '../packages/core/src/classify/builtin/weights.json');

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
  const repos = unique(examples.map(({ label }) => label.repo));
  const folds = groupBy(examples, ({ label }) => repos.indexOf(label.repo) % FOLDS);
  return [...folds].flatMap(([fold, leftOut]) => {
    const rest = [...folds].flatMap(([other, kept]) => (other === fold ? [] : kept));
    const network = fit(rest);
    const sectionModel = sectionModelOf(fitSections(rest, network));
    return leftOut
      .filter(({ label }) => isFairSample(label))
      .map(({ label, signals, names }) => {
        const input = inputOf(network.vocabulary, signals);
        const [firstTag = ''] = chooseCategories(categoryChances(network, input));
        const nameOdds = securityOdds(network, inputOf(network.vocabulary, names)).logOdds;
        return {
          label,
          logOdds: securityOdds(network, input).logOdds,
          nameOdds,
          firstTag,
          sections: chooseSections(sectionModel, input),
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
  right at confidence 0.8 or more ${share(confident, (each) => isSaid(each) === each.label.security)}`);
}

function store(examples: Example[], calibration: Calibration, byName: Calibration): StoredWeights {
  const network = fit(examples);
  const weights = [...network.weights];
  const step = round(weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) / 126);
  const bytes = Int8Array.from(weights, (weight) => Math.round(weight / step));
  const names = commonTerms(examples).map((terms, role) => [ROLES[role], terms.map(({ name }) => name).join(' ')]);
  const terms = Object.fromEntries(names) as Record<Role, string>;
  return {
    calibration,
    byName,
    step,
    terms,
    weights: Buffer.from(bytes.buffer).toString('base64'),
    sections: fitSections(examples, network),
  };
}

const [checkouts] = process.argv.slice(2);
if (!checkouts) throw new Error('Usage: npm run train -- CHECKOUTS');
const examples: Example[] = [];
for (const [repo, labels] of groupBy(readLabels(), (label) => label.repo))
  for (const { place, subject } of await readTests(checkoutOf(checkouts, repo), labels))
    examples.push({
      label: place,
      signals: signalsOf(subject),
      names: signalsIn(subject.file, titlesOf(subject.candidate)),
    });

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
writeFileSync(MODEL, `${JSON.stringify(store(examples, calibration, byName), null, 1)}\n`);

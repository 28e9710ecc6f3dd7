/** Learns which tests that only check mocks are hollow, and measures that on repositories that it has not seen. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hollowChance, type HollownessModel } from '../packages/core/src/checks/hollowness.ts';
import { strengthOf } from '../packages/core/src/evidence/strength.ts';
import type { Place } from '../packages/core/src/model/test-case.ts';
import { groupBy, unique } from '../packages/core/src/support/collections.ts';
import { compareText } from '../packages/core/src/support/text.ts';
import { share } from './figures.ts';
import { readLines } from './labels.ts';
import { checkoutOf, FOLDS, indexAt, readTestFile, scanCheckout } from './repositories.ts';

interface MockLabel extends Place {
  repo: string;
  /** `outcome` has a check on a result after all. */
  verdict: 'hollow' | 'pinned' | 'outcome';
  clear: boolean;
}

interface Example extends MockLabel {
  hasGuidedRules: boolean;
  /** Absent where the model is not asked, or a helper in another file has a real check. */
  facts?: string[];
  /** What a scan says without the model. */
  isHollowUnasked: boolean;
}

const MODEL = join(import.meta.dirname, '../packages/core/src/checks/hollowness.json');
const THRESHOLD = 0.345;
const FEWEST_REPOSITORIES = 3;
/** How strongly each weight is drawn to zero. */
const PENALTY = 10;
const UNCLEAR_WEIGHT = 0.7;
const STEPS = 1500;
const RATE = 0.8;

async function readExamples(checkouts: string): Promise<Example[]> {
  const labels = ['guiding', 'others'].flatMap((name) =>
    readLines<MockLabel>(join(import.meta.dirname, `mocks/${name}.jsonl`)).map((label) => ({
      ...label,
      hasGuidedRules: name === 'guiding',
    })),
  );
  const examples: Example[] = [];
  for (const [repo, ofRepo] of groupBy(labels, (label) => label.repo)) {
    const root = checkoutOf(checkouts, repo);
    const byFile = groupBy(ofRepo, ({ file }) => file);
    const scanned = scanCheckout(root, undefined, [...byFile.keys()]).map(({ test }) => test);
    for (const [file, inFile] of byFile) {
      const read = await readTestFile(root, file);
      for (const label of inFile) {
        const test = scanned.find((each) => each.file === file && each.line === label.line);
        if (!test) continue;
        const facts = read.tests[indexAt(read, root, label)]?.mockFacts;
        const isSound = test.checks.some(
          ({ shows, library }) => shows === 'outcome' || (shows === 'pinned' && library === 'helper'),
        );
        examples.push({ ...label, facts: isSound ? undefined : facts, isHollowUnasked: strengthOf(test) === 'hollow' });
      }
    }
  }
  return examples;
}

/** Logistic regression by gradient descent. */
function fit(all: readonly Example[]): HollownessModel {
  const examples = all.flatMap(({ facts, ...label }) => (facts ? { ...label, facts } : []));
  const uses = groupBy(
    examples.flatMap(({ facts, repo }) => facts.map((fact) => ({ fact, repo }))),
    ({ fact }) => fact,
  );
  const known = [...uses]
    .flatMap(([fact, each]) => (unique(each.map(({ repo }) => repo)).length >= FEWEST_REPOSITORIES ? fact : []))
    .sort(compareText);
  const model: HollownessModel = {
    threshold: THRESHOLD,
    bias: 0,
    weights: Object.fromEntries(known.map((fact) => [fact, 0])),
  };
  const rate = RATE / examples.length;
  for (let step = 0; step < STEPS; step++) {
    const slopes = new Map(known.map((fact) => [fact, PENALTY * (model.weights[fact] ?? 0)]));
    let bias = 0;
    for (const { facts, verdict, clear } of examples) {
      const error = (hollowChance(facts, model) - Number(verdict === 'hollow')) * (clear ? 1 : UNCLEAR_WEIGHT);
      bias += error;
      for (const fact of facts) slopes.set(fact, (slopes.get(fact) ?? 0) + error);
    }
    model.bias -= rate * bias;
    for (const fact of known) model.weights[fact] = (model.weights[fact] ?? 0) - rate * (slopes.get(fact) ?? 0);
  }
  return model;
}

function report(name: string, judged: readonly (Example & { isCritical: boolean })[]): void {
  const hollow = judged.filter(({ verdict }) => verdict === 'hollow');
  console.log(`${name}: ${judged.length} labels
  critical findings that are hollow ${share(
    judged.filter(({ isCritical }) => isCritical),
    ({ verdict }) => verdict === 'hollow',
  )}
  hollow tests with a critical finding ${share(hollow, ({ isCritical }) => isCritical)}`);
}

export async function trainHollowness(checkouts: string): Promise<void> {
  const examples = await readExamples(checkouts);
  const repos = unique(examples.map(({ repo }) => repo)).sort(compareText);
  const folds = groupBy(examples, ({ repo }) => repos.indexOf(repo) % FOLDS);
  const judged = [...folds].flatMap(([fold, leftOut]) => {
    const model = fit([...folds].flatMap(([other, kept]) => (other === fold ? [] : kept)));
    return leftOut.map((each) => ({
      ...each,
      isCritical: each.facts ? hollowChance(each.facts, model) >= THRESHOLD : each.isHollowUnasked,
    }));
  });
  report('Tests that only check mocks', judged);
  report(
    'Those that did not guide the rules',
    judged.filter(({ hasGuidedRules }) => !hasGuidedRules),
  );
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === 'number' ? Number(value.toFixed(3)) : value;
  writeFileSync(MODEL, `${JSON.stringify(fit(examples), rounded, 2)}\n`);
}

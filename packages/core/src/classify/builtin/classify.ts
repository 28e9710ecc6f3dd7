import type { Verdict } from '../../model/classification.ts';
import type { TestCase } from '../../model/test-case.ts';
import type { Subject } from '../../model/test-unit.ts';
import { VERSION } from '../../support/build-info.ts';
import { spoken } from '../../support/words.ts';
import { securityName, securityTags } from '../../vocabulary/tags.ts';
import { compareNeighbours } from './neighbours.ts';
import { categoryChances, chooseCategories, effectOf, inputOf, kinInputOf, securityOdds, sumsOf } from './network.ts';
import { cluesOf, NO_SIGN, reasonAgainst, reasonFor } from './reason.ts';
import { chooseSections } from './sections.ts';
import { attackAmong, type Signal, signalsIn, signalsOf, titlesOf } from './signals.ts';
import { type Calibration, chanceWith, loadModel } from './weights.ts';

/** Below this chance no word is worth quoting. */
const FAINT = 0.2;
/** Neighbours that add these log odds are named in the reason. */
const NOTABLE_ODDS = 1;
const MOST_CONFIDENCE = 0.99;

// Before any test is read: a word that was met earlier would not be the vocabulary's own term.
const model = loadModel();
const { network } = model;

/** The tests of one file. */
export function classifyOffline(subjects: readonly Subject[]): Verdict[] {
  const tests = subjects.map(signalsOf);
  const kinSums = sumsOf(network, kinInputOf(network.vocabulary, compareNeighbours(tests)));
  return subjects.map(({ candidate }, at) => {
    const name = titlesOf(candidate).at(-1) ?? '';
    const scenario = candidate.declaration.kind === 'call' ? name : asWords(name);
    return judge(tests[at] ?? [], model.calibration, scenario, kinSums);
  });
}

export function classifyByName({ fqcn, method, file, knownFrom }: TestCase): Verdict {
  const titles = [fqcn.split(/::|[.\\/](?=\S+$)/).at(-1) ?? '', ...method.split(/::| > /)];
  const name = titles.at(-1) ?? '';
  const signals = signalsIn(knownFrom === 'results' ? '' : file, titles);
  const verdict = judge(signals, model.byName, name.includes(' ') ? name : asWords(name));
  const reason = verdict.reason === NO_SIGN ? 'Nothing in it points to a security control.' : verdict.reason;
  return { ...verdict, reason: `Judged by its name alone. ${reason}` };
}

function judge(signals: Signal[], calibration: Calibration, scenario: string, kinSums?: number[]): Verdict {
  const input = inputOf(network.vocabulary, signals);
  const sums = sumsOf(network, input, kinSums);
  const { logOdds, slopes } = securityOdds(sums);
  const attack = attackAmong(signals);
  const chance = chanceWith(calibration, logOdds, attack !== undefined);
  const isSecurity = chance >= calibration.threshold;
  const verdict: Verdict = {
    kind: isSecurity ? 'security' : 'not-security',
    origin: 'builtin',
    by: `builtin@${VERSION}`,
    tags: [],
    reason: isSecurity || chance < FAINT ? NO_SIGN : reasonAgainst(cluesOf(network, signals, input, slopes)),
    // A person or a model may yet call it a security test.
    sections: chooseSections(model.sections, input),
    confidence: Math.min(MOST_CONFIDENCE, Math.round((isSecurity ? chance : 1 - chance) * 100) / 100),
  };
  if (!isSecurity) return verdict;
  const categories = chooseCategories(categoryChances(sums));
  const isLikeKin = !!kinSums && effectOf(kinSums, slopes) >= NOTABLE_ODDS;
  return {
    ...verdict,
    reason: reasonFor(cluesOf(network, signals, input, slopes), categories[0] ?? '', scenario, attack, isLikeKin),
    tags: securityTags(categories),
    displayName: securityName(categories[0] ?? '', scenario),
  };
}

const asWords = (name: string): string => spoken(name.replace(/^[Tt]est(?=\p{Lu}|_)/u, ''));

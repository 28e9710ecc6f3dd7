import { securityName, securityTags, type Verdict } from '../../model/classification.ts';
import type { Subject } from '../../model/source-unit.ts';
import { VERSION } from '../../support/build-info.ts';
import weights from './weights.json' with { type: 'json' };
import { categoryChances, chooseCategories, inputOf, type Network, securityOdds } from './network.ts';
import { cluesOf, NO_SIGN, reasonFor } from './reason.ts';
import { signalsOf, titlesOf } from './signals.ts';
import { chanceOf, networkOf } from './weights.ts';

/** Below this chance no word is worth quoting. */
const FAINT = 0.2;
const MOST_CONFIDENCE = 0.99;

let network: Network | undefined;

export function classifyOffline(subject: Subject): Verdict {
  network ??= networkOf(weights);
  const signals = signalsOf(subject);
  const input = inputOf(network.vocabulary, signals);
  const { logOdds, slopes } = securityOdds(network, input);
  const chance = chanceOf(weights.calibration, logOdds);
  const isSecurity = chance >= weights.calibration.threshold;
  const verdict: Verdict = {
    kind: isSecurity ? 'security' : 'not-security',
    origin: 'builtin',
    by: `builtin@${VERSION}`,
    tags: [],
    reason: chance < FAINT ? NO_SIGN : reasonFor(cluesOf(network, signals, input, slopes), isSecurity),
    confidence: Math.min(MOST_CONFIDENCE, Math.round((isSecurity ? chance : 1 - chance) * 100) / 100),
  };
  if (!isSecurity) return verdict;
  const categories = chooseCategories(categoryChances(network, input));
  return {
    ...verdict,
    tags: securityTags(categories),
    displayName: securityName(categories[0] ?? '', scenarioOf(subject)),
  };
}

/** A title as it is, or a method's name as words. */
function scenarioOf({ candidate }: Subject): string {
  const name = titlesOf(candidate).at(-1) ?? '';
  if (candidate.declaration.kind === 'call') return name;
  const words = name
    .replace(/^[Tt]est(?=\p{Lu}|_)/u, '')
    .split(/_+|(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll})/u);
  return words
    .map((word) => (/^\p{Lu}{2}/u.test(word) ? word : word.toLowerCase()))
    .join(' ')
    .trim();
}

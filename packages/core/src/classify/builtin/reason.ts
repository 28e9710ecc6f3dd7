/** Says which words of a test moved the classifier most, in a sentence that can be checked against the source. */
import { oneLine, shorten } from '../../support/text.ts';
import { inputOf, type Network, ROW } from './network.ts';
import type { Role, Signals } from './signals.ts';

/** In the order in which the sentence names them. */
const PHRASES: [Role, string][] = [
  ['name', 'its name says'],
  ['suite', 'its suite or file is named for'],
  ['check', 'it checks'],
  ['act', 'it exercises'],
  ['hostile', 'it uses the hostile input'],
  ['setUp', 'its set-up uses'],
  ['text', 'its strings mention'],
];
const MOST_CLUES = 4;
const LIST = new Intl.ListFormat('en-GB');

interface Clue {
  role: Role;
  shown: string;
  /** Its share of the log odds. */
  effect: number;
  /** The part that known concepts contribute. Other words say little to a reader. */
  conceptEffect: number;
}

/** Each piece of source text with its effect, the most security-like first. */
export function cluesOf({ vocabulary, weights }: Network, signals: Signals, slopes: number[]): Clue[] {
  const terms: [Role, string][] = [];
  const { rows, values } = inputOf(vocabulary, signals, (role, term) => terms.push([role, term]));
  const clues = new Map<string, Clue>();
  terms.forEach(([seenAs, term], index) => {
    const role = seenAs === 'any' ? PHRASES.find(([each]) => signals[each].has(term))?.[0] : seenAs;
    const shown = role && signals[role].get(term);
    if (!shown) return;
    const start = (rows[index + 1] ?? 0) * ROW;
    const weight = slopes.reduce((total, slope, unit) => total + slope * (weights[start + unit] ?? 0), 0);
    const clue = clues.get(shown) ?? { role, shown, effect: 0, conceptEffect: 0 };
    const effect = weight * (values[index + 1] ?? 0);
    clue.effect += effect;
    if (term.startsWith('#') || role === 'hostile') clue.conceptEffect += effect;
    clues.set(shown, clue);
  });
  return [...clues.values()].sort((a, b) => b.effect - a.effect);
}

/** The strongest of the clues on one side, without those that add little. */
function describe(clues: Clue[], most: number): string {
  const least = Math.abs(clues[0]?.effect ?? 0) / 5;
  const chosen = clues
    .filter(
      ({ effect, conceptEffect }, rank) => Math.abs(effect) >= least && (rank === 0 || conceptEffect / effect > 0.25),
    )
    .slice(0, most);
  const parts = PHRASES.flatMap(([role, phrase]) => {
    const quoted = chosen.filter((clue) => clue.role === role).map(({ shown }) => `'${shorten(oneLine(shown), 60)}'`);
    return quoted.length > 0 ? `${phrase} ${LIST.format(quoted)}` : [];
  });
  return parts.join('; ');
}

export const NO_SIGN = 'Too little in its name, calls and checks points to a security control.';

export function reasonFor(clues: Clue[], isSecurity: boolean): string {
  const inFavour = clues.filter(({ effect }) => effect > 0);
  if (isSecurity)
    return `Points to a security control: ${describe(inFavour, MOST_CLUES) || 'only the way in which its words combine'}.`;
  const against = clues.filter(({ effect }) => effect < 0).reverse();
  if (inFavour.length === 0 || against.length === 0) return NO_SIGN;
  return `For a security control: ${describe(inFavour, 2)}. Against, and weightier: ${describe(against, 2)}.`;
}

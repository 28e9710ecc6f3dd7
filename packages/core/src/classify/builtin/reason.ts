/** Says which words of a test moved the classifier most, in a sentence that can be checked against the source. */
import { oneLine, shorten } from '../../support/text.ts';
import { TAXONOMY_MEANINGS } from '../../vocabulary/tags.ts';
import { type Input, type Network, ROW, rowOf, UNITS } from './network.ts';
import { type Role, ROLES, type Signal } from './signals.ts';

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
/** In code, these are the words of every test, and tell a reader nothing. */
const EVERYDAY =
  /^#(?:validation|success|failure|lacking|nothing|accessor|object|construction|argument|wrong|refusal|log)$/;

interface Clue {
  role: Role | undefined;
  shown: string;
  /** Its share of the log odds. */
  effect: number;
  /** The part that known concepts contribute. Other words say little to a reader. */
  conceptEffect: number;
}

/** Each piece of source text with its effect, the most security-like first. */
export function cluesOf(
  { vocabulary, weights }: Network,
  signals: Signal[],
  { values }: Input,
  slopes: number[],
): Clue[] {
  const clues = new Map<string, Clue>();
  let known = 0;
  for (const signal of signals) {
    const row = rowOf(vocabulary, signal);
    const value = row > 0 ? (values[++known] ?? 0) : 0;
    const { shown, shownIn, term } = signal;
    if (!shown || value === 0) continue;
    let effect = 0;
    for (let unit = 0; unit < UNITS; unit++) effect += value * (slopes[unit] ?? 0) * (weights[row * ROW + unit] ?? 0);
    let clue = clues.get(shown);
    if (!clue) clues.set(shown, (clue = { role: ROLES[shownIn], shown, effect: 0, conceptEffect: 0 }));
    clue.effect += effect;
    if (clue.role === 'hostile' || (term.isConcept && (clue.role === 'name' || !EVERYDAY.test(term.name))))
      clue.conceptEffect += effect;
  }
  return [...clues.values()].sort((a, b) => b.effect - a.effect);
}

/** The strongest of the clues on one side, without those that add little. */
function describe(clues: Clue[], most: number): string {
  const least = Math.abs(clues[0]?.effect ?? 0) / 5;
  const chosen = clues
    .filter(
      ({ effect, conceptEffect, role }, rank) =>
        Math.abs(effect) >= least && (conceptEffect / effect > 0.25 || (rank === 0 && role === 'name')),
    )
    .slice(0, most);
  const parts = PHRASES.flatMap(([role, phrase]) => {
    const quoted = chosen.filter((clue) => clue.role === role).map(({ shown }) => `'${shorten(oneLine(shown), 60)}'`);
    return quoted.length > 0 ? `${phrase} ${quoted.join(', ')}` : [];
  });
  return parts.join('; ');
}

export const NO_SIGN = 'Too little in its name, calls and checks points to a security control.';

export function reasonFor(
  clues: Clue[],
  category: string,
  name: string,
  attack: string | undefined,
  isLikeKin: boolean,
): string {
  const inFavour = clues.filter(
    ({ effect, shown, role }) => effect > 0 && shown !== attack && !(attack && role === 'hostile'),
  );
  const signs = [describe(inFavour, MOST_CLUES), attack && `it uses the hostile input '${oneLine(attack)}'`].filter(
    Boolean,
  );
  const whole = `no one word decides, but it is much like tests of that, and is named '${shorten(oneLine(name), 80)}'`;
  return `It seems to be about ${TAXONOMY_MEANINGS.get(category) ?? category}: ${signs.join('; ') || whole}.${isLikeKin ? ' So do the other tests of its file.' : ''}`;
}

export function reasonAgainst(clues: Clue[]): string {
  const inFavour = describe(
    clues.filter(({ effect }) => effect > 0),
    2,
  );
  const against = describe(clues.filter(({ effect }) => effect < 0).reverse(), 2);
  if (!inFavour) return NO_SIGN;
  return `For a security control: ${inFavour}. ${against ? `Against, and weightier: ${against}` : 'That alone is too little'}.`;
}

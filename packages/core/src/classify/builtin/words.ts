import { memoize } from '../../support/collections.ts';
import { CONCEPTS } from './concepts.ts';

export interface Word {
  /** As written, for the reason. */
  text: string;
  stem: string;
  /** Such as `#credential`. */
  concept?: string;
}

/** It starts with the spellings that splitting by case would tear apart. */
const WORD = /OAuth|OpenI[dD]|WebAuthn|(?:Re)?DoS|2FA|2fa|[Xx]\.?509|\p{Lu}{2,}(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lu}|\d+/gu;
const FILLER = new Set(
  'a an the test tests should it of to and is be that then given async spec var this await'.split(' '),
);

/** Crude, but the same for training and use: `validates`, `validated` and `validation` meet in `validat`. */
function stemOf(word: string): string {
  if (word.length < 4) return word;
  return word
    .replace(/is(?=(e[ds]?|ing|ations?)$)(?<=.{6})/, 'iz')
    .replace(/(?<=..)ie[ds]$/, 'y')
    .replace(/(?<=[^su])s$/, '')
    .replace(/(?<=...[sz])ation$/, '')
    .replace(/(?<=...)(?:ing|ed|(?<=t)ion|e)$/, '')
    .replace(/([gnpt])\1$/, '$1');
}

const CONCEPT_OF = new Map(
  Object.entries(CONCEPTS).flatMap(([concept, words]) =>
    words.split(/\s+/).map((word): [string, string] => [word.split('_').map(stemOf).join(' '), `#${concept}`]),
  ),
);

const PHRASE_STARTS = new Set([...CONCEPT_OF.keys()].flatMap((words) => words.split(' ').slice(0, -1)));

const wordOf = memoize((written: string): Word & { isFiller: boolean; startsPhrase: boolean } => {
  const text = written.toLowerCase();
  const stem = stemOf(text);
  const concept = CONCEPT_OF.get(stem);
  const isFiller = !concept && (text.length === 1 || FILLER.has(text) || /^\d/.test(text));
  return { text, stem, concept, isFiller, startsPhrase: PHRASE_STARTS.has(stem) };
});

/** The words of an identifier or a title. Two that mean something else together, such as `sign in`, become one. */
export function wordsOf(text: string): Word[] {
  const written = (text.match(WORD) ?? []).map(wordOf);
  const words: Word[] = [];
  for (let word = written.shift(); word; word = written.shift()) {
    const next = written[0];
    const concept = word.startsPhrase && next && CONCEPT_OF.get(`${word.stem} ${next.stem}`);
    if (concept) {
      words.push({ text: `${word.text} ${next.text}`, stem: `${word.stem}_${next.stem}`, concept });
      written.shift();
    } else if (!word.isFiller) words.push(word);
  }
  return words;
}

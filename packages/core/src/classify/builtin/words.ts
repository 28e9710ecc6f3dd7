import { memoize } from '../../support/collections.ts';
import { CONCEPTS } from './concepts.ts';

export interface Word {
  /** As written, for the reason. */
  text: string;
  stem: string;
  /** Such as `#credential`. */
  concept?: string;
}

const WORD = /\p{Lu}{2,}(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lu}|\d+/gu;
/** Spellings that splitting by case would tear apart. */
const WHOLE = /OAuth|OpenI[dD]|WebAuthn|ReDoS|DoS|2FA|2fa|X\.?509|x509/g;
const FILLER = new Set('a an the test tests should it of to and is be that then given async spec var this await'.split(' '));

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

const wordOf = memoize((written: string): Word => {
  const text = written.toLowerCase();
  const stem = stemOf(text);
  return { text, stem, concept: CONCEPT_OF.get(stem) };
});

/** The words of an identifier or a title. Two that mean something else together, such as `sign in`, become one. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  for (const written of text.replace(WHOLE, respell).match(WORD) ?? []) {
    const word = wordOf(written);
    const previous = words.at(-1);
    const concept = previous && CONCEPT_OF.get(`${previous.stem} ${word.stem}`);
    if (concept) words[words.length - 1] = { text: `${previous.text} ${word.text}`, stem: `${previous.stem}_${word.stem}`, concept };
    else words.push(word);
  }
  return words.filter(({ text: word, concept }) => concept !== undefined || (word.length > 1 && !FILLER.has(word) && !/^\d/.test(word)));
}

function respell(word: string): string {
  return ` ${word.startsWith('2') ? 'mfa' : /509/.test(word) ? 'certificate' : word.toLowerCase()} `;
}

import { memoize, memoizeForScan } from '../../support/collections.ts';
import { stemOfWord, wordsAsWritten } from '../../support/words.ts';
import { CONCEPTS } from '../../vocabulary/concepts.ts';
import { lastingTerm, type Term, termOf } from './terms.ts';

export interface Word {
  /** As written, for the reason. */
  text: string;
  stem: Term;
  concept: Term | undefined;
  isFiller: boolean;
  startsPhrase: boolean;
}
const FILLER = new Set(
  'a an the test tests should it of to and is be that then given async spec var this await'.split(' '),
);

const CONCEPT_OF = new Map(
  Object.entries(CONCEPTS).flatMap(([concept, words]) =>
    words
      .split(/\s+/)
      .map((word): [string, Term] => [word.split('_').map(stemOfWord).join(' '), lastingTerm(`#${concept}`)]),
  ),
);

const PHRASE_STARTS = new Set([...CONCEPT_OF.keys()].flatMap((words) => words.split(' ').slice(0, -1)));

const wordOf = memoizeForScan((written: string): Word => {
  const text = written.toLowerCase();
  const stem = stemOfWord(text);
  const concept = CONCEPT_OF.get(stem);
  const isFiller = !concept && (text.length === 1 || FILLER.has(text) || /^\d/.test(text));
  return { text, stem: termOf(stem), concept, isFiller, startsPhrase: PHRASE_STARTS.has(stem) };
});

const phraseOf = memoizeForScan((first: Word) =>
  memoize((second: Word): Word | undefined => {
    const concept = CONCEPT_OF.get(`${first.stem.name} ${second.stem.name}`);
    const stem = `${first.stem.name}_${second.stem.name}`;
    return (
      concept && {
        text: `${first.text} ${second.text}`,
        stem: termOf(stem),
        concept,
        isFiller: false,
        startsPhrase: false,
      }
    );
  }),
);

/** The words of an identifier or a title. Two that mean something else together, such as `sign in`, become one. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  let previous: Word | undefined;
  for (const written of wordsAsWritten(text)) {
    const word = wordOf(written);
    const phrase = previous?.startsPhrase ? phraseOf(previous)(word) : undefined;
    if (phrase && !previous?.isFiller) words.pop();
    previous = phrase ?? word;
    if (!previous.isFiller) words.push(previous);
  }
  return words;
}

/** What the built-in classifier sees of a test: words, by the part that they play in it. */
import type { Candidate } from '../../model/source-unit.ts';
import { childrenOf, type Expression, type Lambda, type Span } from '../../model/syntax.ts';
import { memoize } from '../../support/collections.ts';
import { hostilityOf } from './hostile.ts';
import { type Word, wordsOf } from './words.ts';

export interface Subject {
  file: string;
  candidate: Candidate;
  checkSpans: Span[];
  /** The same-file helpers that it calls. */
  helpers: Lambda[];
}

/** How much each role's terms count before any is learned. `any` repeats every word, so that roles share what they learn. */
const SHARES = { name: 3, suite: 1.5, check: 1.5, act: 1, setUp: 1, text: 0.7, hostile: 2.5, pair: 1, any: 3 };
export type Role = keyof typeof SHARES;
export const ROLES = Object.keys(SHARES) as Role[];

/** For each role, its terms and the source text that shows each. */
export type Signals = Record<Role, Map<string, string>>;

const LONGEST_TEXT = 160;
const LONGEST_NAME = 400;
const MOST_HELPERS = 4;
const identifierWords = memoize((text: string) => wordsOf(text.slice(0, LONGEST_NAME)));
/** A tag in a title is never a signal, or drift would mean nothing. */
const titleWords = (title: string): Word[] =>
  wordsOf(title.slice(0, LONGEST_NAME).replace(/(?<=^|[\s([`])@[\w:-]+/g, ''));
const suiteWords = memoize(titleWords);

/** A term counts for less where its role has many. */
export function strengthOf(role: Role, terms: ReadonlyMap<string, string>): number {
  return SHARES[role] / Math.sqrt(terms.size + 4);
}

export function signalsOf(subject: Subject): Signals {
  const terms = (): Map<string, string> => new Map();
  const signals = {
    name: terms(),
    suite: terms(),
    check: terms(),
    act: terms(),
    setUp: terms(),
    text: terms(),
    hostile: terms(),
    pair: terms(),
    any: terms(),
  };
  readNames(subject, signals);
  readCode(subject, signals);
  pairConcepts(signals);
  return signals;
}

function add({ any }: Signals, terms: Map<string, string>, words: readonly Word[], shown?: string): void {
  for (const { stem, concept, text } of words) {
    if (terms.has(stem)) continue;
    terms.set(stem, shown ?? text);
    any.set(stem, '');
    if (!concept || terms.has(concept)) continue;
    terms.set(concept, shown ?? text);
    any.set(concept, '');
  }
}

/** The enclosing suites' or class's names, and the test's own last. */
export function titlesOf({ declaration, fqcn, method }: Candidate): string[] {
  return 'titles' in declaration
    ? declaration.titles.map(({ text }) => text)
    : [fqcn.slice(fqcn.lastIndexOf('.') + 1), method];
}

function readNames({ file, candidate }: Subject, signals: Signals): void {
  const titles = titlesOf(candidate);
  const name = titleWords(titles.pop() ?? '');
  add(signals, signals.name, name);
  name.forEach((word, index) => {
    const next = name[index + 1];
    if (next) signals.name.set(`${word.stem}+${next.stem}`, '');
  });
  if (name[0]) signals.name.set(`^${name[0].concept ?? name[0].stem}`, name[0].text);
  const fileName = file.slice(file.lastIndexOf('/') + 1, file.lastIndexOf('.'));
  for (const title of [...titles.reverse(), fileName]) add(signals, signals.suite, suiteWords(title));
}

function readCode({ candidate, checkSpans, helpers }: Subject, signals: Signals): void {
  const { check, act, setUp } = signals;
  const checkEnds = new Map(checkSpans.map(({ start, end }) => [start, end]));
  const holdsCheck = ({ start, end }: Span): boolean =>
    checkSpans.some((span) => start <= span.start && span.end <= end);

  const visit = (expression: Expression, outer: Map<string, string>): void => {
    const terms = expression.kind !== 'name' && checkEnds.get(expression.start) === expression.end ? check : outer;
    if (expression.kind === 'literal') {
      const { text, isString } = expression;
      const hostility = isString && hostilityOf(text.slice(0, 2000));
      if (hostility) signals.hostile.set(...hostility).set('any', hostility[1]);
      if (text.length <= LONGEST_TEXT) add(signals, terms === check ? check : signals.text, identifierWords(text));
    } else if (expression.kind === 'call') {
      const { typeArguments, callee, args } = expression;
      if (typeArguments) add(signals, terms, identifierWords(typeArguments), typeArguments.slice(1, -1));
      visit(callee, terms);
      for (const argument of args) visit(argument, terms);
    } else {
      if ('name' in expression) add(signals, terms, identifierWords(expression.name), expression.name);
      if (expression.kind !== 'name') for (const child of childrenOf(expression)) visit(child, terms);
    }
  };

  // What a test exercises is the statement before its checks; the rest only sets the scene.
  const statements = candidate.body.body;
  const checking = statements.map(holdsCheck);
  statements.forEach((statement, index) => {
    visit(statement, checking[index] || (checking[index + 1] ?? true) ? act : setUp);
  });
  for (const helper of helpers.slice(0, MOST_HELPERS)) visit(helper, setUp);
  for (const input of candidate.inputs) visit(input, setUp);
  const { declaration } = candidate;
  for (const { name, args } of 'annotations' in declaration ? declaration.annotations : [])
    if (name === 'Test' || name.startsWith('ExpectedException'))
      for (const piece of (args?.expected ?? args?.expectedExceptions ?? args?.['0'] ?? []).flat()) {
        const expected = typeof piece === 'string' ? piece : piece.reference;
        add(signals, check, identifierWords(expected), expected);
      }
}

const pairName = memoize((kind: string) =>
  memoize((first: string) => memoize((second: string) => `${kind}${first}${second}`)),
);

/** "Rejects" says little and so does "token", but together they say much. */
function pairConcepts(signals: Signals): void {
  const conceptsIn = (role: Role): string[] => [...signals[role].keys()].filter((term) => term.startsWith('#'));
  const [name, suite, check] = [conceptsIn('name'), conceptsIn('suite'), conceptsIn('check')];
  const pair = (kind: string, firsts: string[], seconds: string[]): void => {
    for (const first of firsts) {
      const nameWith = pairName(kind)(first);
      for (const second of seconds) if (firsts !== seconds || first < second) signals.pair.set(nameWith(second), '');
    }
  };
  pair('nn', name, name);
  pair('ns', name, suite);
  pair('nc', name, check);
  pair('sc', suite, check);
}

/** What the built-in classifier sees of a test: words, by the part that they play in it. */
import type { Candidate, Subject } from '../../model/test-unit.ts';
import { memoizeForScan } from '../../support/collections.ts';
import { childrenOf, type Expression, type Span } from '../../syntax/expression.ts';
import { attackIn, hostilityOf } from './hostile.ts';
import { pairOf, type Term, termOf } from './terms.ts';
import { type Word, wordsOf } from './words.ts';

/**
 * `any` repeats every word, so that the roles share what they learn. `edge` is the first and last word of the
 * name. `own` are the words that set a test apart in its file, and `kin` those that are common there.
 */
export const ROLES = [
  'name',
  'suite',
  'check',
  'act',
  'setUp',
  'text',
  'hostile',
  'pair',
  'any',
  'folder',
  'edge',
  'own',
  'kin',
] as const;
export type Role = (typeof ROLES)[number];
const NAME = 0;
const SUITE = 1;
const CHECK = 2;
const ACT = 3;
const SET_UP = 4;
const TEXT = 5;
const HOSTILE = 6;
const PAIR = 7;
export const ANY = 8;
const FOLDER = 9;
const EDGE = 10;
export const OWN = 11;
export const KIN = 12;

export interface Signal {
  /** An index into `ROLES`. */
  role: number;
  term: Term;
  /** The role in which the source shows it, and the text there. Pairs show nothing. */
  shownIn: number;
  shown: string;
}

const LONGEST_TEXT = 160;
const LONGEST_NAME = 400;
const MOST_FOLDERS = 3;
const MOST_HELPERS = 4;
const identifierWords = memoizeForScan((text: string) => wordsOf(text.slice(0, LONGEST_NAME)));
/** A tag in a title is never a signal, or drift would mean nothing. */
const titleWords = (title: string): Word[] =>
  wordsOf(title.slice(0, LONGEST_NAME).replace(/(?<=^|[\s([`])@[\w:-]+/g, ''));
const suiteWords = memoizeForScan(titleWords);
const literalOf = memoizeForScan((text: string) => ({
  words: text.length <= LONGEST_TEXT ? wordsOf(text) : [],
  hostility: hostilityOf(text),
  attack: attackIn(text),
}));
const openingOf = memoizeForScan((term: Term) => termOf(`^${term.name}`));

const subjectOf = memoizeForScan((term: Term) => termOf(`of:${term.name}`));

const ATTACK = 'attack';

/** The literal, if it has one that only an attack would hold. */
export const attackAmong = (signals: readonly Signal[]): string | undefined =>
  signals.find(({ role, term }) => role === HOSTILE && term.name === ATTACK)?.shown;

let testNumber = 0;

export const signalsOf = (subject: Subject): Signal[] => signalsIn(subject.file, titlesOf(subject.candidate), subject);

/** `titles` end with the test's own. Without `code`, they are all that is known. */
export function signalsIn(file: string, titles: readonly string[], code?: Subject): Signal[] {
  const signals: Signal[] = [];
  testNumber++;
  readNames(file, [...titles], signals);
  if (code) readCode(code, signals);
  pairConcepts(signals);
  return signals;
}

/** Adds a term once for each role. */
function add(signals: Signal[], role: number, term: Term, shown = '', shownIn = role): void {
  const roles = term.lastTest === testNumber ? term.lastRoles : 0;
  if (roles & (1 << role)) return;
  term.lastTest = testNumber;
  term.lastRoles = roles | (1 << role);
  signals.push({ role, term, shownIn, shown });
  if (role <= TEXT && shown) add(signals, ANY, term, shown, role);
}

function addWords(signals: Signal[], role: number, words: readonly Word[], shown?: string): void {
  for (const { stem, concept, text } of words) {
    add(signals, role, stem, shown ?? text);
    if (concept) add(signals, role, concept, shown ?? text);
  }
}

/** The enclosing suites' or class's names, and the test's own last. */
export function titlesOf({ declaration, fqcn, method }: Candidate): string[] {
  return declaration.kind === 'call'
    ? declaration.titles.map(({ text }) => text)
    : [fqcn.slice(fqcn.lastIndexOf('.') + 1), method];
}

function readNames(file: string, titles: string[], signals: Signal[]): void {
  const name = titleWords(titles.pop() ?? '');
  addWords(signals, NAME, name);
  let previous: Word | undefined;
  for (const word of name) {
    add(signals, NAME, previous ? pairOf('next')(previous.stem)(word.stem) : openingOf(word.concept ?? word.stem));
    previous = word;
  }
  const [first] = name;
  const subject = suiteWords(titles.at(-1) ?? '').at(-1);
  if (first) add(signals, EDGE, openingOf(first.stem));
  if (previous) add(signals, EDGE, previous.stem);
  if (subject) add(signals, EDGE, subjectOf(subject.stem));
  const fileName = file.slice(file.lastIndexOf('/') + 1, file.lastIndexOf('.'));
  for (const title of [...titles.reverse(), fileName]) addWords(signals, SUITE, suiteWords(title));
  for (const folder of file.split('/').slice(-1 - MOST_FOLDERS, -1)) addWords(signals, FOLDER, suiteWords(folder), '');
}

function readCode({ candidate, checkSpans, helpers }: Subject, signals: Signal[]): void {
  const checkEnds = new Map(checkSpans.map(({ start, end }) => [start, end]));
  const holdsCheck = ({ start, end }: Span): boolean =>
    checkSpans.some((span) => start <= span.start && span.end <= end);

  // What a test exercises is the statement before its checks; the rest only sets the scene.
  const statements = candidate.body.body;
  const checking = statements.map(holdsCheck);
  statements.forEach((statement, index) => {
    visit(signals, checkEnds, statement, checking[index] || (checking[index + 1] ?? true) ? ACT : SET_UP);
  });
  for (const more of [...helpers.slice(0, MOST_HELPERS), ...candidate.inputs]) visit(signals, checkEnds, more, SET_UP);
  for (const expected of candidate.expected) addWords(signals, CHECK, identifierWords(expected), expected);
}

function visit(signals: Signal[], checkEnds: Map<number, number>, expression: Expression, outer: number): void {
  const role =
    outer !== CHECK && expression.kind !== 'name' && checkEnds.get(expression.start) === expression.end ? CHECK : outer;
  switch (expression.kind) {
    case 'literal': {
      const { words, hostility, attack } = literalOf(expression.text.slice(0, 2000));
      addWords(signals, role === CHECK ? CHECK : TEXT, words);
      if (hostility) for (const kind of [hostility[0], 'any']) add(signals, HOSTILE, termOf(kind), hostility[1]);
      if (attack) add(signals, HOSTILE, termOf(ATTACK), attack);
      break;
    }
    case 'name':
    case 'member':
    case 'property':
      addWords(signals, role, identifierWords(expression.name), expression.name);
      if (expression.kind !== 'name')
        visit(signals, checkEnds, expression.kind === 'member' ? expression.object : expression.value, role);
      break;
    case 'call': {
      const { typeArguments, callee, args } = expression;
      if (typeArguments) addWords(signals, role, identifierWords(typeArguments), typeArguments.slice(1, -1));
      visit(signals, checkEnds, callee, role);
      for (const argument of args) visit(signals, checkEnds, argument, role);
      break;
    }
    case 'binding':
      if (expression.value) visit(signals, checkEnds, expression.value, role);
      break;
    default:
      for (const item of childrenOf(expression)) visit(signals, checkEnds, item, role);
  }
}

/** "Rejects" says little and so does "token", but together they say much. */
function pairConcepts(signals: Signal[]): void {
  const concepts: [name: Term[], suite: Term[], check: Term[]] = [[], [], []];
  for (const { role, term } of signals) if (term.isConcept && role <= CHECK) concepts[role]?.push(term);
  const [name, suite, check] = concepts;
  const pair = (kind: string, firsts: Term[], seconds: Term[]): void => {
    for (const first of firsts) {
      const withFirst = pairOf(kind)(first);
      for (const second of seconds)
        if (firsts !== seconds || first.name < second.name) add(signals, PAIR, withFirst(second));
    }
  };
  pair('nn', name, name);
  pair('ns', name, suite);
  pair('nc', name, check);
  pair('sc', suite, check);
}

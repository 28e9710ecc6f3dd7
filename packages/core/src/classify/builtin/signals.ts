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

export const ROLES = ['name', 'suite', 'path', 'check', 'act', 'setUp', 'text', 'hostile', 'pair'] as const;
export type Role = (typeof ROLES)[number];

/** For each role, its terms and the source text that shows each. */
export type Signals = Record<Role, Map<string, string>>;

const LONGEST_TEXT = 160;
const MOST_HELPERS = 4;
const identifierWords = memoize(wordsOf);
/** A tag in a title is never a signal, or drift would mean nothing. */
const titleWords = (title: string): Word[] => wordsOf(title.replace(/(?<=^|[\s([`])@[\w:-]+/g, ''));
const suiteWords = memoize(titleWords);

function add(terms: Map<string, string>, words: readonly Word[], shown?: string): void {
  for (const { stem, concept, text } of words) {
    if (!terms.has(stem)) terms.set(stem, shown ?? text);
    if (concept && !terms.has(concept)) terms.set(concept, shown ?? text);
  }
}

export function signalsOf(subject: Subject): Signals {
  const signals = Object.fromEntries(ROLES.map((role) => [role, new Map()])) as Signals;
  readNames(subject, signals);
  readCode(subject, signals);
  pairConcepts(signals);
  return signals;
}

function readNames({ file, candidate: { declaration, fqcn, method } }: Subject, signals: Signals): void {
  const folders = file.split('/');
  const fileName = (folders.pop() ?? '').replace(/\.\w+$/, '');
  const titles = 'titles' in declaration ? declaration.titles.map(({ text }) => text) : [...fqcn.split('.').slice(-1), method];
  const name = titleWords(titles.pop() ?? '');
  add(signals.name, name);
  name.forEach((word, index) => {
    const next = name[index + 1];
    if (next) signals.name.set(`${word.stem} ${next.stem}`, `${word.text} ${next.text}`);
  });
  if (name[0]) signals.name.set(`^${name[0].concept ?? name[0].stem}`, name[0].text);
  for (const title of [...titles.reverse(), fileName]) add(signals.suite, suiteWords(title));
  for (const folder of folders.slice(-2)) add(signals.path, identifierWords(folder));
}

function readCode({ candidate, checkSpans, helpers }: Subject, signals: Signals): void {
  const isCheck = ({ start, end }: Span): boolean => checkSpans.some((span) => span.start === start && span.end === end);
  const holdsCheck = ({ start, end }: Span): boolean => checkSpans.some((span) => start <= span.start && span.end <= end);

  const visit = (expression: Expression, outer: 'check' | 'act' | 'setUp'): void => {
    const role = outer !== 'check' && expression.kind !== 'name' && isCheck(expression) ? 'check' : outer;
    if (expression.kind === 'literal') {
      const { text, isString } = expression;
      const [kind, shown = ''] = (isString && hostilityOf(text.slice(0, 2000))) || [];
      if (kind) signals.hostile.set(kind, shown).set('any', shown);
      if (text.length <= LONGEST_TEXT) add(signals[role === 'check' ? role : 'text'], text.length < 24 ? identifierWords(text) : wordsOf(text));
      return;
    }
    if ('name' in expression) add(signals[role], identifierWords(expression.name), expression.name);
    else if (expression.kind === 'call' && expression.typeArguments) add(signals[role], identifierWords(expression.typeArguments), expression.typeArguments.slice(1, -1));
    for (const child of childrenOf(expression)) visit(child, role);
  };

  // What a test exercises is the statement before its checks; the rest only sets the scene.
  const statements = candidate.body.body;
  const checking = statements.map(holdsCheck);
  statements.forEach((statement, index) => {
    visit(statement, checking[index] || (checking[index + 1] ?? true) ? 'act' : 'setUp');
  });
  for (const helper of helpers.slice(0, MOST_HELPERS)) visit(helper, 'setUp');
  for (const input of candidate.inputs) visit(input, 'setUp');
  const { declaration } = candidate;
  for (const { name, args } of 'annotations' in declaration ? declaration.annotations : [])
    if (name === 'Test' || name.startsWith('ExpectedException'))
      for (const piece of (args?.expected ?? args?.expectedExceptions ?? args?.['0'] ?? []).flat())
        add(signals.check, identifierWords(typeof piece === 'string' ? piece : piece.reference));
}

const pairName = memoize((kind: string) => memoize((first: string) => memoize((second: string) => `${kind}${first}${second}`)));

/** "Rejects" says little and so does "token", but together they say much. */
function pairConcepts(signals: Signals): void {
  const conceptsIn = (role: Role): [string, string][] => [...signals[role]].filter(([term]) => term.startsWith('#'));
  const [name, suite, check] = [conceptsIn('name'), conceptsIn('suite'), conceptsIn('check')];
  const pair = (kind: string, firsts: typeof name, seconds: typeof name): void => {
    for (const [first] of firsts)
      for (const [second] of seconds) if (firsts !== seconds || first < second) signals.pair.set(pairName(kind)(first)(second), '');
  };
  pair('nn', name, name);
  pair('ns', name, suite);
  pair('nc', name, check);
  pair('sc', suite, check);
}

/** How much one term of a role counts: less where there are many. */
export function weightInRole(role: Role, terms: number): number {
  return role === 'hostile' ? 1 : (role === 'name' ? 3 : 1.5) / Math.sqrt(terms + (role === 'name' ? 6 : 4));
}

/** The one search of every view. */
import { stemmer } from 'stemmer';
import type { PageControl } from '../src/report/html/data.ts';
import { memoize } from '../src/support/collections.ts';
import { asvsNumber, CHAPTERS, REQUIREMENTS, sectionOf } from '../src/vocabulary/asvs.ts';
import { type Guard, type Test, tests } from './report.ts';
import { sectionText } from './words.ts';

const SHORTEST_STEM = 4;
const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function patternOf(word: string): RegExp {
  // A number such as 6.2 must start one, so that it does not find 16.2.
  const number = asvsNumber(word) ?? /^v?(\d+(?:\.\d+)+)$/i.exec(word)?.[1];
  if (number) return new RegExp(`(?<![\\d.])${escaped(number)}(?!\\d)`);
  // "timeout" finds "times out", and "login" finds "logged in".
  const [, verb, particle = ''] = /^([a-z]{3,})(out|in|on)$/i.exec(word) ?? [];
  const stem = /^[a-z]+$/i.test(word) ? stemmer(word).replace(/i$/, '') : word;
  const own = escaped(stem.length >= SHORTEST_STEM ? stem : word);
  return new RegExp(verb ? `${own}|${verb}[a-z]{0,4}[ _-]?${particle}(?![a-z])` : own, 'i');
}

/** Every word must be there, in any of its forms. */
export function searchFor(query = ''): (text: string) => boolean {
  const patterns = query.split(/\s+/).filter(Boolean).map(patternOf);
  return (text) => patterns.every((pattern) => pattern.test(text));
}

/** What a row is found by, apart from what it shows. */
type Hidden = [what: string, text: string][];

/** Says why a row matches, where what it shows does not. */
export function whyFound(query: string | undefined, shown: string, hidden: Hidden): string | undefined {
  const missing = (query ?? '').split(/\s+/).filter((word) => word && !searchFor(word)(shown));
  const reasons = hidden.filter(([, text]) => missing.some((word) => searchFor(word)(text)));
  return reasons.length > 0
    ? `Found by ${reasons
        .slice(0, 2)
        .map(([what, text]) => `its ${what} ${text}`)
        .join(', and ')}`
    : undefined;
}

const requirementText = (id: string): string => `${id} ${REQUIREMENTS.get(asvsNumber(id) ?? '')?.title ?? ''}`;
const joined = (shown: string, hidden: Hidden): string => [shown, ...hidden.map(([, text]) => text)].join('\n');

export const shownOfControl = ({ id, title, owner = '', satisfies = [] }: Linkable): string =>
  [id, title, owner, ...satisfies].join(' ');

export type Linkable = Pick<PageControl, 'id' | 'title'> & Partial<PageControl>;

export function hiddenOfControl({ id, satisfies = [], group = '', tests: own = [] }: Linkable): Hidden {
  const tags = own
    .slice(0, 20)
    .flatMap((index) => tests[index]?.tags.split(' ') ?? [])
    .filter(asvsNumber);
  const sections = [id, ...satisfies].flatMap((each) => sectionOf(each) ?? []);
  return [
    ...satisfies.map((each): Hidden[number] => ['requirement', requirementText(each)]),
    ...tags.map((tag): Hidden[number] => ["tests' tag", requirementText(tag)]),
    ...sections.map((section): Hidden[number] => ['section', sectionText(section)]),
    ...sections.map((section): Hidden[number] => ['chapter', CHAPTERS.get(section.split('.')[0] ?? '') ?? '']),
    ['group', group],
  ];
}

export const wordsOfControl = memoize((control: Linkable) => joined(shownOfControl(control), hiddenOfControl(control)));

export const shownOfTest = ({ method, displayName, file, categories }: Test): string =>
  `${method} ${displayName} ${file} ${categories}`;

export const hiddenOfTest = ({ fqcn, tags, controls, sections: [section] }: Test): Hidden => [
  ['class', fqcn],
  ['tags', tags],
  ...controls.map((control): Hidden[number] => ['control', shownOfControl(control)]),
  ['suggested section', section ? sectionText(section) : ''],
];

const testWords: (string | undefined)[] = [];
export const wordsOfTest = (test: Test): string =>
  (testWords[test.index] ??= joined(shownOfTest(test), hiddenOfTest(test)));

export const shownOfGuard = ({ code, file, line, kind, state, entryPoints }: Guard): string =>
  `${code} ${file}:${line} ${kind} ${state} ${entryPoints[0]?.name ?? ''}`;

export const hiddenOfGuard = ({ id, within, entryPoints, controls }: Guard): Hidden => [
  ['function', within],
  ['id', id],
  ...entryPoints.slice(1).map(({ name }): Hidden[number] => ['entry point', name]),
  ...controls.map((control): Hidden[number] => ['control', shownOfControl(control)]),
];

export const wordsOfGuard = memoize((guard: Guard) => joined(shownOfGuard(guard), hiddenOfGuard(guard)));

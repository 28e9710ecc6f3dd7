import type { Title } from '../../../model/facts.ts';
import { append } from '../../../support/collections.ts';

/** Whether a runner could have reported `title` as `reported`. */
export function titleMatches({ text, pieces }: Title, reported: string): boolean {
  if (!pieces || text === reported) return text === reported || text.trim() === reported;
  const first = pieces[0] ?? '';
  const last = pieces.at(-1) ?? '';
  if (!reported.startsWith(first) || !reported.endsWith(last)) return false;
  let at = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = reported.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return at <= reported.length - last.length;
}

/** Suites that a helper or wrapper adds at run time may stand between the declared ones if `isOpen`. */
export function pathMatches(declared: readonly Title[], reported: readonly string[], isOpen: boolean): boolean {
  const own = declared.at(-1);
  if (!own || (!isOpen && declared.length !== reported.length) || !titleMatches(own, reported.at(-1) ?? ''))
    return false;
  let at = 0;
  for (const suite of declared.slice(0, -1)) {
    while (at < reported.length - 1 && !titleMatches(suite, reported[at] ?? '')) at++;
    if (at++ >= reported.length - 1) return false;
  }
  return true;
}

/** The whole path as one title, for reports that join it with `separator`. */
export function flatten(titles: readonly Title[], separator: string): Title {
  const pieces = [''];
  titles.forEach((title, index) => {
    const [first = '', ...rest] = title.pieces ?? [title.text];
    pieces.push(`${pieces.pop() ?? ''}${index > 0 ? separator : ''}${first}`, ...rest);
  });
  return { text: titles.map(({ text }) => text).join(separator), pieces: pieces.length > 1 ? pieces : undefined };
}

/** Whether it has at least so many fixed characters. One without any matches everything. */
export function isTelling({ text, pieces }: Title, least: number): boolean {
  return (pieces?.join('') ?? text).replace(/\s/g, '').length >= least;
}

/** The words that any text which matches has too: those with a fixed end on both sides. */
function wholeWords(pieces: readonly string[]): string[] {
  return pieces.flatMap((piece, at) =>
    piece
      .split(/\s/)
      .slice(at === 0 ? 0 : 1, at === pieces.length - 1 ? undefined : -1)
      .filter(Boolean),
  );
}

const LONGEST_BEGINNING = 24;

/** Finds the items whose titles match a text, without trying each: a pattern is filed under its rarest word. */
export class TitleIndex<T> {
  private readonly literal = new Map<string, T[]>();
  private readonly byWord = new Map<string, { item: T; title: Title }[]>();

  constructor(items: readonly T[], titlesOf: (item: T) => Title | Title[]) {
    const patterns: { item: T; title: Title; words: string[] }[] = [];
    const counts = new Map<string, number>();
    for (const item of items)
      for (const title of [titlesOf(item)].flat()) {
        append(this.literal, title.text.trim(), item);
        if (!title.pieces) continue;
        // A pattern without a whole word is filed under its beginning.
        const words = [...wholeWords(title.pieces), `^${title.pieces[0]?.slice(0, LONGEST_BEGINNING) ?? ''}`];
        patterns.push({ item, title, words });
        for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
      }
    const cost = (word: string): number => (word === '^' ? Infinity : (counts.get(word) ?? 0));
    for (const pattern of patterns)
      append(
        this.byWord,
        pattern.words.reduce((rarest, word) => (cost(word) < cost(rarest) ? word : rarest)),
        pattern,
      );
  }

  find(text: string): T[] {
    const found = new Set(this.literal.get(text.trim()));
    if (this.byWord.size === 0) return [...found];
    const beginnings = Array.from(
      { length: Math.min(text.length, LONGEST_BEGINNING) + 1 },
      (_, end) => `^${text.slice(0, end)}`,
    );
    for (const word of new Set([...text.split(/\s/), ...beginnings]))
      for (const { item, title } of this.byWord.get(word) ?? []) if (titleMatches(title, text)) found.add(item);
    return [...found];
  }
}

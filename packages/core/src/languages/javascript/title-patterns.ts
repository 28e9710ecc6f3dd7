import type { CallFacts, DiscoveredTest, Title } from '../../model/facts.ts';

export function callOf({ facts }: DiscoveredTest): CallFacts {
  return facts.declaration as CallFacts;
}

/** Whether a runner could have reported `title` as `reported`. */
export function titleMatches({ text, pieces }: Title, reported: string): boolean {
  if (!pieces || text === reported) return text === reported || text.trim() === reported;
  const [first = '', last = ''] = [pieces[0], pieces.at(-1)];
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

import type { Title, TitleTemplate } from '../../model/facts.ts';

/** The template of a wrapper that calls another. `passed` is how the outer one makes the inner one's first argument. */
export function composed(inner: TitleTemplate, passed: TitleTemplate | undefined): TitleTemplate {
  return passed ? inner.flatMap((part) => (part === 0 ? passed : typeof part === 'number' ? [null] : [part])) : inner;
}

/** The title that the runner gets, given the wrapper's arguments. */
export function titleFrom(template: TitleTemplate, args: readonly Title[]): Title {
  const pieces = [''];
  for (const part of template) {
    const title: Title | undefined = typeof part === 'string' ? { text: part } : args[part ?? -1];
    const [first = '', ...rest] = title ? (title.pieces ?? [title.text]) : ['', ''];
    pieces.push((pieces.pop() ?? '') + first, ...rest);
  }
  return { text: pieces.join('…'), pieces: pieces.length > 1 ? pieces : undefined };
}

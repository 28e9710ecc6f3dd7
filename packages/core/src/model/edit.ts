import type { Span } from '../syntax/expression.ts';

/** Replaces a span of a file's text. */
export interface Edit extends Span {
  text: string;
}

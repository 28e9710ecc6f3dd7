import type { Literal, Span } from '../../syntax/expression.ts';

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', s: ' ', '0': '\0' };

/** Reads the string forms of Java and C#: plain, verbatim, and raw or text block. */
export function stringLiteral({ start, end }: Span, written: string): Literal {
  let text: string;
  if (written.startsWith('"""')) text = written.replace(/^"+|"+(u8)?$/g, '').trim();
  else if (written.startsWith('@')) text = written.slice(2, written.lastIndexOf('"')).replaceAll('""', '"');
  else text = unescaped(written.slice(1, written.lastIndexOf('"')));
  return { kind: 'literal', start, end, text, isString: true };
}

export const unescaped = (content: string): string => content.replace(/\\(u[\da-fA-F]{4}|.)/g, unescape);

function unescape(_: string, code: string): string {
  return code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
}

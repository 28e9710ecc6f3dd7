import type { Constant } from '../../model/facts.ts';
import { chainOf, type Expression, type Literal, type Span } from '../../model/syntax.ts';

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

/** An annotation argument's values: one for each element if it is an array. */
export function constantsOf(expression: Expression): Constant[] {
  return expression.kind === 'group' && expression.role === 'list'
    ? expression.items.map(constantOf)
    : [constantOf(expression)];
}

export function constantOf(expression: Expression): Constant {
  if (expression.kind === 'literal') return [expression.text];
  if (expression.kind === 'group') return expression.items.flatMap(constantOf);
  const names = chainOf(expression).links.map((link) => link.name);
  const [argument] = expression.kind === 'call' ? expression.args : [];
  // `nameof(X)` and `X.class` stand for the simple name.
  if (argument && names[0] === 'nameof') return [chainOf(argument).links.at(-1)?.name ?? ''];
  return names.at(-1) === 'class' ? [names.at(-2) ?? ''] : [{ reference: names.join('.') }];
}

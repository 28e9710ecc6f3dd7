import type { Given, Title, TitleTemplate } from '../../../model/facts.ts';
import type { Expression } from '../../../syntax/expression.ts';

/** What Jest and Vitest fill in for a row of an `each` table. */
const PLACEHOLDER = /%[sdifjoOpc#$%]|\$(?:[\p{L}\d_$]+(?:\.[\p{L}\d_$]+)*|#)/u;

export function titleOf(expression: Expression, text: string, hasTable: boolean): Title {
  const isLiteral = expression.kind === 'literal' && expression.isString;
  const fixed = isLiteral ? [expression.text] : piecesOf(expression);
  const pieces = hasTable ? fixed.flatMap((piece) => piece.split(PLACEHOLDER)) : fixed;
  const written = isLiteral ? expression.text : text.slice(expression.start, expression.end).replace(/\s*\n\s*/g, ' ');
  return isLiteral && pieces.length === 1 ? { text: written } : { text: written, pieces };
}

/** The title of a table's test. `$name` is a property of the `row`, where a wrapper's caller gives that. */
export function withPlaceholders(template: TitleTemplate, row: Given | undefined): TitleTemplate {
  const parts = new RegExp(`(${PLACEHOLDER.source})`, 'u');
  return template.flatMap((part): TitleTemplate => {
    if (typeof part !== 'string') return [part];
    // Runners quote and shorten what they put in, each in its own way.
    return part
      .split(parts)
      .flatMap((piece, at): TitleTemplate =>
        at % 2 === 0
          ? [piece]
          : row && /^\$\w+$/.test(piece)
            ? [null, { at: row.at, key: piece.slice(1) }, null]
            : [null],
      );
  });
}

function piecesOf(expression: Expression): string[] {
  if (expression.kind !== 'group' || expression.role !== 'text') return ['', ''];
  const pieces = [''];
  for (const item of expression.items) {
    if (item.kind === 'literal' && item.isString) pieces.push((pieces.pop() ?? '') + item.text);
    else pieces.push('');
  }
  return pieces;
}

/** `@word`, but not an address or a package name such as `@scope/name`. */
export function tagsInTitle({ text }: Title): string[] {
  return Array.from(
    text.matchAll(/(?<=^|[\s([`])@(\p{L}[\p{L}\d_:-]*(?:(?<=\d)\.\d[\d:]*)*)(?![\p{L}\d_:/-]|\.\w)/gu),
    (match) => match[1] ?? '',
  );
}

export function tagsInDocblock(comment: string): string[] {
  return Array.from(comment.matchAll(/@group[ \t]+([^\s*]+)/g), (match) => match[1] ?? '');
}

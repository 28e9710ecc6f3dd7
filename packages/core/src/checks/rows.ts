/** The rows of a test's tables, as digests that change only when their values do. */
import { ROW_DIGEST_LENGTH, type Rows } from '../model/test-case.ts';
import { sha256 } from '../support/text.ts';
import { childrenOf, type Expression } from '../syntax/expression.ts';
import { lookUp, type Scope } from '../syntax/scope.ts';

/** These only name a row. */
const LABEL = /^(?:_?name|desc(?:ription)?|title|id|label|msg|message|comment|why|(?:test|case|display)_?name)$/i;
const DEEPEST = 12;

function textOf(expression: Expression, scope: Scope, depth: number): string {
  const inner = (each: Expression): string => textOf(each, scope, depth + 1);
  if (depth > DEEPEST) return '';
  switch (expression.kind) {
    case 'literal':
      return JSON.stringify(
        expression.text
          .replace(/\s+/g, ' ')
          .replace(/ ?([,|]) ?/g, '$1')
          .trim(),
      );
    case 'name': {
      const variable = lookUp(scope, expression.name);
      const value = variable?.property ? undefined : variable?.value;
      if (value?.kind === 'literal') return inner(value);
      return /^\p{Lu}[\p{Lu}\d_]+$|(?:Error|Exception)$|^[eE]rr\p{Lu}|^undefined$/u.test(expression.name)
        ? expression.name
        : '_';
    }
    case 'member':
      return expression.name === 'class' ? inner(expression.object) : expression.name;
    case 'property':
      return depth < 2 && LABEL.test(expression.name) ? '' : inner(expression.value);
    case 'call':
      return `(${expression.args.map(inner).filter(Boolean).join()})`;
    default: {
      const operator = expression.kind === 'group' ? (expression.operator ?? '') : '';
      return `${operator}(${childrenOf(expression).map(inner).filter(Boolean).join()})`;
    }
  }
}

export function digestsOf(rows: readonly Expression[], scope: Scope): Rows {
  return rows.map((row) => sha256(textOf(row, scope, 0)).slice(0, ROW_DIGEST_LENGTH));
}

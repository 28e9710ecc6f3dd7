/** What decorators and `pytestmark` say of a test. */
import type { Mark } from '../../../model/facts.ts';
import { lastPart } from '../../../support/text.ts';
import { namedIn } from '../../../syntax/builders.ts';
import { chainOf, type Expression, group } from '../../../syntax/expression.ts';
import { truthOf } from '../../../syntax/flow.ts';
import { lookUp, type Scope } from '../../../syntax/scope.ts';
import { itemsIn, type Table, tableIn } from '../../../syntax/tables.ts';

/** The names of the marks that stand for them. */
export const MARKS = {
  tag: 'tag',
  skip: 'skip',
  expectsFailure: 'xfail',
  /** Some rows are expected to fail, or all under a condition. */
  mayFail: 'xfail in part',
  hasRows: 'parametrize',
  /** A fixture, or something with `__test__ = False`. */
  noTest: 'not a test',
  isTest: 'a test',
  /** Defined under a condition, so that a later namesake need not replace it. */
  conditional: 'conditional',
  hasConstructor: 'constructor',
} as const;

const mark = (name: string): Mark[] => [{ name }];
const tag = (text: string): Mark => ({ name: MARKS.tag, values: [text] });

/** A name as its module knows it, whatever it was imported as. */
export function fullName(expression: Expression, scope: Scope): string {
  const [root = '', ...rest] = chainOf(expression).links.map(({ name }) => name);
  const imported = lookUp(scope, root)?.imported;
  if (!imported) return [root, ...rest].join('.');
  return [imported.name === '*' ? imported.from : `${imported.from.replace(/\.$/, '')}.${imported.name}`, ...rest].join(
    '.',
  );
}

export function marksOf(expression: Expression, scope: Scope, depth = 0): Mark[] {
  if (expression.kind === 'group') return expression.items.flatMap((item) => marksOf(item, scope, depth));
  const alias = expression.kind === 'name' && depth < 5 ? lookUp(scope, expression.name)?.value : undefined;
  if (alias) return marksOf(alias, scope, depth + 1);

  const name = fullName(expression, scope);
  const args = expression.kind === 'call' ? expression.args : [];
  const condition = namedIn(args, /^condition$/) ?? args.find(({ kind }) => kind !== 'property');
  // pytest evaluates a condition that is a string.
  const holds = condition?.kind === 'literal' && condition.isString ? undefined : truthOf(condition);
  const pytestMark = /(?:^|\.)mark\.(\w+)(?:\.with_args)?$/.exec(name)?.[1];
  const last = pytestMark ?? name.slice(name.lastIndexOf('.') + 1);
  if (last === 'skip' || (/^skip[iI]f$/.test(last) && holds) || (last === 'skipUnless' && holds === false))
    return mark(MARKS.skip);
  if (last === 'expectedFailure' || (last === 'xfail' && (!condition || holds))) return mark(MARKS.expectsFailure);
  if (last === 'xfail' && holds === undefined) return mark(MARKS.mayFail);
  if (/^(?:parametrize|expand|data|given)$/.test(last)) {
    const rows = rowsOf(expression, scope) ?? [];
    const mayFail = rows.some((row) =>
      marksOfRow(row, scope).some((each) => each.name === MARKS.expectsFailure || each.name === MARKS.mayFail),
    );
    return [...mark(MARKS.hasRows), ...(mayFail ? mark(MARKS.mayFail) : [])];
  }
  if (pytestMark) return /^(?:skipif|xfail|usefixtures|filterwarnings)$/.test(last) ? [] : [tag(last)];
  if (/^(?:\w*fixture|property|cached_property|nottest|contextmanager)$/.test(last)) return mark(MARKS.noTest);
  if (!/^django\.test\.(?:utils\.)?tag$/.test(name)) return [];
  return args.flatMap((argument) => (argument.kind === 'literal' ? tag(argument.text) : []));
}

/** Whether a statement ends the test, or the import of its module, as skipped. */
export function skips(statement: Expression | undefined, scope: Scope): boolean {
  const [call] = statement?.kind === 'group' && /^(?:statement|throw)$/.test(statement.role) ? statement.items : [];
  return call?.kind === 'call' && /^pytest\.skip$|^this\.skipTest$|\bSkipTest$/.test(fullName(call, scope));
}

function valuesOf(decorator: Expression): Expression | undefined {
  if (decorator.kind !== 'call') return undefined;
  return (
    namedIn(decorator.args, /^argvalues$/) ?? decorator.args[chainOf(decorator).links.at(-1)?.name === 'expand' ? 0 : 1]
  );
}

function rowsOf(decorator: Expression, scope: Scope): Expression[] | undefined {
  const values = valuesOf(decorator);
  return values && itemsIn(values, scope, () => true);
}

function marksOfRow(row: Expression, scope: Scope): Mark[] {
  const marks = row.kind === 'call' ? namedIn(row.args, /^marks$/) : undefined;
  return marks ? marksOf(marks, scope) : [];
}

/** The rows of `parametrize` and its like, without those that are switched off. */
export function tableOf(decorator: Expression, scope: Scope, text: string): Table | undefined {
  const name = lastPart(fullName(decorator, scope));
  const table = name === 'parametrize' || name === 'expand' ? tableIn(valuesOf(decorator), scope, text) : undefined;
  const isOff = (row: Expression): boolean =>
    marksOfRow(row, scope).some((each) => each.name === MARKS.skip || each.name === MARKS.expectsFailure);
  // `pytest.param(a, b, id="x")` is the row `(a, b)`.
  const bare = (row: Expression): Expression => {
    const values =
      row.kind === 'call' && lastPart(fullName(row, scope)) === 'param'
        ? row.args.filter(({ kind }) => kind !== 'property')
        : undefined;
    return !values ? row : values.length === 1 && values[0] ? values[0] : group('list', row, values);
  };
  return (
    table && {
      rows: table.rows.filter((row) => !isOff(row)).map(bare),
      cases: name === 'parametrize' ? table.cases : 0,
    }
  );
}

export const has = (marks: readonly Mark[], name: string): boolean => marks.some((mark) => mark.name === name);

/** Collections that are written out in the source, such as the rows that a test is run with. */
import type { Expression } from './expression.ts';
import { lookUp, type Scope, type Variable } from './scope.ts';

/** The values that a test is run with. */
export interface Table {
  rows: Expression[];
  /** The least number of executions that a whole run reports for them. */
  cases: number;
}

const MAKES_LIST =
  /^(?:of|asList|(?:mutable|array|linked|hash|int|long)?(?:[lL]ist|[sS]et|[aA]rray|[sS]equence|[mM]ap)Of|empty[A-Z]?\w*|Empty)$/;
const KEEPS_ITEMS =
  /^(?:stream|iterator|items|entries|values|toList|ToList|ToArray|AsEnumerable|asSequence|withIndex)$/;
const WRAPS_ITEMS = /^(?:enumerate|list|tuple|set|sorted|entries|values|stream|freeze)$/;
const COLLECTION = /(?:List|Set|Map|Array|Dictionary|Data|^list|^tuple|^set|^dict)$/;
const DEEPEST = 6;

/** The items of a collection, if the source lists them. `follows` says whether a variable still holds its first value. */
export function itemsIn(
  expression: Expression,
  scope: Scope,
  follows: (variable: Variable, name: string) => boolean,
  depth = 0,
): Expression[] | undefined {
  const inside = (inner: Expression | undefined, home = scope): Expression[] | undefined =>
    inner && depth < DEEPEST ? itemsIn(inner, home, follows, depth + 1) : undefined;
  if (expression.kind === 'name') {
    const variable = lookUp(scope, expression.name);
    return variable?.value && !variable.property && follows(variable, expression.name)
      ? inside(variable.value, variable.scope)
      : undefined;
  }
  if (expression.kind === 'group') {
    if (expression.role === 'list' || expression.isArray) return expression.items;
    // `new int[] {1, 2}` ends in its elements.
    const last = expression.items.at(-1);
    return expression.role === 'other' &&
      !expression.operator &&
      !expression.isIrregular &&
      last?.kind === 'group' &&
      (last.role === 'list' || last.isArray) &&
      last.end === expression.end
      ? last.items
      : undefined;
  }
  if (expression.kind !== 'call') return undefined;
  const { callee, args, form } = expression;
  const name = 'name' in callee ? callee.name : '';
  if (
    COLLECTION.test(name) &&
    args.length === 0 &&
    (form === 'new' || callee.kind === 'name') &&
    !lookUp(scope, name) &&
    /^(?:Array|Linked|Hash|Tree)?\p{L}[a-z]*$/u.test(name)
  )
    return [];
  if (form === 'new') return name === '' || COLLECTION.test(name) ? inside(args.at(-1)) : undefined;
  if (callee.kind === 'member' && args.length === 0 && KEEPS_ITEMS.test(name)) return inside(callee.object);
  if (args.length === 1 && WRAPS_ITEMS.test(name)) return inside(args[0]);
  const isOfLibrary =
    callee.kind === 'name'
      ? !lookUp(scope, name)?.value
      : callee.kind === 'member' &&
        callee.object.kind === 'name' &&
        /^(?:List|Set|Map|Arrays?|\w*Stream|Collections|Enumerable|Immutable\w+)$/.test(callee.object.name);
  return isOfLibrary && MAKES_LIST.test(name) ? args : undefined;
}

/** Rows that are there for certain. A name may spread any number, and a runner may drop a repeated one. */
export function certainRows(rows: readonly Expression[], text: string): number {
  const written = rows.filter(
    (row) => !/^(?:\.\.|\*)/.test(text.slice(row.start, row.start + 2)) && text[row.start - 1] !== '*',
  );
  return new Set(written.map(({ start, end }) => text.slice(start, end).replace(/\s/g, ''))).size;
}

/** Whether a variable may be taken for its first value: nothing in the file assigns it again or takes from it. */
export function isLeftAlone(text: string, name: string): boolean {
  const word = name.replaceAll('$', '\\$');
  const changes = new RegExp(
    String.raw`(?<![\w.])${word}(?:\s*=(?![=>])|\.(?:pop|remove\w*|splice|shift|clear)\()`,
    'gi',
  );
  return (text.match(changes)?.length ?? 0) < 2;
}

/** The rows of tables that are crossed with each other. */
export function crossed(tables: readonly (Table | undefined)[]): Table | undefined {
  const known = tables.filter((table) => table !== undefined);
  if (known.length === 0) return undefined;
  return { rows: known.flatMap(({ rows }) => rows), cases: known.reduce((all, { cases }) => all * cases, 1) };
}

/** The table that an expression stands for, each row of which is one execution. */
export function tableIn(expression: Expression | undefined, scope: Scope, text: string): Table | undefined {
  const rows = expression && itemsIn(expression, scope, (_, name) => isLeftAlone(text, name));
  return rows && { rows, cases: certainRows(rows, text) };
}

const CALLS_FOR_EACH = /^(?:[fF]orEach\w*|each|map|onEach|forAll|every)$/;

/** What a loop or a call such as `forEach` goes through. */
export function collectionOf(expression: Expression): Expression | undefined {
  if (expression.kind === 'group') {
    const [head] = expression.items;
    return expression.isLoop && head?.kind === 'binding' ? head.value : undefined;
  }
  if (expression.kind !== 'call' || expression.args.at(-1)?.kind !== 'lambda') return undefined;
  const { callee, args } = expression;
  if (callee.kind === 'name') return callee.name === 'repeat' ? args[0] : undefined;
  return callee.kind === 'member' && CALLS_FOR_EACH.test(callee.name) ? callee.object : undefined;
}

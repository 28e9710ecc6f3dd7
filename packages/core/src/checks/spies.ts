/** Spies that are written by hand: a function that the test hands over, and that does little but write down its calls. */
import { childrenOf, type Expression, type Lambda, type Link } from '../syntax/expression.ts';

/** These run their callback on a result or an event, so what that stores is an outcome. */
const READS_RESULT =
  /^(?:(?:before|after)\w*|then|catch|finally|forEach|ForEach|map|filter|on|on[A-Z]\w*|once|subscribe|Subscribe|end|expect|doOn\w+|add\w*Listener|Promise|set(?:Timeout|Immediate))$/;

/** The variable in which a statement counts a call, or keeps its arguments. */
function noteIn(statement: Expression, parameters: readonly string[]): string | undefined {
  const [note] = statement.kind === 'group' ? statement.items : [];
  const isTrue = (value: Expression | undefined): boolean => value?.kind === 'literal' && value.text === 'true';
  const isParameter = (value: Expression): boolean =>
    value.kind === 'name'
      ? parameters.includes(value.name)
      : value.kind !== 'call' && childrenOf(value).some(isParameter);
  if (note?.kind === 'binding') return !note.declares && isTrue(note.value) ? note.targets[0]?.name : undefined;
  if (note?.kind === 'group')
    return note.operator === '++' && note.items[0]?.kind === 'name' ? note.items[0].name : undefined;
  if (note?.kind !== 'call' || note.callee.kind !== 'member' || note.callee.object.kind !== 'name') return undefined;
  const { name, object } = note.callee;
  const keeps =
    name === 'set'
      ? isTrue(note.args[0])
      : /^(?:push|add)$/i.test(name)
        ? note.args.some(isParameter)
        : /^(?:incrementAndGet|getAndIncrement)$/.test(name);
  return keeps ? object.name : undefined;
}

/** A function that answers with more than a plain value is part of what is tested. */
const givesPlainValue = (statement: Expression): boolean =>
  statement.kind === 'group' &&
  statement.role === 'return' &&
  statement.items.every(
    (item) =>
      item.kind !== 'call' ||
      (item.args.every(({ kind }) => kind === 'literal') &&
        item.callee.kind === 'member' &&
        /^(?:resolve|FromResult|empty|just)$/.test(item.callee.name)),
  );

/** The variables that a spy writes to; none if the function is no spy. `taker` is the call that it is given to. */
export function spiedVariables({ body, parameters }: Lambda, taker: Link | undefined): string[] {
  if (body.length > 3 || READS_RESULT.test(taker?.name ?? '')) return [];
  // A callback that a call takes directly is more often its way to hand out results.
  const names = taker ? [] : parameters.flat().map(({ name }) => name);
  const notes = body.map((statement) => noteIn(statement, names));
  return body.every((statement, at) => notes[at] ?? givesPlainValue(statement))
    ? notes.flatMap((name) => name ?? [])
    : [];
}

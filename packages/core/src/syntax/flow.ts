/** What can be told of a piece of code without running it. */
import { chainOf, type Expression } from './expression.ts';

const LOGGING =
  /^_?(?:console|log(?:ger)?|debug|trace|std(?:out|err)|\w*output\w*|testContext)$|^(?:print\w*|writeLine)$/i;
const COMPARISONS: Record<string, ((a: number, b: number) => boolean) | undefined> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** A condition's value, if that is the same on every run. */
export function truthOf(expression: Expression | undefined): boolean | undefined {
  if (expression?.kind === 'literal')
    return expression.isString ? expression.text !== '' : !/^(?:false|null|0)$/.test(expression.text);
  if (expression?.kind !== 'group' || !expression.operator) return undefined;
  const { operator, items } = expression;
  const [left, right] = items;
  if (operator === '!') return truthOf(left) === undefined ? undefined : !truthOf(left);
  if (operator === '||' || operator === '&&') {
    const values = items.map(truthOf);
    const deciding = operator === '||';
    return values.includes(deciding) ? deciding : values.includes(undefined) ? undefined : !deciding;
  }
  if (operator === '===' && left?.kind === 'name' && right?.kind === 'name' && left.name === right.name) return true;
  if (items.length !== 2 || left?.kind !== 'literal' || right?.kind !== 'literal' || left.isString !== right.isString)
    return undefined;
  if (/^[=!]==?$/.test(operator)) return (left.text === right.text) === operator.startsWith('=');
  return Number.isNaN(Number(left.text) + Number(right.text))
    ? undefined
    : COMPARISONS[operator]?.(Number(left.text), Number(right.text));
}

/** Whether nothing after this statement runs. */
export function alwaysReturns(statement: Expression | undefined): boolean {
  if (statement?.kind === 'conditional') {
    const truth = truthOf(statement.test);
    return (truth === false || alwaysReturns(statement.then)) && (truth === true || alwaysReturns(statement.otherwise));
  }
  if (statement?.kind !== 'group' || statement.isIrregular) return false;
  return statement.role === 'return' || (statement.role === 'block' && statement.items.some(alwaysReturns));
}

/** Whether a handler of errors does nothing with one but write it down. */
export function onlyLogs(handler: Expression): boolean {
  if (handler.kind === 'lambda') return handler.body.every(onlyLogs);
  if (handler.kind === 'conditional')
    return onlyLogs(handler.then) && (!handler.otherwise || onlyLogs(handler.otherwise));
  if (handler.kind === 'group')
    return handler.role !== 'throw' && handler.role !== 'assert' && handler.items.every(onlyLogs);
  if (handler.kind === 'literal') return handler.text === 'null';
  if (handler.kind === 'name') return handler.name === 'undefined';
  return (
    (handler.kind === 'call' || handler.kind === 'member') &&
    chainOf(handler).links.some(({ name }) => LOGGING.test(name))
  );
}

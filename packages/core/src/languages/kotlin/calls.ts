/** Kotlin's ways to write a check that the common analysis knows in another spelling. */
import { onlyLogs } from '../../model/flow.ts';
import { type Call, chainOf, childrenOf, type Expression, group } from '../../model/syntax.ts';
import { literalAt, memberOf, nameAt } from '../shared/expressions.ts';

const saysNotCalled = (expression: Expression): boolean =>
  expression.kind === 'call'
    ? chainOf(expression).links.at(-1)?.name === 'wasNot'
    : childrenOf(expression).some(saysNotCalled);

export function asChecksRead(call: Call): Expression {
  const { callee, args } = call;
  const [first, last] = [args[0], args.at(-1)];
  if (callee.kind === 'member' && callee.name === 'shouldNotBe' && first?.kind === 'literal' && first.text === 'null')
    return { ...call, callee: memberOf(callee, callee.object, 'shouldNotBeNull'), args: [] };
  if (callee.kind !== 'name') return call;
  if (callee.name === 'assert' && first && first.kind !== 'lambda') return group('assert', call, [first]);
  if (callee.name === 'error' && args.length === 1)
    return group('throw', call, [{ ...call, callee: nameAt(callee, 'IllegalStateException'), form: 'new' }]);
  if (callee.name === 'arrayOf') return group('list', call, args);
  if (!/^(?:verify|coVerify)(?:All|Order|Sequence)?$/.test(callee.name) || last?.kind !== 'lambda') return call;
  // MockK's settings come before its block, and `wasNot Called` inside it.
  const none: Expression = { ...call, kind: 'property', name: 'exactly', value: literalAt(call, '0') };
  return { ...call, args: [last, ...args.slice(0, -1), ...(saysNotCalled(last) ? [none] : [])] };
}

/** Whether this, as a statement, is a `runCatching` whose failure is at most logged. */
export function dropsFailure(expression: Expression): boolean {
  const [first, ...rest] = expression.kind === 'call' ? chainOf(expression).links : [];
  return (
    first?.name === 'runCatching' &&
    rest.every(({ name, call }) => /^(?:onFailure|getOrNull)$/.test(name) && call?.args.every(onlyLogs))
  );
}

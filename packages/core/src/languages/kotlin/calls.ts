/** Kotlin's ways to write a check that the common analysis knows in another spelling. */
import { type Call, chainOf, childrenOf, type Expression, group } from '../../model/syntax.ts';
import { literalAt, memberOf } from '../shared/expressions.ts';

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
  if (callee.name === 'arrayOf') return group('list', call, args);
  if (!/^(?:verify|coVerify)(?:All|Order|Sequence)?$/.test(callee.name) || last?.kind !== 'lambda') return call;
  // MockK's settings come before its block, and `wasNot Called` inside it.
  const none: Expression = { ...call, kind: 'property', name: 'exactly', value: literalAt(call, '0') };
  return { ...call, args: [last, ...args.slice(0, -1), ...(saysNotCalled(last) ? [none] : [])] };
}

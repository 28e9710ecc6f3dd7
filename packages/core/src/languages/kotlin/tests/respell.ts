/** Kotlin's ways to write a check that the common analysis knows in another spelling. */
import { callOf, literalAt, memberOf, nameAt } from '../../../syntax/builders.ts';
import { type Call, chainOf, childrenOf, type Expression, group } from '../../../syntax/expression.ts';
import { onlyLogs } from '../../../syntax/flow.ts';
import { allTypes, type Module, type Routine } from '../../../syntax/module.ts';
import { type Rewrite, rewriteChildren, rewriteMembers } from '../../../syntax/rewrite.ts';
import { voidSwallowed } from '../../shared/tests/swallowing.ts';
import { asStatement } from '../lower.ts';

const saysNotCalled = (expression: Expression): boolean =>
  expression.kind === 'call'
    ? chainOf(expression).links.at(-1)?.name === 'wasNot'
    : childrenOf(expression).some(saysNotCalled);

function asChecksRead(call: Call): Expression {
  const { callee, args } = call;
  const first = args[0];
  const last = args.at(-1);
  if (callee.kind === 'member' && callee.name === 'shouldNotBe' && first?.kind === 'literal' && first.text === 'null')
    return { ...call, callee: memberOf(callee, callee.object, 'shouldNotBeNull'), args: [] };
  if (callee.kind !== 'name') return call;

  if (!/^(?:verify|coVerify)(?:All|Order|Sequence)?$/.test(callee.name) || last?.kind !== 'lambda') return call;
  // MockK's settings come before its block, and `wasNot Called` inside it.
  const none: Expression = { ...call, kind: 'property', name: 'exactly', value: literalAt(call, '0') };
  return { ...call, args: [last, ...args.slice(0, -1), ...(saysNotCalled(last) ? [none] : [])] };
}

/** Whether this, as a statement, is a `runCatching` whose failure is at most logged. */
function dropsFailure(expression: Expression): boolean {
  const [first, ...rest] = expression.kind === 'call' ? chainOf(expression).links : [];
  return (
    first?.name === 'runCatching' &&
    rest.every(({ name, call }) => /^(?:onFailure|getOrNull)$/.test(name) && call?.args.every(onlyLogs))
  );
}

/** A `catch` names its type after the variable. */
const TAKES_FAILURES = /:\s*[\w.]*\b(?:Throwable|(?:Assertion(?:Failed)?)?Error)\b/;

/** Nobody reads a test's value, and `fun test() = { … }` only makes a lambda. */
function withoutValue({ lambda }: Routine, text: string): void {
  const [only] = lambda.body;
  if (text[lambda.start] === '=' && only?.kind === 'group' && only.role === 'return')
    lambda.body = only.items.map((item) =>
      item.kind === 'lambda' ? group('unheeded', item, [item]) : asStatement(item),
    );
}

export function respell(module: Module, text: string): void {
  const routines = [module, ...allTypes(module)].flatMap((members) => members.routines);
  for (const routine of routines)
    if (routine.decorators.some(({ name }) => name.endsWith('Test'))) withoutValue(routine, text);
  const extensions = new Set(
    Array.from(text.matchAll(/\bfun\s+(?:<[^>\n]*>\s*)?[\w.<>?*, ]+\.(\w+)\s*\(/g), ([, name]) => name),
  );
  /** The receiver of one of the file's own extension functions is its first argument. */
  const asCalled = (call: Call): Expression => {
    const { callee, args } = call;
    return callee.kind === 'member' && extensions.has(callee.name)
      ? callOf(call, nameAt(call, callee.name), [callee.object, ...args])
      : asChecksRead(call);
  };
  const walk: Rewrite = (expression) => {
    rewriteChildren(expression, walk);
    if (expression.kind === 'call') return asCalled(expression);
    // `.andIsForbidden` is an extension property, which runs code as a call does.
    if (
      expression.kind === 'member' &&
      /^and[A-Z]/.test(expression.name) &&
      text.endsWith(expression.name, expression.end)
    )
      return asCalled(callOf(expression, expression, []));
    if (expression.kind !== 'group') return expression;
    if (expression.role === 'statement' && expression.items.some(dropsFailure)) expression.role = 'unheeded';
    voidSwallowed(expression, TAKES_FAILURES);
    return expression;
  };
  rewriteMembers(module, walk);
}

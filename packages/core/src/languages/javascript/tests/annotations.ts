/** Calls such as Playwright's `test.fail()`, which speak for the test, suite or file whose body they stand in. */
import type { CallFacts } from '../../../model/facts.ts';
import { type Call, chainOf, childrenOf, type Expression, type Lambda } from '../../../syntax/expression.ts';
import type { Scope } from '../../../syntax/scope.ts';
import type { RunnerRecogniser } from './runner-calls.ts';

type Said = Pick<CallFacts, 'skip' | 'expectsFailure'>;

const isWith = ({ args: [first] }: Call, constant: string): boolean =>
  first?.kind === 'literal' && !first.isString && first.text === constant;

export function annotationsIn(
  body: readonly Expression[],
  scope: Scope,
  recogniser: RunnerRecogniser,
  owner?: Lambda,
): Said {
  const said: Said = {};
  const info = owner?.parameters[1]?.[0]?.name;

  const isAnnotation = (call: Call): boolean => {
    const [first] = call.args;
    // With a title it declares a test of its own.
    if (call.callee.kind !== 'member' || (first && call.args.length > 1 && call.args.at(-1)?.kind === 'lambda'))
      return false;
    if (first?.kind === 'literal' && first.isString) return false;
    const names = chainOf(call.callee.object).links.map(({ name }) => name);
    if (names.length === 1 && (names[0] === info || names[0] === 'testInfo')) return true;
    const { object } = call.callee;
    const runner = recogniser.resolve(
      names.at(-1) === 'info' ? { ...object, kind: 'name', name: names[0] ?? '' } : object,
      scope,
    );
    return (
      runner?.declares === 'test' && runner.modifiers.length === 0 && (!runner.wrapper || /test$/i.test(names[0] ?? ''))
    );
  };

  const visit = (expression: Expression, isCertain: boolean): void => {
    if (expression.kind === 'call') {
      const name = expression.callee.kind === 'member' ? expression.callee.name : '';
      // A hook speaks for the tests that it runs before.
      const hook = /^before(Each|All)$/.test(name) ? expression.args.at(-1) : undefined;
      if (hook?.kind === 'lambda') for (const item of hook.body) visit(item, false);
      if (!/^(fail|skip|fixme)$/.test(name) || isWith(expression, 'false') || !isAnnotation(expression)) return;
      const always = isCertain && (expression.args.length === 0 || isWith(expression, 'true'));
      if (name === 'fail') said.expectsFailure = always ? 'always' : (said.expectsFailure ?? 'maybe');
      else if (always) said.skip = 'skipped';
    } else if (expression.kind === 'binding') {
      if (expression.targets.some(({ name }) => name.endsWith('.expectedStatus'))) said.expectsFailure ??= 'maybe';
    } else if (expression.kind === 'conditional' || expression.kind === 'group') {
      const isPlain = isCertain && expression.kind === 'group' && !expression.isIrregular;
      for (const child of childrenOf(expression)) visit(child, isPlain);
    }
  };
  for (const item of body) visit(item, true);
  return said;
}

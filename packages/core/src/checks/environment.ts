/** A test that checks only where a variable is set passes everywhere else, and no runner calls that a skip. */
import { childrenOf, type Expression } from '../syntax/expression.ts';
import { lookUp, type Scope } from '../syntax/scope.ts';

const ENVIRONMENT = /^(?:environ|[gG]etenv|LookupEnv|GetEnvironmentVariable)$/;
const DEEPEST = 3;

/** A way out that the runner hears of. */
export const TELLS_RUNNER = /skip|assum|abort|pending|inconclusive|ignore|fail|fatal|throw|raise/i;

export function readsEnvironment(node: Expression, scope: Scope, depth = 0): boolean {
  const reads = (child: Expression): boolean => readsEnvironment(child, scope, depth);
  switch (node.kind) {
    case 'name': {
      const variable = depth < DEEPEST ? lookUp(scope, node.name) : undefined;
      return variable?.value
        ? readsEnvironment(variable.value, variable.scope, depth + 1)
        : ENVIRONMENT.test(node.name);
    }
    case 'member':
      return (
        ENVIRONMENT.test(node.name) ||
        (node.name === 'env' && node.object.kind === 'name' && node.object.name === 'process') ||
        reads(node.object)
      );
    // What is made from a setting, such as a client, is more than that setting.
    case 'call':
      return reads(node.callee) || (depth === 0 && node.args.some(reads));
    default:
      return node.kind === 'group' && node.role !== 'list' && childrenOf(node).some(reads);
  }
}

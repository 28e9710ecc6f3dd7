import { childrenOf, type Expression, type Lambda } from '../syntax/expression.ts';
import { lookUp, type Scope } from '../syntax/scope.ts';

const TYPE_NAME = /^\p{Lu}.*\p{Ll}/u;

/** A body as text that neither a formatter nor the renaming of a class or variable changes. */
export function shapeOf(body: Lambda, scope: Scope): string {
  const locals = new Set<string>();
  let shape = '';
  const write = (expression: Expression, isCalled = false): void => {
    switch (expression.kind) {
      case 'name': {
        const { name } = expression;
        // A function's name says what the test does. So does an imported one's.
        const variable = isCalled ? undefined : lookUp(scope, name);
        const isRenameable =
          !isCalled && (locals.has(name) || TYPE_NAME.test(name) || (variable && !variable.imported));
        shape += isRenameable ? '_' : name;
        break;
      }
      case 'literal':
        shape += JSON.stringify(expression.text);
        break;
      case 'call':
        write(expression.callee, expression.form !== 'new');
        shape += '(';
        for (const argument of expression.args) write(argument);
        shape += ')';
        break;
      default:
        if (expression.kind === 'binding') for (const { name } of expression.targets) locals.add(name);
        if (expression.kind === 'lambda') for (const { name } of expression.parameters.flat()) locals.add(name);
        for (const child of childrenOf(expression)) write(child);
        shape +=
          'name' in expression
            ? `.${expression.name}`
            : `${expression.kind === 'group' ? (expression.operator ?? '') : ''};`;
    }
  };
  write(body);
  return shape;
}

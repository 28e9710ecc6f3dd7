import type * as Babel from '@babel/types';
import { LIMITS, TOO_DEEP } from '../../model/limits.ts';
import {
  type Binding,
  conditional,
  type Expression,
  group,
  type GroupRole,
  handling,
  type Lambda,
  loop,
  operation,
  type Span,
  type Target,
} from '../../syntax/expression.ts';
import { truthOf } from '../../syntax/flow.ts';

type Node = Babel.Node;
type Maybe = Node | null | undefined;

/** Keys of a Babel node that hold no code that runs. */
const INERT = new Set([
  'loc',
  'extra',
  'typeAnnotation',
  'typeParameters',
  'typeArguments',
  'returnType',
  'superTypeParameters',
  'closingElement',
  'id',
  'label',
]);

const ROLES: Partial<Record<Node['type'], GroupRole>> = {
  ExpressionStatement: 'statement',
  ReturnStatement: 'return',
  ThrowStatement: 'throw',
  BlockStatement: 'block',
  ForStatement: 'block',
  SwitchCase: 'block',
  ArrayExpression: 'list',
  ObjectExpression: 'list',
};

const IRREGULAR = /^(?:(?:For\w*|(?:Do)?While|Try)Statement|SwitchCase|(?:Logical|Conditional)Expression)$/;

export function spanOf(node: Node): Span {
  return { start: node.start ?? 0, end: node.end ?? 0 };
}

export function keyName(key: Node): string {
  if (key.type === 'PrivateName') return `#${key.id.name}`;
  return key.type === 'Identifier' ? key.name : key.type === 'StringLiteral' ? key.value : '[]';
}

/** The names that a pattern binds. */
export function targetsOf(pattern: Maybe, property?: string): Target[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [{ name: pattern.name, property }];
    case 'AssignmentPattern':
      return targetsOf(pattern.left, property);
    case 'TSParameterProperty':
      return targetsOf(pattern.parameter);
    case 'RestElement':
      return targetsOf(pattern.argument, '[]').map((target) => ({ ...target, isRest: true }));
    case 'ArrayPattern':
      return pattern.elements.flatMap((element, index) =>
        targetsOf(element, '[]').map((target) => (element?.type === 'Identifier' ? { ...target, index } : target)),
      );
    case 'ObjectPattern':
      return pattern.properties.flatMap((item) =>
        item.type === 'RestElement' ? targetsOf(item) : targetsOf(item.value, keyName(item.key)),
      );
    default:
      return [];
  }
}

/** Turns Babel's nodes into the common expression tree. */
export class JavaScriptLowering {
  private depth = 0;

  constructor(private readonly text: string) {}

  all(nodes: readonly Maybe[]): Expression[] {
    const lowered: Expression[] = [];
    for (const written of nodes) {
      const node = written?.type === 'ExportNamedDeclaration' ? written.declaration : written;
      if (!node || node.type === 'ImportDeclaration') continue;
      if (node.type !== 'VariableDeclaration') lowered.push(this.one(node));
      else if (!node.declare)
        for (const { id, init } of node.declarations) lowered.push(this.bind(node, targetsOf(id), init, true));
    }
    return lowered;
  }

  one(node: Node): Expression {
    if (++this.depth > LIMITS.nesting) throw new Error(TOO_DEEP);
    const expression = this.convert(node);
    this.depth--;
    if (expression.kind === 'group' && IRREGULAR.test(node.type)) expression.isIrregular = true;
    return expression;
  }

  private convert(node: Node): Expression {
    const start = node.start ?? 0;
    const end = node.end ?? 0;
    switch (node.type) {
      case 'Identifier':
      case 'JSXIdentifier':
        return { kind: 'name', start, end, name: node.name };
      case 'TryStatement': {
        const handler = node.handler && this.one(node.handler);
        const tried = group('block', spanOf(node.block), this.all(node.block.body));
        return group('other', { start, end }, [
          tried,
          ...(handler ? [handling(handler, 'catch')] : []),
          ...this.all([node.finalizer]),
        ]);
      }
      case 'IfStatement':
        return conditional({ start, end }, this.all([node.test, node.consequent, node.alternate]));
      case 'Super':
        return { kind: 'name', start, end, name: 'super' };
      case 'ThisExpression':
        return { kind: 'name', start, end, name: 'this' };
      case 'StringLiteral':
      case 'JSXText':
        return { kind: 'literal', start, end, text: node.value, isString: true };
      case 'NumericLiteral':
      case 'BooleanLiteral':
      case 'NullLiteral':
      case 'RegExpLiteral':
        return { kind: 'literal', start, end, text: this.text.slice(start, end), isString: false };
      case 'TemplateElement':
        return { kind: 'literal', start, end, text: node.value.cooked ?? node.value.raw, isString: true };
      case 'TemplateLiteral': {
        const items = this.all(node.quasis.flatMap((quasi, index) => [quasi, node.expressions[index]]));
        return items.length === 1 && items[0] ? { ...items[0], start, end } : group('text', { start, end }, items);
      }
      case 'BinaryExpression': {
        // A long concatenation is flat to its author, so it must not count as nesting.
        const operands: Node[] = [];
        let left: Node = node;
        for (; left.type === 'BinaryExpression' && left.operator === node.operator; left = left.left)
          operands.push(left.right);
        return operation(
          { start, end },
          node.operator,
          this.all([left, ...operands.reverse()]),
          node.operator === '+' ? 'text' : 'other',
        );
      }
      case 'LogicalExpression':
        return operation({ start, end }, node.operator, this.all([node.left, node.right]), 'choice');
      case 'UnaryExpression':
      case 'UpdateExpression':
        return operation({ start, end }, node.operator, [this.one(node.argument)]);
      case 'WhileStatement': {
        const parts = this.all([node.test, node.body]);
        return truthOf(parts[0]) === false ? conditional({ start, end }, parts) : group('other', { start, end }, parts);
      }
      case 'MemberExpression':
      case 'OptionalMemberExpression': {
        const name = node.computed && node.property.type === 'Identifier' ? '[]' : keyName(node.property);
        return { kind: 'member', start, end, object: this.one(node.object), name };
      }
      case 'CallExpression':
      case 'OptionalCallExpression':
      case 'NewExpression': {
        const form = node.type === 'NewExpression' ? 'new' : undefined;
        return { kind: 'call', start, end, callee: this.one(node.callee), args: this.all(node.arguments), form };
      }
      case 'TaggedTemplateExpression':
        return { kind: 'call', start, end, callee: this.one(node.tag), args: [this.one(node.quasi)], form: undefined };
      case 'AwaitExpression': {
        const inner = this.one(node.argument);
        if (inner.kind === 'call') inner.form ??= 'awaited';
        return inner;
      }
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSNonNullExpression':
      case 'TSTypeAssertion':
      case 'TSInstantiationExpression':
      case 'TypeCastExpression':
        return this.one(node.expression);
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        return this.lambda(node);
      case 'ObjectMethod':
      case 'ClassMethod':
      case 'ClassPrivateMethod':
        return { kind: 'property', start, end, name: keyName(node.key), value: this.lambda(node) };
      case 'ObjectProperty':
        return { kind: 'property', start, end, name: keyName(node.key), value: this.one(node.value) };
      case 'FunctionDeclaration':
      case 'ClassDeclaration': {
        const value = node.type === 'FunctionDeclaration' ? this.lambda(node) : this.one(node.body);
        return { kind: 'binding', start, end, targets: [{ name: node.id?.name ?? 'default' }], value, declares: true };
      }
      case 'ExportDefaultDeclaration':
        return node.declaration.type === 'FunctionDeclaration'
          ? this.one(node.declaration)
          : this.bind(node, [{ name: 'default' }], node.declaration, true);
      case 'AssignmentExpression': {
        const { left } = node;
        const targets =
          left.type === 'MemberExpression' ? [{ name: this.text.slice(start, left.end ?? start) }] : targetsOf(left);
        return this.bind(node, targets, node.right, false);
      }
      case 'ForOfStatement':
      case 'ForInStatement': {
        const pattern = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left;
        return loop({ start, end }, [this.bind(node, targetsOf(pattern, '[]'), node.right, true), this.one(node.body)]);
      }
      case 'ConditionalExpression':
        return group('choice', { start, end }, [
          group('statement', { start, end }, [this.one(node.test)]),
          ...this.all([node.consequent, node.alternate]),
        ]);
      case 'TSTypeAliasDeclaration':
      case 'TSInterfaceDeclaration':
        return group('other', { start, end }, []);
      default:
        return group(ROLES[node.type] ?? 'other', { start, end }, this.all(childNodes(node)));
    }
  }

  private lambda(node: Babel.Function): Lambda {
    const { body } = node;
    return {
      kind: 'lambda',
      ...spanOf(node),
      isAsync: node.async || undefined,
      parameters: node.params.map((parameter) => targetsOf(parameter)),
      body: body.type === 'BlockStatement' ? this.all(body.body) : [group('return', spanOf(body), [this.one(body)])],
    };
  }

  private bind(node: Node, targets: Target[], value: Maybe, declares: boolean): Binding {
    return { kind: 'binding', ...spanOf(node), targets, value: value ? this.one(value) : undefined, declares };
  }
}

function childNodes(node: Node): Maybe[] {
  const children: Maybe[] = [];
  for (const key in node) {
    const value: unknown = node[key as keyof Node];
    if (typeof value !== 'object' || value === null || INERT.has(key)) continue;
    if (Array.isArray(value)) for (const item of value as Maybe[]) children.push(item);
    else if ('type' in value) children.push(value as Node);
  }
  return children;
}

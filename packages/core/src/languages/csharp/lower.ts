import {
  type Binding,
  type Call,
  conditional,
  type Decorator,
  type Expression,
  group,
  type Lambda,
  loop,
  type Parameter,
} from '../../syntax/expression.ts';
import { stringLiteral } from '../shared/literals.ts';
import { lowerBinary, lowerLoop, lowerTry, lowerUnary } from '../shared/operators.ts';
import { childOfType, childrenOfType, simpleTypeName, textOf, type TreeNode } from '../shared/tree.ts';

const ROLES = {
  block: 'block',
  expression_statement: 'statement',
  return_statement: 'return',
  arrow_expression_clause: 'return',
  throw_statement: 'throw',
  throw_expression: 'throw',
  collection_expression: 'list',
} as const;

/** Turns tree-sitter's C# nodes into the common expression tree. */
export class CSharpLowering {
  constructor(
    private readonly text: string,
    private readonly attributesOf: (node: TreeNode) => Decorator[],
  ) {}

  all(nodes: readonly TreeNode[]): Expression[] {
    const lowered: Expression[] = [];
    for (const node of nodes) {
      if (node.type === 'variable_declaration') lowered.push(...this.variables(node));
      else if (node.type !== 'modifier') lowered.push(this.one(node));
    }
    return lowered;
  }

  variables(node: TreeNode): Binding[] {
    const type = this.typeName(node.children[0]);
    return childrenOfType(node, 'variable_declarator').map(({ start, end, children }) => {
      const first = children[0];
      const value = children.length > 1 ? children.at(-1) : undefined;
      const names = first?.type === 'tuple_pattern' ? first.children : [first];
      const targets = names.map((name) => ({ name: textOf(this.text, name) }));
      return { kind: 'binding', start, end, targets, value: value && this.one(value), declares: true, type };
    });
  }

  /** A method, constructor, local function or lambda. */
  lambda(node: TreeNode): Lambda {
    const list = childOfType(node, 'parameter_list');
    const written = list ? childrenOfType(list, 'parameter') : childrenOfType(node, 'implicit_parameter');
    const parameters = written.map((parameter) => [this.parameter(parameter)]);
    // The grammar leaves a `params` parameter unwrapped.
    const rest = list?.children.at(-1);
    if (rest?.type === 'identifier') parameters.push([{ name: textOf(this.text, rest), type: 'params' }]);

    const last = node.children.at(-1);
    let body: Expression[] = [];
    if (last?.type === 'block') body = this.all(last.children);
    else if (last?.type === 'arrow_expression_clause') body = [this.one(last)];
    else if (last && node.type === 'lambda_expression') body = [group('return', last, [this.one(last)])];
    const isAsync = childrenOfType(node, 'modifier').some((each) => textOf(this.text, each) === 'async') || undefined;
    return { kind: 'lambda', start: last?.start ?? node.end, end: node.end, parameters, body, isAsync };
  }

  /** Arguments of a call or an attribute. Only an attribute's keep their names. */
  args(list: TreeNode | undefined): Expression[] {
    return (list?.children ?? []).map((argument): Expression => {
      const { start, end, children } = argument;
      const value = this.one(children.at(-1) ?? argument);
      if (argument.type !== 'attribute_argument') return value;
      if (value.kind === 'binding' && value.value)
        return { kind: 'property', start, end, name: value.targets[0]?.name ?? '', value: value.value };
      const name = children.length > 1 ? textOf(this.text, children[0]) : undefined;
      // A constructor's parameter is named in camel case; the position says the same.
      return name && /^[A-Z]/.test(name) ? { kind: 'property', start, end, name, value } : value;
    });
  }

  nameOf(node: TreeNode): TreeNode | undefined {
    const before = node.children.findIndex(({ type }) => type === 'parameter_list');
    return node.children.slice(0, before).findLast(({ type }) => type === 'identifier');
  }

  typeName(node: TreeNode | undefined): string | undefined {
    return node && node.type !== 'implicit_type' ? simpleTypeName(textOf(this.text, node)) : undefined;
  }

  one(node: TreeNode): Expression {
    const { start, end, children } = node;
    const first = children[0];
    const last = children.at(-1);
    switch (node.type) {
      case 'try_statement':
        return group(
          'other',
          node,
          lowerTry(this.text, node, (child) => [this.one(child)]),
        );
      case 'binary_expression':
        return lowerBinary(this.text, node, (child) => this.one(child));
      case 'prefix_unary_expression':
        return lowerUnary(this.text, node, this.all(children));
      case 'while_statement':
        return lowerLoop(node, this.all(children));
      case 'if_statement':
        return conditional(node, this.all(children));
      case 'identifier':
      case 'predefined_type':
        return { kind: 'name', start, end, name: textOf(this.text, node) };
      case 'generic_name':
      case 'qualified_name':
      case 'alias_qualified_name':
        return { kind: 'name', start, end, name: this.typeName(node) ?? '' };
      case 'string_literal':
      case 'verbatim_string_literal':
      case 'raw_string_literal':
        return stringLiteral(node, textOf(this.text, node));
      case 'string_content':
        return { kind: 'literal', start, end, text: textOf(this.text, node), isString: true };
      case 'member_access_expression':
      case 'conditional_access_expression':
      case 'element_access_expression':
        return this.member(node);
      case 'invocation_expression': {
        if (!first) break;
        const call: Call = { kind: 'call', start, end, callee: this.one(first), args: this.args(last) };
        const generic = first.type === 'generic_name' ? first : first.children.at(-1);
        if (generic?.type === 'generic_name') call.typeArguments = textOf(this.text, generic.children.at(-1));
        return call;
      }
      case 'object_creation_expression':
      case 'implicit_object_creation_expression': {
        const name = node.type === 'object_creation_expression' ? (this.typeName(first) ?? '') : '';
        const args = this.args(childOfType(node, 'argument_list'));
        if (last?.type === 'initializer_expression') args.push(this.one(last));
        return { kind: 'call', start, end, callee: { kind: 'name', start, end, name }, args, form: 'new' };
      }
      case 'initializer_expression':
        return group('list', node, this.all(children).map(asProperty));
      case 'lambda_expression':
      case 'anonymous_method_expression':
        return {
          ...this.lambda(node),
          decorators: first?.type === 'attribute_list' ? this.attributesOf(node) : undefined,
        };
      case 'local_function_statement': {
        const targets = [{ name: textOf(this.text, this.nameOf(node)) }];
        return { kind: 'binding', start, end, targets, value: this.lambda(node), declares: true };
      }
      case 'assignment_expression': {
        // The call on the left is the point of `mock.Received().Name = x`.
        if (/\)\s*[.[]/.test(textOf(this.text, first))) break;
        const targets = [{ name: textOf(this.text, first).replace(/^this\.|\[[^]*/g, '') }];
        return { kind: 'binding', start, end, targets, value: last && this.one(last), declares: false };
      }
      case 'declaration_expression':
        return { kind: 'binding', start, end, targets: [{ name: textOf(this.text, last) }], declares: true };
      case 'foreach_statement': {
        const source = children.at(-2);
        const targets = [{ name: textOf(this.text, children.at(-3)) }];
        const head: Binding = {
          kind: 'binding',
          start,
          end,
          targets,
          value: source && this.one(source),
          declares: true,
        };
        return loop(node, [head, ...this.all(children.slice(-1))]);
      }
      case 'await_expression':
      case 'parenthesized_expression':
      case 'postfix_unary_expression':
      case 'cast_expression': {
        if (!last) break;
        const inner = this.one(last);
        if (node.type === 'await_expression' && inner.kind === 'call') inner.form ??= 'awaited';
        return inner;
      }
    }
    if (node.type.endsWith('_literal'))
      return { kind: 'literal', start, end, text: textOf(this.text, node), isString: false };
    return group(node.type in ROLES ? ROLES[node.type as keyof typeof ROLES] : 'other', node, this.all(children));
  }

  private member(node: TreeNode): Expression {
    const { start, end, children } = node;
    const last = children.at(-1);
    // `this` and `base` are unnamed nodes.
    const receiver = children.length > 1 ? children[0] : undefined;
    const self = this.text.startsWith('base', start) ? 'super' : 'this';
    const object: Expression = receiver ? this.one(receiver) : { kind: 'name', start, end, name: self };
    const key = last?.type === 'bracketed_argument_list' ? this.args(last)[0] : undefined;
    let name = '[]';
    if (key?.kind === 'literal' && key.isString) name = key.text;
    else if (last?.type === 'identifier') name = textOf(this.text, last);
    else if (last?.type === 'generic_name' || last?.type === 'member_binding_expression')
      name = this.typeName(last.children[0]) ?? '';
    return { kind: 'member', start, end, object, name };
  }

  private parameter(node: TreeNode): Parameter {
    const [type, name] = node.children.filter((child) => child.type !== 'modifier' && child.type !== 'attribute_list');
    return name
      ? { name: textOf(this.text, name), type: this.typeName(type) }
      : { name: textOf(this.text, type ?? node) };
  }
}

/** `new X { A = 1 }` sets a property, not a variable. */
function asProperty(item: Expression): Expression {
  if (item.kind !== 'binding' || !item.value) return item;
  return { kind: 'property', start: item.start, end: item.end, name: item.targets[0]?.name ?? '', value: item.value };
}

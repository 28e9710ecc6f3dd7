import {
  type Binding,
  conditional,
  type Expression,
  group,
  type Lambda,
  loop,
  type Parameter,
} from '../../syntax/expression.ts';
import { stringLiteral } from '../shared/literals.ts';
import { lowerBinary, lowerLoop, lowerTry, lowerUnary } from '../shared/operators.ts';
import { childOfType, childrenOfType, simpleTypeName, textOf, type TreeNode } from '../shared/tree.ts';
const isType = ({ type }: TreeNode): boolean => type.endsWith('_type') || type.endsWith('type_identifier');

/** Turns tree-sitter's Java nodes into the common expression tree. */
export class JavaLowering {
  constructor(private readonly text: string) {}

  all(nodes: readonly TreeNode[]): Expression[] {
    const lowered: Expression[] = [];
    for (const node of nodes) {
      if (node.type === 'local_variable_declaration') lowered.push(...this.variables(node));
      else if (!isType(node) && node.type !== 'modifiers') lowered.push(this.one(node));
    }
    return lowered;
  }

  variables(node: TreeNode): Binding[] {
    const type = this.typeOf(node);
    return childrenOfType(node, 'variable_declarator').map((declarator) => this.declare(declarator, type));
  }

  lambda(node: TreeNode, parameters: TreeNode | undefined, body: TreeNode | undefined): Lambda {
    const written = parameters?.type === 'identifier' ? [parameters] : (parameters?.children ?? []);
    const isBlock = !body || body.type === 'block' || body.type === 'constructor_body';
    return {
      kind: 'lambda',
      start: body?.start ?? node.end,
      end: node.end,
      parameters: written.map((parameter) => [this.parameter(parameter)]),
      body: isBlock ? this.all(body?.children ?? []) : [group('return', body, [this.one(body)])],
    };
  }

  typeOf(node: TreeNode): string | undefined {
    const name = simpleTypeName(textOf(this.text, node.children.find(isType)));
    return name === 'var' || name === '' ? undefined : name;
  }

  one(node: TreeNode): Expression {
    const { start, end, children } = node;
    const first = children[0];
    const last = children.at(-1);
    switch (node.type) {
      case 'try_statement':
      case 'try_with_resources_statement': {
        const lower = (child: TreeNode): Expression[] =>
          this.all(child.type === 'resource_specification' ? child.children : [child]);
        return { ...group('block', node, lowerTry(this.text, node, lower)), isIrregular: true };
      }
      case 'binary_expression':
        return lowerBinary(this.text, node, (child) => this.one(child));
      case 'unary_expression':
        return lowerUnary(this.text, node, this.all(children));
      case 'while_statement':
        return lowerLoop(node, this.all(children));
      case 'identifier':
      case 'this':
      case 'super':
        return { kind: 'name', start, end, name: textOf(this.text, node) };
      case 'string_literal':
        return stringLiteral(node, textOf(this.text, node));
      case 'class_literal':
        return { kind: 'member', start, end, object: this.typeName(node), name: 'class' };
      case 'method_invocation':
        return this.invocation(node);
      case 'object_creation_expression': {
        const args = this.all(childOfType(node, 'argument_list')?.children ?? []);
        if (last?.type === 'class_body') args.push(this.one(last));
        return { kind: 'call', start, end, callee: this.typeName(node), args, form: 'new' };
      }
      case 'field_access':
      case 'array_access':
      case 'method_reference': {
        if (!first) break;
        const name = node.type === 'array_access' ? '[]' : textOf(this.text, last);
        const member: Expression = { kind: 'member', start, end, object: this.one(first), name };
        if (node.type !== 'method_reference') return member;
        return { kind: 'call', start, end, callee: member, args: [], form: 'reference' };
      }
      case 'lambda_expression':
        return this.lambda(node, first, last);
      case 'method_declaration':
        return this.lambda(node, childOfType(node, 'formal_parameters'), childOfType(node, 'block'));
      case 'assignment_expression': {
        const target = first?.type === 'array_access' ? first.children[0] : first;
        const name = textOf(this.text, target).replace(/^this\./, '');
        return { kind: 'binding', start, end, targets: [{ name }], value: last && this.one(last), declares: false };
      }
      case 'resource':
        return this.declare(node, this.typeOf(node));
      case 'enhanced_for_statement': {
        const head = this.declare({ ...node, children: children.slice(0, -1) }, this.typeOf(node));
        return loop(node, [head, ...this.all(children.slice(-1))]);
      }
      case 'element_value_pair':
        if (!last) break;
        return { kind: 'property', start, end, name: textOf(this.text, first), value: this.one(last) };
      case 'parenthesized_expression':
      case 'cast_expression':
        if (!last) break;
        return this.one(last);
      case 'if_statement':
        return conditional(node, this.all(children));
      case 'block':
        return group('block', node, this.all(children));
      case 'expression_statement':
        return group('statement', node, this.all(children));
      case 'return_statement':
        return group('return', node, this.all(children));
      case 'throw_statement':
        return group('throw', node, this.all(children));
      case 'assert_statement':
        return group('assert', node, this.all(children));
      case 'array_initializer':
        return { ...group('other', node, this.all(children)), isArray: true };
      case 'element_value_array_initializer':
        return group('list', node, this.all(children));
    }
    if (node.type.endsWith('_literal') || node.type === 'true' || node.type === 'false')
      return { kind: 'literal', start, end, text: textOf(this.text, node), isString: false };
    return group('other', node, this.all(children));
  }

  private invocation(node: TreeNode): Expression {
    const { start, end, children } = node;
    const name = textOf(this.text, children.at(-2));
    const receiver = children.length > 2 ? children[0] : undefined;
    const callee: Expression = receiver
      ? { kind: 'member', start, end, object: this.one(receiver), name }
      : { kind: 'name', start, end, name };
    return { kind: 'call', start, end, callee, args: this.all(children.at(-1)?.children ?? []) };
  }

  private declare(node: TreeNode, type: string | undefined): Binding {
    const name = childOfType(node, 'identifier');
    const last = node.children.at(-1);
    const value = last && last !== name ? this.one(last) : undefined;
    const targets = [{ name: textOf(this.text, name) }];
    return { kind: 'binding', start: node.start, end: node.end, targets, value, declares: true, type };
  }

  private parameter(node: TreeNode): Parameter {
    const name = childOfType(node, 'identifier') ?? childOfType(node, 'variable_declarator') ?? node;
    return { name: textOf(this.text, name), type: this.typeOf(node) };
  }

  private typeName(node: TreeNode): Expression {
    return { kind: 'name', start: node.start, end: node.end, name: this.typeOf(node) ?? '' };
  }
}

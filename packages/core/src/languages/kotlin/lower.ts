import { callOf, elementOf, literalAt, memberOf, nameAt, repeated, textFrom } from '../../syntax/builders.ts';
import {
  type Binding,
  type Call,
  conditional,
  type Expression,
  group,
  type Lambda,
  loop,
  operation,
  type Parameter,
  type Span,
} from '../../syntax/expression.ts';
import { isCapitalised } from '../../syntax/scope.ts';
import { unescaped } from '../shared/literals.ts';
import { lowerBinary, lowerLoop, lowerTry } from '../shared/operators.ts';
import { childOfType, childrenOfType, simpleTypeName, textOf, type TreeNode } from '../shared/tree.ts';

/** Stands for a statement that the grammar could not read. */
export const UNREAD = 'a statement that could not be parsed';

const RECEIVER = 'self';
const POSTFIX = /^(?:navigation|call|index)_expression$/;
const isType = ({ type }: TreeNode): boolean => type.endsWith('_type');
const isNoCode = (node: TreeNode): boolean => isType(node) || /^(?:modifiers|annotation|label|type_)/.test(node.type);

/** Turns tree-sitter's Kotlin nodes into the common expression tree. */
export class KotlinLowering {
  private readonly dropped: Set<number>;
  /** In an extension, `this` is a value like any other, and not the class around it. */
  private self = 'this';

  constructor(
    private readonly text: string,
    dropped: readonly Span[],
  ) {
    this.dropped = new Set(dropped.map(({ start }) => start));
  }

  nameOf(node: TreeNode | undefined): string {
    return textOf(this.text, node).replace(/^`|`$/g, '');
  }

  typeOf(node: TreeNode | undefined): string | undefined {
    return simpleTypeName(textOf(this.text, node?.children.find(isType))) || undefined;
  }

  all(nodes: readonly TreeNode[]): Expression[] {
    return nodes.filter((node) => !isNoCode(node)).map((node) => this.one(node));
  }

  statements(nodes: readonly TreeNode[]): Expression[] {
    return this.all(nodes).map(asStatement);
  }

  function(node: TreeNode, isExtension = !!receiverOf(node)): Lambda {
    const body = childOfType(node, 'function_body');
    const [content] = body?.children ?? [];
    const written = childrenOfType(childOfType(node, 'function_value_parameters'), 'parameter');
    const receiver = isExtension ? [[{ name: RECEIVER }]] : [];
    const outer = this.self;
    if (isExtension) this.self = RECEIVER;
    const items = content?.type === 'block' ? this.statements(content.children) : this.all(body?.children ?? []);
    this.self = outer;
    return {
      kind: 'lambda',
      start: body?.start ?? node.end,
      end: node.end,
      parameters: [...receiver, ...written.map((parameter) => [this.parameter(parameter)])],
      body: !content || content.type === 'block' ? items : [group('return', content, items)],
    };
  }

  variable(node: TreeNode): Binding {
    const declared = childOfType(node, 'variable_declaration');
    const all = declared ? [declared] : (childOfType(node, 'multi_variable_declaration')?.children ?? []);
    const source = node.children.find((child) => child.start >= (all.at(-1)?.end ?? 0) && child.type !== 'setter');
    return {
      kind: 'binding',
      start: node.start,
      end: node.end,
      declares: true,
      type: this.typeOf(declared),
      targets: all.map((each) => ({ name: this.parameter(each).name })),
      value: source && this.one(source),
    };
  }

  parameter(node: TreeNode): Parameter {
    return { name: this.nameOf(childOfType(node, 'identifier')), type: this.typeOf(node) };
  }

  one(node: TreeNode): Expression {
    const { start, end, children } = node;
    const [first, second] = children;
    const last = children.at(-1);
    if (POSTFIX.test(node.type)) {
      // The grammar binds the `!` of `!a.b()` to `a`.
      const value = this.postfix(node);
      return this.text[start] === '!' ? operation(node, '!', [value]) : value;
    }
    switch (node.type) {
      case 'identifier': {
        if (this.dropped.has(start)) return callOf(node, nameAt(node, UNREAD), []);
        const name = this.nameOf(node);
        return /^(?:true|false|null)$/.test(name) ? literalAt(node, name) : nameAt(node, name);
      }
      case 'this_expression':
        return nameAt(node, first ? 'this' : this.self);
      case 'super_expression':
        return nameAt(node, 'super');
      case 'string_literal':
      case 'multiline_string_literal':
        return this.string(node);
      case 'number_literal':
      case 'float_literal':
      case 'character_literal':
        return literalAt(node, textOf(this.text, node));
      case 'infix_expression':
        if (!first || !second) break;
        return this.call(node, memberOf(node, this.one(first), this.nameOf(second)), this.all(children.slice(2)));
      case 'binary_expression':
        return lowerBinary(this.text, node, (child) => this.one(child));
      case 'unary_expression': {
        if (!last) break;
        const operator = (this.text.slice(start, last.start) + this.text.slice(last.end, end)).trim();
        return operator === '!!' ? this.one(last) : operation(node, operator, [this.one(last)]);
      }
      case 'value_argument':
        if (!first || !last) break;
        return first === last
          ? this.one(last)
          : { kind: 'property', start, end, name: this.nameOf(first), value: this.one(last) };
      case 'parenthesized_expression':
      case 'as_expression':
      case 'annotated_lambda':
      case 'annotated_expression':
      case 'labeled_expression':
      case 'spread_expression':
      case 'property_delegate':
        return this.all(children).at(-1) ?? group('other', node, []);
      case 'lambda_literal': {
        const written = childOfType(node, 'lambda_parameters');
        const parameters = written?.children.map((each) =>
          (each.type === 'variable_declaration' ? [each] : each.children).map((name) => this.parameter(name)),
        );
        const body = this.statements(children.filter((child) => child !== written));
        return { kind: 'lambda', start, end, parameters: parameters ?? [[{ name: 'it' }]], body };
      }
      case 'anonymous_function':
        return this.function(node);
      case 'function_declaration': {
        const targets = [{ name: this.nameOf(childOfType(node, 'identifier')) }];
        return { kind: 'binding', start, end, targets, value: this.function(node), declares: true };
      }
      case 'class_body':
        return group(
          'other',
          node,
          children.map((child) => (child.type === 'function_declaration' ? this.function(child) : this.one(child))),
        );
      case 'callable_reference':
        return last ? nameAt(node, this.nameOf(last)) : group('other', node, []);
      case 'property_declaration':
        return this.variable(node);
      case 'assignment': {
        const name = this.nameOf(first?.type === 'index_expression' ? first.children[0] : first).replace(/^this\./, '');
        return { kind: 'binding', start, end, targets: [{ name }], value: last && this.one(last), declares: false };
      }
      case 'if_expression':
        return conditional(
          node,
          this.all(children).map((part, at) => (at > 0 ? asStatement(part) : part)),
        );
      case 'when_entry':
        return repeated(node, [...this.all(children.slice(0, -1)), ...this.statements(children.slice(-1))]);
      case 'for_statement':
        return loop(node, [
          this.variable({ ...node, children: children.slice(0, -1) }),
          ...this.statements(children.slice(-1)),
        ]);
      case 'while_statement':
        return lowerLoop(node, this.all(children));
      case 'try_expression':
        return this.attempt(node);
      case 'block':
        return group('block', node, this.statements(children));
      case 'return_expression':
        // `return@label` leaves only a callback.
        return group('return', node, this.all(children.slice(this.text[start + 6] === '@' ? 1 : 0)));
      case 'throw_expression':
        return group('throw', node, this.all(children));
      case 'collection_literal':
        return group('list', node, this.all(children));
    }
    return group('other', node, this.all(children));
  }

  private postfix(node: TreeNode): Expression {
    const [first, second] = node.children;
    if (!first) return group('other', node, []);
    const isNegated = first.type === 'unary_expression' && this.text[first.start] === '!';
    const operand = (isNegated ? first.children[0] : undefined) ?? first;
    const object = POSTFIX.test(operand.type) ? this.postfix(operand) : this.one(operand);
    if (node.type === 'index_expression') return elementOf(node, object, second && this.one(second));
    if (node.type === 'navigation_expression') return memberOf(node, object, this.nameOf(node.children.at(-1)));
    const list = childOfType(node, 'value_arguments');
    const lambda = childOfType(node, 'annotated_lambda');
    const args = this.all([...(list?.children ?? []), ...(lambda ? [lambda] : [])]);
    if (!list && operand.type === 'call_expression' && object.kind === 'call')
      return asBuiltIn({ ...object, end: node.end, args: [...object.args, ...args] });
    const typeArguments = this.text.slice(first.end, (list ?? lambda)?.start ?? node.end).trim();
    return this.call(node, object, args, typeArguments || undefined);
  }

  private call(node: TreeNode, callee: Expression, args: Expression[], typeArguments?: string): Expression {
    const form = callee.kind === 'name' && isCapitalised(callee.name) ? 'new' : undefined;
    return asBuiltIn({ ...callOf(node, callee, args), typeArguments, form });
  }

  private string(node: TreeNode): Expression {
    const isRaw = node.type === 'multiline_string_literal';
    const quotes = isRaw ? 3 : 1;
    const fixed = (start: number, end: number): Expression[] =>
      this.text
        .slice(start, end)
        .split(/(?<!\\)\$(\p{L}[\p{L}\d_]*)/u)
        .map((part, at) => (at % 2 ? nameAt(node, part) : literalAt(node, isRaw ? part : unescaped(part), true)));
    let from = node.start + quotes;
    const parts = childrenOfType(node, 'interpolation').flatMap((computed) => {
      const before = fixed(from, computed.start);
      from = computed.end;
      return [...before, group('other', computed, this.all(computed.children))];
    });
    return textFrom(node, [...parts, ...fixed(from, node.end - quotes)]);
  }

  private attempt(node: TreeNode): Expression {
    const lower = (child: TreeNode): Expression[] => [
      child.type === 'block' ? this.one(child) : repeated(child, this.all(childrenOfType(child, 'block'))),
    ];
    return repeated(node, lowerTry(this.text, node, lower));
  }
}

/** The type that an extension function or property is declared on. */
export function receiverOf({ children }: TreeNode): TreeNode | undefined {
  const name = children.findIndex(({ type }) => type === 'identifier' || type === 'variable_declaration');
  return children.slice(0, Math.max(name, 0)).find(isType);
}

/** What other languages have syntax for. */
function asBuiltIn(call: Call): Expression {
  const { callee, args } = call;
  const [first] = args;
  if (callee.kind !== 'name') return call;
  if (callee.name === 'assert' && first && first.kind !== 'lambda') return group('assert', call, [first]);
  if (callee.name === 'error' && args.length === 1)
    return group('throw', call, [{ ...call, callee: nameAt(callee, 'IllegalStateException'), form: 'new' }]);
  return callee.name === 'arrayOf' ? group('list', call, args) : call;
}

export function asStatement(expression: Expression): Expression {
  const { kind } = expression;
  const isValue = kind === 'call' || kind === 'member' || (kind === 'group' && !!expression.operator);
  const isAssignment = kind === 'binding' && !expression.declares;
  return isValue || isAssignment ? group('statement', expression, [expression]) : expression;
}

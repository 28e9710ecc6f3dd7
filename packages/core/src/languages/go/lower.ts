import { callOf, elementOf, literalAt, memberOf, nameAt, repeated } from '../../syntax/builders.ts';
import { conditional, type Expression, group, type Lambda, loop, type Parameter } from '../../syntax/expression.ts';
import { unescaped } from '../shared/literals.ts';
import { lowerBinary, lowerUnary } from '../shared/operators.ts';
import { childOfType, childrenOfType, simpleTypeName, textOf, type TreeNode } from '../shared/tree.ts';

const isType = ({ type }: TreeNode): boolean =>
  type.endsWith('_type') || (type.startsWith('type_') && !/statement$|expression$|case$/.test(type));

/** Turns tree-sitter's Go nodes into the common expression tree. */
export class GoLowering {
  /** The name of the receiver of the method at hand, which becomes `this`. */
  private receiver: string | undefined;
  constructor(private readonly text: string) {}

  all(nodes: readonly TreeNode[]): Expression[] {
    return nodes.flatMap((node) => {
      if (/^(?:var|const)_(?:declaration|spec_list)$/.test(node.type)) return this.all(node.children);
      return isType(node) ? [] : this.one(node);
    });
  }

  parameters(list: TreeNode | undefined): Parameter[] {
    return (list?.children ?? []).flatMap((declaration) => {
      const type = this.typeName(declaration.children.find(isType));
      const names = childrenOfType(declaration, 'identifier').map((name) => textOf(this.text, name));
      return (names.length > 0 ? names : ['_']).map((name) => ({ name, type }));
    });
  }

  typeName(node: TreeNode | undefined): string {
    return simpleTypeName(textOf(this.text, node).replace(/^\*|(?<=\w)\[[^]*/g, ''));
  }

  function(node: TreeNode): Lambda {
    const lists = childrenOfType(node, 'parameter_list');
    const [receiver] = node.type === 'method_declaration' ? this.parameters(lists.shift()) : [];
    const body = childOfType(node, 'block');
    const outer = this.receiver;
    const parameters = this.parameters(lists[0]);
    this.receiver = receiver?.name ?? (parameters.some(({ name }) => name === outer) ? undefined : outer);
    const items = this.all(body?.children ?? []);
    this.receiver = outer;
    return {
      kind: 'lambda',
      start: body?.start ?? node.end,
      end: node.end,
      parameters: parameters.map((each) => [each]),
      body: items,
    };
  }

  one(node: TreeNode): Expression {
    const { start, end, children } = node;
    const [first, second] = children;
    const last = children.at(-1);
    switch (node.type) {
      case 'identifier': {
        const name = textOf(this.text, node);
        return nameAt(node, name === this.receiver ? 'this' : name);
      }
      case 'nil':
        return literalAt(node, 'null');
      case 'interpreted_string_literal':
        return literalAt(node, unescaped(this.text.slice(start + 1, end - 1)), true);
      case 'raw_string_literal':
        return literalAt(node, this.text.slice(start + 1, end - 1), true);
      case 'selector_expression':
        if (!first) break;
        return memberOf(node, this.one(first), textOf(this.text, last));
      case 'index_expression':
        if (!first) break;
        return elementOf(node, this.one(first), second && this.one(second));
      case 'call_expression':
        if (!first) break;
        return this.call(node, first, last?.children ?? []);
      case 'composite_literal': {
        const items = this.all(last?.children ?? []);
        if (!first || /^(?:slice|map|array|implicit_length_array)_type$/.test(first.type))
          return group('list', node, items);
        return { ...callOf(node, nameAt(first, this.typeName(first)), items), form: 'new' };
      }
      case 'literal_value':
        return group('list', node, this.all(children));
      case 'keyed_element':
        if (!last) break;
        return {
          kind: 'property',
          start,
          end,
          name: textOf(this.text, first).replaceAll('"', ''),
          value: this.one(last),
        };
      case 'func_literal':
        return this.function(node);
      case 'unary_expression':
        if (last && /[&*]/.test(this.text[start] ?? '')) return this.one(last);
        return lowerUnary(this.text, node, this.all(children));
      case 'binary_expression':
        return lowerBinary(this.text, node, (child) => this.one(child));
      case 'parenthesized_expression':
      case 'literal_element':
      case 'variadic_argument':
      case 'type_assertion_expression':
      case 'type_conversion_expression':
        return this.all(children)[0] ?? group('other', node, []);
      case 'var_spec':
      case 'const_spec':
        return this.assign(node, childrenOfType(node, 'identifier'), childOfType(node, 'expression_list'), true);
      case 'short_var_declaration':
      case 'range_clause':
        return this.assign(node, first === last ? [] : (first?.children ?? []), last, true);
      case 'assignment_statement':
        return group('statement', node, [this.assign(node, first?.children ?? [], last, false)]);
      case 'inc_statement':
        return group('statement', node, [{ ...group('other', node, this.all(children)), operator: '++' }]);
      case 'if_statement':
        return this.branches(node);
      case 'for_statement':
        return (first?.type === 'range_clause' ? loop : repeated)(node, this.all(children));
      case 'expression_case':
      case 'type_case':
      case 'default_case':
      case 'communication_case':
        return repeated(node, this.all(children));
      case 'block':
        return group('block', node, this.all(children));
      case 'expression_statement':
      case 'defer_statement':
        return group('statement', node, this.all(children));
      case 'go_statement':
        return { ...group('statement', node, this.all(children)), isConcurrent: true };
      case 'return_statement':
        return group('return', node, this.all(first?.children ?? []));
    }
    if (node.type.endsWith('_literal') || node.type === 'true' || node.type === 'false')
      return literalAt(node, textOf(this.text, node));
    return group('other', node, this.all(children));
  }

  private call(node: TreeNode, callee: TreeNode, args: TreeNode[]): Expression {
    if (textOf(this.text, callee) === 'new')
      return { ...callOf(node, nameAt(node, this.typeName(args[0])), []), form: 'new' };
    return callOf(node, this.one(callee), this.all(args));
  }

  private assign(node: TreeNode, targets: TreeNode[], source: TreeNode | undefined, declares: boolean): Expression {
    const values = this.all(source?.type === 'expression_list' ? source.children : source ? [source] : []);
    const names = targets.map((target) => {
      const [root = '', ...rest] = textOf(this.text, target)
        .replace(/\[[^]*/, '')
        .split('.');
      return (root === this.receiver && rest.length > 0 ? rest : [root, ...rest]).join('.');
    });

    return {
      kind: 'binding',
      start: node.start,
      end: node.end,
      declares,
      targets: names.map((name) => ({ name })),
      value: values.length > 1 ? group('other', source ?? node, values) : values[0],
      type: node.type === 'var_spec' ? this.typeName(node.children.find(isType)) || undefined : undefined,
    };
  }

  private branches(node: TreeNode): Expression {
    const thenAt = node.children.findIndex(({ type }) => type === 'block');
    const parts = node.children.map((child) => this.one(child));
    const [test, then, otherwise] = parts.slice(Math.max(thenAt - 1, 0));
    if (!test || !then) return group('other', node, parts);
    const branching = conditional(node, [test, then, ...(otherwise ? [otherwise] : [])]);
    return thenAt === 1 ? branching : group('block', node, [...parts.slice(0, thenAt - 1), branching]);
  }
}

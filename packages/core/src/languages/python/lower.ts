import { lastPart } from '../../support/text.ts';
import { callOf, elementOf, literalAt, memberOf, nameAt, repeated, textFrom } from '../../syntax/builders.ts';
import {
  type Binding,
  conditional,
  type Expression,
  group,
  type Lambda,
  loop,
  operation,
  type Parameter,
} from '../../syntax/expression.ts';
import { decoratorOf } from '../../syntax/module.ts';
import { isCapitalised } from '../../syntax/scope.ts';
import { unescaped } from '../shared/literals.ts';
import { lowerLoop, lowerTry } from '../shared/operators.ts';
import { childOfType, childrenOfType, textOf, type TreeNode } from '../shared/tree.ts';

/** As the common analysis spells them. */
const OPERATORS = new Map(Object.entries({ and: '&&', or: '||', is: '===', 'is not': '!==' }));
const CONSTANTS = new Map(Object.entries({ true: 'true', false: 'false', none: 'null' }));

/** Turns tree-sitter's Python nodes into the common expression tree. */
export class PythonLowering {
  /** The names that the function at hand has given a value so far. The first time declares one. */
  private assigned = new Set<string>();
  /** What any method stores in `self`. */
  readonly fields = new Set<string>();
  readonly localImports: TreeNode[] = [];

  /** How many functions, classes and loops stand around the code at hand. */
  private depth = 0;

  /** `declare` gets each statement outside those, and says whether it has taken it as a declaration. */
  constructor(
    private readonly text: string,
    private readonly declare: (node: TreeNode) => boolean,
  ) {}

  private nested<T>(lower: () => T): T {
    this.depth++;
    const result = lower();
    this.depth--;
    return result;
  }

  all(nodes: readonly TreeNode[]): Expression[] {
    if (this.depth > 0) this.localImports.push(...nodes.filter(({ type }) => /^import_\w*statement$/.test(type)));
    return nodes.flatMap((node) =>
      node.type === 'type' || (this.depth === 0 && this.declare(node)) ? [] : this.one(node),
    );
  }

  function(node: TreeNode): Lambda {
    const outer = this.assigned;
    const body = node.children.at(-1);
    const written = node.children.find(({ type }) => type.endsWith('parameters'))?.children ?? [];
    const parameters = written.map((each) => this.parameter(each)).filter(({ name }) => !/^(?:self|cls|)$/.test(name));
    this.assigned = new Set(parameters.map(({ name }) => name));
    const items =
      body?.type === 'block'
        ? this.nested(() => this.all(withoutDocstring(body)))
        : body
          ? [group('return', body, [this.one(body)])]
          : [];
    this.assigned = outer;
    const start = body?.start ?? node.end;
    const isAsync = this.text.startsWith('async ', node.start) || undefined;
    return { kind: 'lambda', start, end: node.end, parameters: parameters.map((each) => [each]), body: items, isAsync };
  }

  one(node: TreeNode): Expression {
    const { start, end, children } = node;
    const [first, second] = children;
    const last = children.at(-1);
    const constant = CONSTANTS.get(node.type);
    if (constant) return literalAt(node, constant);
    switch (node.type) {
      case 'identifier': {
        const name = textOf(this.text, node);
        return nameAt(node, name === 'self' || name === 'cls' ? 'this' : name);
      }
      case 'integer':
      case 'float':
        return literalAt(node, textOf(this.text, node));
      case 'string':
        return textFrom(node, this.piecesOf(node));
      case 'concatenated_string':
        return textFrom(
          node,
          children.flatMap((part) => this.piecesOf(part)),
        );
      case 'attribute':
        if (!first) break;
        return memberOf(node, this.one(first), textOf(this.text, last));
      case 'subscript':
        if (!first) break;
        // `Annotated[User, Depends(current_user)]` is what it says of the type.
        if (last?.type === 'call' && /\bAnnotated$/.test(textOf(this.text, first))) return this.one(last);
        return elementOf(node, this.one(first), second && this.one(second));
      case 'call':
        if (!first || !last) break;
        return this.call(
          node,
          this.one(first),
          last.type === 'argument_list' ? this.all(last.children) : [this.one(last)],
        );
      case 'await': {
        if (!last) break;
        const value = this.one(last);
        return value.kind === 'call' ? { ...value, form: 'awaited' } : value;
      }
      case 'keyword_argument':
      case 'pair': {
        if (!first || !last) break;
        const key = this.one(first);
        const name = key.kind === 'literal' ? key.text : textOf(this.text, first);
        return { kind: 'property', start, end, name, value: this.one(last) };
      }
      case 'lambda':
        return this.function(node);
      case 'decorated_definition': {
        if (!last) break;
        const defined = this.one(last);
        if (defined.kind !== 'binding' || defined.value?.kind !== 'lambda') return defined;
        defined.value.isDecorated = true;
        defined.value.decorators = childrenOfType(node, 'decorator').flatMap((each) =>
          this.all(each.children).map((value) => decoratorOf(each, value)),
        );
        return defined;
      }
      case 'parenthesized_expression':
      case 'list_splat':
      case 'dictionary_splat':
      case 'else_clause':
      case 'with_item':
        if (!last) break;
        return this.one(last);
      case 'function_definition': {
        const value = this.function(node);
        return { kind: 'binding', start, end, targets: [{ name: textOf(this.text, first) }], value, declares: true };
      }
      case 'class_definition':
        // Whoever is given the class calls its methods.
        return group(
          'other',
          node,
          this.nested(() => this.all(last?.children ?? [])).map(
            (each) => (each.kind === 'binding' && each.value) || each,
          ),
        );
      case 'assignment':
      case 'named_expression':
        return { ...this.assign(node, first, last?.type === 'type' ? undefined : last), type: this.typeIn(node) };
      case 'as_pattern':
        return this.assign(node, last, first);
      case 'augmented_assignment':
        return operation(node, '++', this.all(children));
      case 'expression_statement': {
        const [value] = this.all(children);
        return value?.kind === 'binding' && value.declares ? value : group('statement', node, value ? [value] : []);
      }
      case 'not_operator':
        return operation(node, '!', this.all(children));
      case 'boolean_operator':
      case 'comparison_operator':
      case 'binary_operator': {
        const written = this.text
          .slice(first?.end, second?.start)
          .replace(/#.*|\\/g, '')
          .trim()
          .replace(/\s+/g, ' ');
        return operation(node, OPERATORS.get(written) ?? written, this.all(children));
      }
      case 'assert_statement':
        return group('assert', node, this.all(children.slice(0, 1)));
      case 'generator_expression':
        return { ...group('other', node, this.all(children)), isGenerator: true };
      case 'with_statement':
        return this.within(node);
      case 'if_statement':
      case 'elif_clause':
        return this.branches(node);
      case 'for_statement':
        // Its `else` runs also if the collection is empty.
        return (last?.type === 'else_clause' ? repeated : loop)(node, [
          this.assign(node, first, second),
          ...this.nested(() => this.all(children.slice(2))),
        ]);
      case 'while_statement':
        return lowerLoop(
          node,
          this.nested(() => this.all(children)),
        );
      case 'case_clause':
        return repeated(
          node,
          this.nested(() => this.all(childrenOfType(node, 'block'))),
        );
      case 'try_statement':
        return this.attempt(node);
      case 'block':
        return group('block', node, this.all(children));
      case 'return_statement':
        return group('return', node, this.all(children));
      case 'raise_statement': {
        const [thrown] = this.all(children);
        const made = thrown?.kind === 'name' && isCapitalised(thrown.name) ? callOf(node, thrown, []) : thrown;
        return group('throw', node, made ? [made] : []);
      }
      case 'list':
      case 'tuple':
      case 'set':
      case 'dictionary':
        return group('list', node, this.all(children));
    }
    return group('other', node, this.all(children));
  }

  private call(node: TreeNode, callee: Expression, args: Expression[]): Expression {
    if (callee.kind === 'name' && callee.name === 'super') return callee;
    // A class and a function are called alike, and only their names differ.
    const isMade = callee.kind === 'name' && /^\p{Lu}\p{Ll}/u.test(callee.name);
    return { ...callOf(node, callee, args), form: isMade ? 'new' : undefined };
  }

  private assign(node: TreeNode, target: TreeNode | undefined, source: TreeNode | undefined): Binding {
    const value = source && this.one(source);
    const written = namesIn(target).map((each) => textOf(this.text, each));
    const names = written.map((name) => name.replace(/^(?:self|cls)\./, ''));
    for (const name of names.filter((each, at) => each !== written[at])) this.fields.add(name);
    const locals = written.filter((name) => /^\w+$/.test(name));
    const declares = locals.some((name) => !this.assigned.has(name));
    for (const name of locals) this.assigned.add(name);
    return {
      kind: 'binding',
      start: node.start,
      end: node.end,
      targets: names.map((name) => ({ name })),
      value,
      declares,
    };
  }

  /** The body of a `with` runs once, and its names outlive it. */
  private within(node: TreeNode): Expression {
    const resources = this.all(childOfType(node, 'with_clause')?.children ?? []);
    const body = this.all(childOfType(node, 'block')?.children ?? []);
    return { ...group('other', node, [...resources, ...body]), resources: resources.length };
  }

  private branches(node: TreeNode): Expression {
    const [test, then, next, ...others] = node.children;
    const rest = next?.type === 'elif_clause' ? { ...next, children: [...next.children, ...others] } : next;
    return conditional(node, this.all([test, then, rest].flatMap((part) => part ?? [])));
  }

  private attempt(node: TreeNode): Expression {
    const lower = (child: TreeNode): Expression[] => [
      child.type === 'block' ? this.one(child) : repeated(child, this.all(childrenOfType(child, 'block'))),
    ];
    return repeated(node, lowerTry(this.text, node, lower));
  }

  private piecesOf(string: TreeNode): Expression[] {
    const isRaw = /^\w*r/i.test(textOf(this.text, string.children[0]));
    return string.children.flatMap((part) => {
      const written = textOf(this.text, part);
      if (part.type === 'interpolation') return group('other', part, this.all(part.children.slice(0, 1)));
      return part.type === 'string_content' ? literalAt(part, isRaw ? written : unescaped(written), true) : [];
    });
  }

  private parameter(node: TreeNode): Parameter {
    const name = node.type === 'identifier' ? node : node.children[0];
    const last = node.children.at(-1);
    const value = last && node.type.endsWith('default_parameter') ? this.one(last) : undefined;
    // `Annotated[User, Depends(current_user)]` says more of a parameter than its type.
    const calls = childrenOfType(node, 'type').flatMap(callsIn);
    const decorators = calls.length > 0 ? calls.map((call) => decoratorOf(call, this.one(call))) : undefined;
    return {
      name: textOf(this.text, name).replace(/^\*+/, ''),
      start: node.start,
      type: this.typeIn(node),
      value,
      decorators,
    };
  }

  /** The simple name of an annotation. Of `Annotated[User, …]` and `Optional[User]` it is `User`. */
  private typeIn(node: TreeNode): string | undefined {
    const written = textOf(this.text, childOfType(node, 'type')).replace(
      /^["']?(?:[\w.]*(?:Annotated|Optional)\[\s*)*/,
      '',
    );
    return lastPart(/^[\w.]+/.exec(written)?.[0] ?? '') || undefined;
  }
}

function namesIn(target: TreeNode | undefined): TreeNode[] {
  if (!target) return [];
  if (target.type === 'subscript') return [];
  return target.type === 'identifier' || target.type === 'attribute' ? [target] : target.children.flatMap(namesIn);
}

function withoutDocstring({ children }: TreeNode): TreeNode[] {
  const [first] = children;
  return first?.type === 'expression_statement' && first.children[0]?.type === 'string' ? children.slice(1) : children;
}

const callsIn = (node: TreeNode): TreeNode[] => (node.type === 'call' ? [node] : node.children.flatMap(callsIn));

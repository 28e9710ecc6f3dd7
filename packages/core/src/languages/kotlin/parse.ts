import { lastPart } from '../../support/text.ts';
import type { Binding, Decorator, Expression, Lambda, Span } from '../../syntax/expression.ts';
import {
  emptyModule,
  type ImportedName,
  type Members,
  type Module,
  noMembers,
  type Routine,
  type TypeDeclaration,
} from '../../syntax/module.ts';
import { isCapitalised } from '../../syntax/scope.ts';
import type { Parse } from '../language.ts';
import type { TreeNode } from '../shared/tree-memory.ts';
import { childOfType, childrenOfType, loadGrammar, textOf } from '../shared/tree.ts';
import { KotlinLowering, receiverOf } from './lower.ts';
import { parseRepaired, type RepairedTree } from './repair.ts';

const OMITTED = /comment$|^(?:source_file|qualified_identifier|class_parameters|delegation_specifiers?)$/;

export async function loadParser(): Promise<Parse> {
  const parse = await loadGrammar('kotlin', OMITTED);
  return ({ text }) => new KotlinReader(text, parseRepaired(text, parse)).read();
}

type Head = Pick<Routine, 'start' | 'end' | 'decorators' | 'modifiers'>;

class KotlinReader {
  private readonly module = emptyModule();
  private readonly lowering: KotlinLowering;
  private readonly importedTypes = new Map<string, string>();

  constructor(
    private readonly text: string,
    private readonly tree: RepairedTree,
  ) {
    this.lowering = new KotlinLowering(text, tree.dropped);
  }

  read(): Module {
    const {
      module,
      tree: { root, errorAt, dropped },
    } = this;
    module.namespace = this.namesIn(childOfType(root, 'package_header')).join('.');
    module.imports = childrenOfType(root, 'import').map((node) => this.readImport(node));
    this.readMembers(root.children, module);
    return { ...module, errorAt, unread: dropped };
  }

  private namesIn(node: TreeNode | undefined): string[] {
    return childrenOfType(node, 'identifier').map((name) => this.lowering.nameOf(name));
  }

  private readImport(node: TreeNode): ImportedName {
    const { start, end } = node;
    const written = textOf(this.text, node);
    const names = this.namesIn(node);
    const local = (/\sas\s/.test(written) ? names.pop() : names.at(-1)) ?? '';
    if (written.includes('.*')) return { start, end, from: names.join('.'), name: '*' };
    const name = names.at(-1) ?? '';
    if (isCapitalised(name) && /\p{Ll}/u.test(name)) this.importedTypes.set(local, names.join('.'));
    return { start, end, from: names.slice(0, -1).join('.'), name, local };
  }

  private readAnnotation(node: TreeNode): Decorator {
    const called = childOfType(node, 'constructor_invocation');
    const names = this.namesIn(childOfType(called ?? node, 'user_type'));
    return this.annotation(node, names, this.lowering.all(childOfType(called, 'value_arguments')?.children ?? []));
  }

  private annotation({ start, end }: Span, names: string[], args: Expression[]): Decorator {
    const qualified = names.length > 1 ? names.join('.') : this.importedTypes.get(names[0] ?? '');
    return { start, end, name: lastPart(qualified ?? names[0] ?? ''), qualified, args };
  }

  /** The grammar takes some annotations for an expression that stands before their declaration. */
  private strayAnnotations(node: TreeNode): Decorator[] {
    const [first, next] = node.children;
    if (node.type !== 'annotated_expression' || !first) return [];
    if (next?.type !== 'parenthesized_expression')
      return [this.readAnnotation(first), ...(next ? this.strayAnnotations(next) : [])];
    const span = { start: first.start, end: next.end };
    return [this.annotation(span, this.namesIn(childOfType(first, 'user_type')), this.lowering.all(next.children))];
  }

  private headOf(node: TreeNode, stray: readonly Decorator[] = []): Head {
    const written = childOfType(node, 'modifiers')?.children ?? [];
    return {
      start: stray[0]?.start ?? node.start,
      end: node.end,
      decorators: [
        ...stray,
        ...written.filter(({ type }) => type === 'annotation').map((each) => this.readAnnotation(each)),
      ],
      modifiers: written.filter(({ type }) => type !== 'annotation').map((each) => textOf(this.text, each)),
    };
  }

  /** A companion object's members count as its class's. */
  private readMembers(nodes: readonly TreeNode[], members: Members): void {
    let stray: Decorator[] = [];
    for (const node of nodes) {
      const head = this.headOf(node, stray);
      stray = node.type === 'annotated_expression' ? [...stray, ...this.strayAnnotations(node)] : [];
      if (node.type === 'function_declaration') members.routines.push(this.readFunction(node, head));
      else if (node.type === 'property_declaration') this.readProperty(node, head, members);
      else if (node.type === 'class_declaration' || node.type === 'object_declaration')
        members.types.push(this.readType(node, head));
      else if (node.type === 'companion_object')
        this.readMembers(childOfType(node, 'class_body')?.children ?? [], members);
      else if (node.type === 'anonymous_initializer' || node.type === 'secondary_constructor') {
        const written = childrenOfType(childOfType(node, 'function_value_parameters'), 'parameter');
        const body = this.lowering.statements(childOfType(node, 'block')?.children ?? []);
        const lambda: Lambda = {
          kind: 'lambda',
          start: node.start,
          end: node.end,
          parameters: written.map((each) => [this.lowering.parameter(each)]),
          body,
        };
        members.routines.push({
          ...head,
          kind: node.type === 'anonymous_initializer' ? 'initializer' : 'constructor',
          name: '',
          nameStart: node.start,
          lambda,
        });
      }
    }
  }

  private readType(node: TreeNode, head: Head): TypeDeclaration {
    const { lowering } = this;
    const identifier = childOfType(node, 'identifier');
    const isInterface = /\binterface\s*$/.test(this.text.slice(node.start, identifier?.start));
    const type: TypeDeclaration = {
      ...head,
      ...noMembers(),
      kind: 'type',
      form: isInterface ? 'interface' : node.type === 'class_declaration' ? 'class' : 'other',
      name: lowering.nameOf(identifier),
      namespace: this.module.namespace,
      bases: node.children
        .filter((child) => /^(?:constructor_invocation|user_type)$/.test(child.type))
        .map((base) => ({
          name: this.namesIn(childOfType(base, 'user_type') ?? base).join('.'),
          args: lowering.all(childOfType(base, 'value_arguments')?.children ?? []),
        })),
    };
    for (const parameter of childrenOfType(childOfType(node, 'primary_constructor'), 'class_parameter')) {
      const { name, type: declared } = lowering.parameter(parameter);
      const binding: Binding = {
        kind: 'binding',
        start: parameter.start,
        end: parameter.end,
        targets: [{ name }],
        declares: true,
        type: declared,
      };
      type.fields.push({ ...this.headOf(parameter), kind: 'field', binding });
    }
    this.readMembers(node.children.find((child) => child.type.endsWith('class_body'))?.children ?? [], type);
    return type;
  }

  private receiverName(node: TreeNode): string | undefined {
    const receiver = receiverOf(node);
    return receiver && (this.namesIn(receiver).at(-1) ?? '');
  }

  private readFunction(node: TreeNode, head: Head): Routine {
    const identifier = childOfType(node, 'identifier');
    const returned = node.children.find(
      (child) => child.type.endsWith('_type') && child.start > (identifier?.start ?? 0),
    );
    return {
      ...head,
      kind: 'function',
      name: this.lowering.nameOf(identifier),
      nameStart: identifier?.start ?? head.start,
      lambda: this.lowering.function(node),
      receiver: this.receiverName(node),
      returns: returned && textOf(this.text, returned),
    };
  }

  private readProperty(node: TreeNode, head: Head, members: Members): void {
    const binding = this.lowering.variable(node);
    const getter = childOfType(node, 'getter');
    const receiver = this.receiverName(node);
    if (getter && receiver !== undefined) {
      const lambda = this.lowering.function(getter, true);
      members.routines.push({
        ...head,
        kind: 'getter',
        name: binding.targets[0]?.name ?? '',
        nameStart: node.start,
        lambda,
        receiver,
      });
    } else members.fields.push({ ...head, kind: 'field', binding });
  }
}

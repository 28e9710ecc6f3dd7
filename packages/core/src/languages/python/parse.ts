import { childrenOf, type Expression } from '../../syntax/expression.ts';
import {
  decoratorOf,
  emptyModule,
  type Field,
  type ImportedName,
  type Members,
  type Module,
  noMembers,
  type Routine,
  type TypeDeclaration,
} from '../../syntax/module.ts';
import type { Parse } from '../language.ts';
import { childOfType, childrenOfType, loadGrammar, textOf, type TreeNode } from '../shared/tree.ts';
import { PythonLowering } from './lower.ts';

const OMITTED = /^(?:comment|module|line_continuation|escape_\w+|string_end|as_pattern_target|type_parameter)$/;

export async function loadParser(): Promise<Parse> {
  const parse = await loadGrammar('python', OMITTED);
  return ({ text }) => {
    const { root, errorAt } = parse(text.replaceAll('\0', ' '));
    return { ...new PythonReader(text).read(root), errorAt };
  };
}

type Head = Pick<Routine, 'start' | 'end' | 'decorators' | 'modifiers' | 'isConditional'>;

class PythonReader {
  private readonly module = emptyModule();
  private readonly lowering: PythonLowering;
  /** The module or class whose body is being read, and the statement of that body. */
  private owner: { members: Members; statement?: TreeNode } = { members: this.module };

  constructor(private readonly text: string) {
    this.lowering = new PythonLowering(text, (node) => this.declare(node));
  }

  read(root: TreeNode): Module {
    this.module.statements = this.readBody(root.children, this.module);
    for (const node of this.lowering.localImports)
      this.module.imports.push(...this.importsIn(node).map((each) => ({ ...each, isLocal: true as const })));
    return this.module;
  }

  /** Returns what is no declaration. One under an `if`, `try` or `with` is taken out of it. */
  private readBody(nodes: readonly TreeNode[], members: Members): Expression[] {
    const outer = this.owner;
    const statements = nodes.flatMap((statement) => {
      this.owner = { members, statement };
      return this.lowering.all([statement]);
    });
    this.owner = outer;
    return statements;
  }

  private declare(node: TreeNode): boolean {
    if (node.type.startsWith('import_')) {
      this.module.imports.push(...this.importsIn(node));
      return true;
    }
    const definition = node.type === 'decorated_definition' ? (node.children.at(-1) ?? node) : node;
    if (definition.type !== 'function_definition' && definition.type !== 'class_definition') return false;
    const { members, statement } = this.owner;
    const head: Head = {
      start: node.start,
      end: node.end,
      decorators: childrenOfType(node, 'decorator').flatMap((each) =>
        this.lowering.all(each.children).map((value) => decoratorOf(each, value)),
      ),
      modifiers: [],
      isConditional: node !== statement || undefined,
    };
    if (definition.type === 'class_definition') members.types.push(this.readClass(definition, head));
    else members.routines.push(this.readFunction(definition, head));
    return true;
  }

  private importsIn({ type, start, end, children }: TreeNode): ImportedName[] {
    const isFrom = type === 'import_from_statement';
    const from = textOf(this.text, children[0]);
    return children.slice(isFrom ? 1 : 0).map((item) => {
      if (item.type === 'wildcard_import') return { start, end, from, name: '*' };
      const isRenamed = item.type === 'aliased_import';
      const written = textOf(this.text, isRenamed ? item.children[0] : item);
      const local = isRenamed ? textOf(this.text, item.children[1]) : (written.split('.')[0] ?? '');
      return isFrom
        ? { start, end, from, name: written, local }
        : { start, end, from: isRenamed ? written : local, name: '*', local };
    });
  }

  private readClass(definition: TreeNode, head: Head): TypeDeclaration {
    const written = this.lowering.all(childOfType(definition, 'argument_list')?.children ?? []);
    const type: TypeDeclaration = {
      ...head,
      ...noMembers(),
      kind: 'type',
      form: 'class',
      name: textOf(this.text, definition.children[0]),
      namespace: '',
      bases: written.flatMap((base) =>
        base.kind === 'property' ? [] : { name: textOf(this.text, base).replace(/[[(][^]*|\s/g, ''), args: [] },
      ),
    };
    for (const statement of this.readBody(definition.children.at(-1)?.children ?? [], type))
      type.fields.push(...fieldsIn(statement));
    // What its methods store in `self` are fields too.
    for (const name of this.lowering.fields) {
      const { end } = head;
      type.fields.push({
        kind: 'field',
        start: end,
        end,
        decorators: [],
        modifiers: [],
        binding: { kind: 'binding', start: end, end, targets: [{ name }], declares: true },
      });
    }
    this.lowering.fields.clear();
    return type;
  }

  private readFunction(definition: TreeNode, head: Head): Routine {
    const [identifier] = definition.children;
    const name = textOf(this.text, identifier);
    const lambda = this.lowering.function(definition);
    if (head.decorators.length > 0) lambda.isDecorated = true;
    const returns = textOf(this.text, childOfType(definition, 'type')).replace(/^None$/, '') || undefined;
    return {
      ...head,
      kind: name === '__init__' ? 'constructor' : 'function',
      name,
      nameStart: identifier?.start ?? definition.start,
      lambda,
      returns,
    };
  }
}

/** The assignments in a statement of a class's body. */
function fieldsIn(statement: Expression, isConditional?: true): Field[] {
  const { start, end } = statement;
  if (statement.kind === 'binding')
    return [{ kind: 'field', start, end, decorators: [], modifiers: [], isConditional, binding: statement }];
  if (statement.kind === 'conditional')
    return childrenOf(statement)
      .slice(1)
      .flatMap((branch) => fieldsIn(branch, true));
  if (statement.kind !== 'group' || statement.isLoop) return [];
  return statement.items.flatMap((item) => fieldsIn(item, statement.role === 'statement' ? isConditional : true));
}

import { lastPart } from '../../support/text.ts';
import { type Decorator, type Expression, group, type Lambda, type Span } from '../../syntax/expression.ts';
import {
  emptyModule,
  type ImportedName,
  type Members,
  type Module,
  noMembers,
  type Routine,
  type TypeDeclaration,
} from '../../syntax/module.ts';
import type { Parse } from '../language.ts';
import {
  childOfType,
  childrenOfType,
  loadGrammar,
  simpleTypeName,
  textOf,
  type Tree,
  type TreeNode,
} from '../shared/tree.ts';
import { blankDirectives } from './directives.ts';
import { CSharpLowering } from './lower.ts';
import { dotted, typeReference } from './names.ts';

// Leaving out the directives lifts the members of every `#if` branch into their class.
const OMITTED =
  /^(comment|compilation_unit|preproc_.*|.*_literal_content|raw_string_.*|escape_sequence|interpolation_.*|local_declaration_statement|(collection|expression)_element)$/;
const TYPE_DECLARATION = /^(class|struct|record|interface)_declaration$/;

export async function loadParser(): Promise<Parse> {
  const parse = await loadGrammar('csharp', OMITTED);
  return ({ text }) => {
    // The grammar knows directives only between members and statements; people put them anywhere.
    const written = withoutGrammarGaps(text.replaceAll('\0', ' '));
    const allBranches = parse(blankDirectives(written, 'all'));
    if (allBranches.errorAt === undefined || !/^\s*#\s*el/m.test(written)) return readModule(text, allBranches);
    // Branches that each open a brace or repeat a signature cannot stand side by side.
    const asWritten = parse(written);
    if (asWritten.errorAt === undefined) return readModule(text, asWritten);
    const [first, last] = (['first', 'last'] as const).map((kept) =>
      readModule(text, parse(blankDirectives(written, kept))),
    );
    return first && last ? joinBranches(first, last) : readModule(text, asWritten);
  };
}

/** The grammar knows neither `async` as a name nor an empty `$""`. Offsets stay, and names are read from the real text. */
function withoutGrammarGaps(text: string): string {
  return text.replace(/\basync\b(?=\s*(?:[),;?:.\]&|}]|!?=|is\b))/g, '_sync').replace(/(?<![$@"\\])\$""(?!")/g, ' ""');
}

/** Adds the members that only the other branch declares. Offsets are the same in both. */
function addMembers(members: Members, other: Members): void {
  const isNew = ({ start, end }: Span): boolean =>
    !members.routines.some((known) => known.start < end && start < known.end);
  members.routines.push(...other.routines.filter(isNew));
  members.fields.push(...other.fields.filter(({ start }) => !members.fields.some((known) => known.start === start)));
  for (const type of other.types) {
    const known = members.types.find(
      ({ name, namespace, arity }) => name === type.name && namespace === type.namespace && arity === type.arity,
    );
    if (known) addMembers(known, type);
    else members.types.push(type);
  }
}

function joinBranches(module: Module, other: Module): Module {
  addMembers(module, other);
  return { ...module, errorAt: module.errorAt ?? other.errorAt };
}

function readModule(text: string, { root, errorAt }: Tree): Module {
  const module: Module = { ...emptyModule(), errorAt };
  const lowering: CSharpLowering = new CSharpLowering(text, (node) => attributesOf(node));
  const aliases = new Map<string, string>();

  const attributesOf = (node: TreeNode): Decorator[] =>
    childrenOfType(node, 'attribute_list').flatMap((list) =>
      childrenOfType(list, 'attribute').map((attribute, _, all) => {
        const written = typeReference(textOf(text, attribute.children[0]));
        const full = aliases.get(written) ?? aliases.get(`${written}Attribute`) ?? written;
        const name = full.replace(/(?<=\w)Attribute(?=(`\d+)?$)/, '').replace(/`\d+$/, '');
        // Alone in its brackets, it comes and goes with them.
        const { start, end } = all.length === 1 ? list : attribute;
        const args = lowering.args(childOfType(attribute, 'attribute_argument_list'));
        return { start, end, name: simpleTypeName(name), qualified: name.includes('.') ? name : undefined, args };
      }),
    );

  const headOf = (node: TreeNode): Pick<Routine, 'start' | 'end' | 'decorators' | 'modifiers'> => ({
    start: node.start,
    end: node.end,
    decorators: attributesOf(node),
    modifiers: childrenOfType(node, 'modifier').map((modifier) => textOf(text, modifier)),
  });

  const readRoutine = (node: TreeNode, kind: Routine['kind']): Routine => {
    const name = lowering.nameOf(node);
    const lambda = lowering.lambda(node);
    const list = childOfType(node, 'parameter_list');
    for (const [at, written] of childrenOfType(list, 'parameter').entries()) {
      const [parameter] = lambda.parameters[at] ?? [];
      if (parameter && childOfType(written, 'attribute_list')) parameter.decorators = attributesOf(written);
    }
    const returns = kind === 'function' ? textOf(text, declaredPartsOf(node)[0]) : 'void';
    return {
      ...headOf(node),
      kind,
      name: textOf(text, name).replace(/^@/, ''),
      nameStart: name?.start ?? node.start,
      lambda,
      receiver: /^\(\s*this\s/.test(textOf(text, list)) ? (lambda.parameters[0]?.[0]?.type ?? '') : undefined,
      returns: returns === 'void' ? undefined : returns,
    };
  };

  /** A property is a getter, whose body gives its value. */
  const readProperty = (node: TreeNode): Routine => {
    const [type, name, ...rest] = declaredPartsOf(node);
    const last = rest.at(-1);
    const isStored = last?.type === 'accessor_list' && last.children.every(({ children }) => children.length === 0);
    const value = last && !isStored ? lowering.one(last) : undefined;
    const body = !value ? [] : [value.kind === 'group' ? value : group('return', value, [value])];
    const lambda: Lambda = { kind: 'lambda', start: last?.start ?? node.end, end: node.end, parameters: [], body };
    return {
      ...headOf(node),
      kind: 'getter',
      name: textOf(text, name),
      nameStart: name?.start ?? node.start,
      lambda,
      returns: textOf(text, type),
    };
  };

  const readType = (node: TreeNode, namespace: string): TypeDeclaration => {
    const baseList = childOfType(node, 'base_list');
    const argumentsIn = (call: TreeNode | undefined): Expression[] => lowering.args(childOfType(call, 'argument_list'));
    const type: TypeDeclaration = {
      ...headOf(node),
      ...noMembers(),
      kind: 'type',
      form: node.type === 'class_declaration' ? 'class' : node.type === 'interface_declaration' ? 'interface' : 'other',
      name: textOf(text, childOfType(node, 'identifier')),
      namespace,
      arity: childOfType(node, 'type_parameter_list')?.children.length,
      bases: (baseList?.children ?? [])
        .filter((base) => base.type !== 'argument_list')
        .map((base, at) => ({ name: typeReference(textOf(text, base)), args: at === 0 ? argumentsIn(baseList) : [] })),
    };
    for (const member of childOfType(node, 'declaration_list')?.children ?? []) {
      if (member.type === 'method_declaration') type.routines.push(readRoutine(member, 'function'));
      else if (member.type === 'property_declaration') type.routines.push(readProperty(member));
      else if (member.type === 'field_declaration')
        for (const binding of childrenOfType(member, 'variable_declaration').flatMap((each) =>
          lowering.variables(each),
        ))
          type.fields.push({ ...headOf(member), kind: 'field', binding });
      else if (member.type === 'constructor_declaration') {
        type.routines.push(readRoutine(member, 'constructor'));
        const [base] = type.bases;
        if (base?.args.length === 0) base.args = argumentsIn(childOfType(member, 'constructor_initializer'));
      } else if (TYPE_DECLARATION.test(member.type)) type.types.push(readType(member, namespace));
    }
    return type;
  };

  const readUsing = (node: TreeNode, within: string): ImportedName => {
    const { start, end } = node;
    const written = textOf(text, node);
    const isGlobal = /^global\s/.test(written) || undefined;
    const [first = '', second] = node.children.map((child) => typeReference(textOf(text, child)));
    if (!second)
      return {
        start,
        end,
        from: first,
        name: '*',
        isStatic: /\bstatic\s/.test(written) || undefined,
        isGlobal,
        within,
      };
    if (!isGlobal) aliases.set(first, second);
    const name = lastPart(second);
    return {
      start,
      end,
      from: second.slice(0, Math.max(0, second.length - name.length - 1)),
      name,
      local: first,
      isGlobal,
      within,
    };
  };

  const readNamespace = (members: TreeNode[], enclosing: string): void => {
    let namespace = enclosing;
    for (const node of members) {
      const [first, second] = node.children;
      if (node.type === 'file_scoped_namespace_declaration') namespace = dotted(namespace, textOf(text, first));
      else if (node.type === 'namespace_declaration')
        readNamespace(second?.children ?? [], dotted(namespace, textOf(text, first)));
      else if (TYPE_DECLARATION.test(node.type)) module.types.push(readType(node, namespace));
      else if (node.type === 'using_directive') module.imports.push(readUsing(node, namespace));
      else if (first?.type === 'local_function_statement' && node.type === 'global_statement')
        module.routines.push(readRoutine(first, 'function'));
      else if (node.type === 'global_statement') module.statements.push(...lowering.all(node.children));
      module.namespace ||= namespace;
    }
  };

  readNamespace(root.children, '');
  return module;
}

/** A member's type, its name, and what follows them. */
const declaredPartsOf = ({ children }: TreeNode): TreeNode[] =>
  children.filter(({ type }) => type !== 'modifier' && type !== 'attribute_list');

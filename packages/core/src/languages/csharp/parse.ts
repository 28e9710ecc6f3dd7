import type { SourceUnit, WrittenAnnotation } from '../../model/source-unit.ts';
import { group } from '../../model/syntax.ts';
import { ownValue } from '../../support/collections.ts';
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
import { argumentFacts, type OpenType, UnitBuilder } from '../shared/unit-builder.ts';
import { csharpConventions } from './conventions.ts';
import { blankDirectives } from './directives.ts';
import { CSharpLowering } from './lower.ts';
import { dotted, outwards, typeReference } from './naming.ts';

// Leaving out the directives lifts the members of every `#if` branch into their class.
const OMITTED =
  /^(comment|compilation_unit|preproc_.*|.*_literal_content|raw_string_.*|escape_sequence|interpolation_.*|local_declaration_statement|(collection|expression)_element)$/;
const TYPE_DECLARATION = /^(class|struct|record|interface)_declaration$/;

export async function loadCSharpParser(): Promise<Parse> {
  const parse = await loadGrammar('csharp', OMITTED);
  return ({ text }) => {
    // The grammar knows directives only between members and statements; people put them anywhere.
    const written = withoutGrammarGaps(text.replaceAll('\0', ' '));
    const allBranches = parse(blankDirectives(written, 'all'));
    if (allBranches.errorAt === undefined || !/^\s*#\s*el/m.test(written)) return readUnit(text, allBranches);
    // Branches that each open a brace or repeat a signature cannot stand side by side.
    const asWritten = parse(written);
    if (asWritten.errorAt === undefined) return readUnit(text, asWritten);
    const [first, last] = (['first', 'last'] as const).map((kept) =>
      readUnit(text, parse(blankDirectives(written, kept))),
    );
    return first && last ? joinBranches(first, last) : readUnit(text, asWritten);
  };
}

/** The grammar knows neither `async` as a name nor an empty `$""`. Offsets stay, and names are read from the real text. */
function withoutGrammarGaps(text: string): string {
  return text.replace(/\basync\b(?=\s*(?:[),;?:.\]&|}]|!?=|is\b))/g, '_sync').replace(/(?<![$@"\\])\$""(?!")/g, ' ""');
}

/** Adds the tests that only the other branch declares. Offsets are the same in both. */
function joinBranches(unit: SourceUnit, other: SourceUnit): SourceUnit {
  const isNew = ({ start, end }: { start: number; end: number }): boolean =>
    !unit.candidates.some((known) => known.start < end && start < known.end);
  const indexes = other.types.map((type) => {
    const known = unit.types.findIndex(({ fqcn }) => fqcn === type.fqcn);
    return known < 0 ? unit.types.push(type) - 1 : known;
  });
  for (const candidate of other.candidates.filter(isNew)) {
    const { declaration } = candidate;
    if (declaration.kind === 'method') declaration.type = indexes[declaration.type] ?? 0;
    unit.candidates.push(candidate);
  }
  unit.candidates.sort((a, b) => a.start - b.start);
  unit.problem ??= other.problem;
  return unit;
}

function readUnit(text: string, { root, errorAt }: Tree): SourceUnit {
  const builder = new UnitBuilder(csharpConventions);
  const lowering = new CSharpLowering(text);
  const { imports, unit } = builder;

  const attributesOf = (node: TreeNode): WrittenAnnotation[] =>
    childrenOfType(node, 'attribute_list').flatMap((list) =>
      childrenOfType(list, 'attribute').map((attribute, _, all) => {
        const written = typeReference(textOf(text, attribute.children[0]));
        const full = ownValue(imports.types, written) ?? ownValue(imports.types, `${written}Attribute`) ?? written;
        const name = full.replace(/(?<=\w)Attribute(?=(`\d+)?$)/, '').replace(/`\d+$/, '');
        // Alone in its brackets, it comes and goes with them.
        const { start, end } = all.length === 1 ? list : attribute;
        const args = lowering.args(childOfType(attribute, 'attribute_argument_list'));
        return { start, end, name: simpleTypeName(name), qualified: name.includes('.') ? name : undefined, args };
      }),
    );

  const modifiersOf = (node: TreeNode): string[] =>
    childrenOfType(node, 'modifier').map((modifier) => textOf(text, modifier));

  const readMethod = (node: TreeNode, type: OpenType): void => {
    const name = lowering.nameOf(node);
    const lambda = lowering.lambda(node);
    const modifiers = modifiersOf(node);
    builder.addMethod(type, {
      start: node.start,
      end: node.end,
      name: textOf(text, name).replace(/^@/, ''),
      nameStart: name?.start ?? node.start,
      annotations: attributesOf(node),
      lambda,
      parameterTypes: lambda.parameters.map(([parameter]) => parameter?.type ?? ''),
      // Another part of a partial class can call a private method.
      isPrivate: modifiers.includes('private') && !type.facts.isPartial,
      isOverride: modifiers.includes('override') && modifiers.includes('public'),
      isExtension: /^\(\s*this\s/.test(textOf(text, childOfType(node, 'parameter_list'))) || undefined,
      // No .NET framework finds tests by convention.
      isPublicVoid: false,
      givesValue: !/\b(?:void|Task|ValueTask)\s*$/.test(text.slice(node.start, name?.start)) || undefined,
    });
  };

  const readType = (node: TreeNode, namespace: string, outer: OpenType | undefined): void => {
    const name = textOf(text, childOfType(node, 'identifier'));
    const baseList = childOfType(node, 'base_list');
    const bases = (baseList?.children ?? [])
      .filter((base) => base.type !== 'argument_list')
      .map((base) => typeReference(textOf(text, base)));
    const modifiers = modifiersOf(node);
    const head = {
      fqcn: dotted(outer?.facts.fqcn ?? namespace, name),
      name,
      namespace,
      arity: childOfType(node, 'type_parameter_list')?.children.length,
      bases,
      isPartial: modifiers.includes('partial') || undefined,
      isAbstract: modifiers.includes('abstract') || node.type === 'interface_declaration' || undefined,
    };
    const type = builder.openType(node, head, attributesOf(node), outer);
    const noteBaseCall = (call: TreeNode | undefined): void => {
      if (!name.endsWith('Attribute')) return;
      type.facts.baseArguments ??= argumentFacts(lowering.args(childOfType(call, 'argument_list')));
    };
    noteBaseCall(baseList);
    for (const member of childOfType(node, 'declaration_list')?.children ?? []) {
      if (member.type === 'method_declaration') readMethod(member, type);
      else if (member.type === 'field_declaration')
        for (const field of childrenOfType(member, 'variable_declaration').flatMap((each) => lowering.variables(each)))
          builder.addField(type, field);
      else if (member.type === 'property_declaration') {
        const [declared, property] = member.children.filter((child) => !/^(modifier|attribute_list)$/.test(child.type));
        type.scope.variables.set(textOf(text, property), { scope: type.scope, type: lowering.typeName(declared) });
        const value = /^(?:TheoryData|IEnumerable|object\b)/.test(textOf(text, declared)) && member.children.at(-1);
        const lowered = value ? lowering.one(value) : undefined;
        if (lowered)
          builder.providers.set(textOf(text, property), {
            ...lowered,
            kind: 'lambda',
            parameters: [],
            body: [lowered.kind === 'group' ? lowered : group('return', lowered, [lowered])],
          });
      } else if (member.type === 'constructor_declaration') {
        builder.addInitializer(type, lowering.lambda(member));
        noteBaseCall(childOfType(member, 'constructor_initializer'));
      } else if (TYPE_DECLARATION.test(member.type)) readType(member, namespace, type);
    }
  };

  const readUsing = (node: TreeNode, namespace: string): void => {
    const written = textOf(text, node);
    const into = /^global\s/.test(written) ? (unit.globalImports ??= { types: {}, open: [], statics: [] }) : imports;
    const [first = '', second] = node.children.map((child) => typeReference(textOf(text, child)));
    if (second) into.types[first] = second;
    // Inside a namespace, the name may be relative to it.
    else into.open.push(...outwards(namespace).map((outer) => dotted(outer, first)));
    if (!second && /\bstatic\s/.test(written)) into.statics.push(first);
  };

  const readNamespace = (members: TreeNode[], enclosing: string): void => {
    let namespace = enclosing;
    for (const node of members) {
      const [first, second] = node.children;
      if (node.type === 'file_scoped_namespace_declaration') namespace = dotted(namespace, textOf(text, first));
      else if (node.type === 'namespace_declaration')
        readNamespace(second?.children ?? [], dotted(namespace, textOf(text, first)));
      else if (TYPE_DECLARATION.test(node.type)) readType(node, namespace, undefined);
      else if (node.type === 'using_directive') readUsing(node, namespace);
    }
  };

  readNamespace(root.children, '');
  return builder.finish(text, errorAt);
}

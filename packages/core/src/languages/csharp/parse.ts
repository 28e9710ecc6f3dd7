import type { SourceUnit } from '../../model/source-unit.ts';
import {
  childOfType,
  childrenOfType,
  loadGrammar,
  simpleTypeName,
  textOf,
  type Tree,
  type TreeNode,
} from '../shared/tree.ts';
import { argumentFacts, type OpenType, UnitBuilder, type WrittenAnnotation } from '../shared/unit-builder.ts';
import type { Parse } from '../language.ts';
import { blankDirectives } from './directives.ts';
import { CSharpLowering } from './lower.ts';

// Leaving out the directives lifts the members of every `#if` branch into their class.
const OMITTED =
  /^(comment|compilation_unit|preproc_.*|.*_literal_content|raw_string_.*|escape_sequence|interpolation_.*|local_declaration_statement|(collection|expression)_element)$/;
const TYPE_DECLARATION = /^(class|struct|record|interface)_declaration$/;

export async function loadCSharpParser(): Promise<Parse> {
  const parse = await loadGrammar('csharp', OMITTED);
  return ({ text }) => {
    // The grammar knows directives only between members and statements; people put them anywhere.
    const written = text.replaceAll('\0', ' ');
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

/** Adds the tests that only the other branch declares. Offsets are the same in both. */
function joinBranches(unit: SourceUnit, other: SourceUnit): SourceUnit {
  const isNew = ({ start, end }: { start: number; end: number }): boolean =>
    !unit.candidates.some((known) => known.start < end && start < known.end);
  unit.candidates.push(...other.candidates.filter(isNew));
  unit.candidates.sort((a, b) => a.start - b.start);
  unit.types.push(...other.types.filter(({ fqcn }) => !unit.types.some((known) => known.fqcn === fqcn)));
  unit.problem ??= other.problem;
  return unit;
}

function readUnit(text: string, { root, errorAt }: Tree): SourceUnit {
  const builder = new UnitBuilder();
  const lowering = new CSharpLowering(text);
  const aliases = new Map<string, string>();

  const attributesOf = (node: TreeNode): WrittenAnnotation[] =>
    childrenOfType(node, 'attribute_list')
      .flatMap((list) => childrenOfType(list, 'attribute'))
      .map((attribute) => {
        const written = simpleTypeName(textOf(text, attribute.children[0]));
        const name = aliases.get(written) ?? aliases.get(`${written}Attribute`) ?? written;
        return {
          name: name.replace(/(?<=.)Attribute$/, ''),
          args: lowering.args(childOfType(attribute, 'attribute_argument_list')),
        };
      });

  const readMethod = (node: TreeNode, type: OpenType): void => {
    const name = lowering.nameOf(node);
    const lambda = lowering.lambda(node);
    const modifiers = childrenOfType(node, 'modifier').map((modifier) => textOf(text, modifier));
    builder.addMethod(type, {
      start: node.start,
      end: node.end,
      name: textOf(text, name).replace(/^@/, ''),
      nameStart: name?.start ?? node.start,
      annotations: attributesOf(node),
      lambda,
      parameterTypes: lambda.parameters.map(([parameter]) => parameter?.type ?? ''),
      // Another part of a partial class can call a private method.
      isPrivate: modifiers.includes('private') && !/\bpartial\s+class\b/.test(text),
      // No .NET framework finds tests by convention.
      isPublicVoid: false,
    });
  };

  const readType = (node: TreeNode, prefix: string, outer: OpenType | undefined): void => {
    const name = textOf(text, childOfType(node, 'identifier'));
    const baseList = childOfType(node, 'base_list');
    const bases = (baseList?.children ?? [])
      .filter((base) => base.type !== 'argument_list')
      .map((base) => simpleTypeName(textOf(text, base)));
    const type = builder.openType(node, { fqcn: prefix + name, name, bases }, attributesOf(node), outer);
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
      } else if (member.type === 'constructor_declaration') {
        builder.addInitializer(type, lowering.lambda(member));
        noteBaseCall(childOfType(member, 'constructor_initializer'));
      } else if (TYPE_DECLARATION.test(member.type)) readType(member, `${type.facts.fqcn}.`, type);
    }
  };

  const readNamespace = (members: TreeNode[], enclosing: string): void => {
    let prefix = enclosing;
    for (const node of members) {
      const [first, second] = node.children;
      if (node.type === 'file_scoped_namespace_declaration') prefix += `${textOf(text, first)}.`;
      else if (node.type === 'namespace_declaration')
        readNamespace(second?.children ?? [], `${prefix}${textOf(text, first)}.`);
      else if (TYPE_DECLARATION.test(node.type)) readType(node, prefix, undefined);
      else if (node.type !== 'using_directive') continue;
      else if (second) aliases.set(textOf(text, first), simpleTypeName(textOf(text, second)));
      else if (/\bstatic\s/.test(textOf(text, node))) builder.unit.wildcards.push(simpleTypeName(textOf(text, first)));
    }
  };

  readNamespace(root.children, '');
  return builder.finish(text, errorAt);
}

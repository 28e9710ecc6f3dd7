import type { Span } from '../../syntax/expression.ts';
import {
  emptyModule,
  type ImportedName,
  type Module,
  noMembers,
  type Routine,
  type TypeDeclaration,
} from '../../syntax/module.ts';
import type { Parse } from '../language.ts';
import { childOfType, childrenOfType, loadGrammar, textOf, type TreeNode } from '../shared/tree.ts';
import { GoLowering } from './lower.ts';

const OMITTED =
  /^(?:comment|source_file|statement_list|import_spec_list|field_declaration_list|escape_sequence)$|_content$/;

export async function loadParser(): Promise<Parse> {
  const parse = await loadGrammar('go', OMITTED);
  return ({ text }) => {
    // The grammar takes only a type after `new`, which may be given a value too.
    const { root, errorAt } = parse(`${text.replaceAll('\0', ' ').replace(/\bnew\((?![\w.]+\))/g, 'neW(')}\n`);
    return { ...readModule(text, root), errorAt };
  };
}

const headOf = ({ start, end }: Span): Pick<Routine, 'start' | 'end' | 'decorators' | 'modifiers'> => ({
  start,
  end,
  decorators: [],
  modifiers: [],
});

function readModule(text: string, root: TreeNode): Module {
  const lowering = new GoLowering(text);
  const module: Module = {
    ...emptyModule(),
    namespace: textOf(text, childOfType(root, 'package_clause')?.children[0]),
  };

  const readImport = ({ start, end, children }: TreeNode): ImportedName => {
    const from = textOf(text, children.at(-1)).slice(1, -1);
    const usual = /([^/.]+)(?:[./]v\d+)?$/.exec(from)?.[1]?.replace(/^go-|-go$/, '') ?? '';
    const local = children.length > 1 ? textOf(text, children[0]) : usual;
    return { start, end, from, name: '*', local: local === '.' ? undefined : local };
  };

  /** What a struct embeds are its bases. */
  const readStruct = (node: TreeNode, struct: TreeNode): TypeDeclaration => {
    const type: TypeDeclaration = {
      ...headOf(node),
      ...noMembers(),
      kind: 'type',
      form: 'class',
      name: textOf(text, node.children[0]),
      namespace: module.namespace,
      bases: [],
    };
    for (const field of struct.children) {
      const targets = childrenOfType(field, 'field_identifier').map((name) => ({ name: textOf(text, name) }));
      const declared = lowering.typeName(field.children[targets.length]);
      if (targets.length === 0) type.bases.push({ name: declared, args: [] });
      else
        type.fields.push({
          ...headOf(field),
          kind: 'field',
          binding: { kind: 'binding', start: field.start, end: field.end, targets, declares: true, type: declared },
        });
    }
    return type;
  };

  /** A method may stand in any file of its package, so it is the module's, and names its receiver. */
  const readFunction = (node: TreeNode): Routine => {
    const isMethod = node.type === 'method_declaration';
    const identifier = childOfType(node, isMethod ? 'field_identifier' : 'identifier');
    const result = node.children.at(-2);
    return {
      ...headOf(node),
      kind: 'function',
      name: textOf(text, identifier),
      nameStart: identifier?.start ?? node.start,
      lambda: lowering.function(node),
      receiver: isMethod ? (lowering.parameters(node.children[0])[0]?.type ?? '') : undefined,
      returns: result === childrenOfType(node, 'parameter_list')[isMethod ? 1 : 0] ? undefined : textOf(text, result),
    };
  };

  for (const node of root.children) {
    if (node.type === 'import_declaration') module.imports.push(...node.children.map(readImport));
    else if (node.type === 'function_declaration' || node.type === 'method_declaration')
      module.routines.push(readFunction(node));
    else if (node.type === 'type_declaration')
      for (const each of node.children)
        module.types.push(...childrenOfType(each, 'struct_type').map((struct) => readStruct(each, struct)));
    else if (/^(?:var|const)_declaration$/.test(node.type))
      for (const binding of lowering.all([node]))
        if (binding.kind === 'binding') module.fields.push({ ...headOf(binding), kind: 'field', binding });
  }
  return module;
}

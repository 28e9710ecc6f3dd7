import type { Decorator } from '../../syntax/expression.ts';
import {
  emptyModule,
  type ImportedName,
  type Module,
  noMembers,
  type Routine,
  type TypeDeclaration,
} from '../../syntax/module.ts';
import { isCapitalised } from '../../syntax/scope.ts';
import type { Parse } from '../language.ts';
import { childOfType, childrenOfType, loadGrammar, textOf, type Tree, type TreeNode } from '../shared/tree.ts';
import { JavaLowering } from './lower.ts';

const OMITTED =
  /comment$|_fragment$|^(program|escape_sequence|scoped_identifier|asterisk|dimensions|type_list|enum_body_declarations)$/;
const TYPE_DECLARATION = /^(class|interface|enum|record|annotation_type)_declaration$/;

const ROUTINES = new Map<string, Routine['kind']>([
  ['method_declaration', 'function'],
  ['constructor_declaration', 'constructor'],
  ['compact_constructor_declaration', 'initializer'],
  ['static_initializer', 'initializer'],
  ['block', 'initializer'],
]);

export async function loadParser(): Promise<Parse> {
  const parse = await loadGrammar('java', OMITTED);
  return ({ text }) => {
    // The grammar takes a NUL for the end of the file.
    const written = text.replaceAll('\0', ' ');
    const tree = parse(written);
    const simpler = tree.errorAt === undefined ? written : simplifyPatterns(written);
    return readModule(text, simpler === written ? tree : parse(simpler));
  };
}

/** The grammar knows neither qualified names nor `final` in a record pattern. Offsets stay. */
function simplifyPatterns(text: string): string {
  return text.replace(/\b(?:instanceof|case)\s[^;{>\n]{1,400}/g, (pattern) =>
    pattern.replace(/\b(?:[A-Z]\w*\.)+(?=[A-Z]\w*\()|\bfinal\b/g, (part) => ' '.repeat(part.length)),
  );
}

function readModule(text: string, { root, errorAt }: Tree): Module {
  const module: Module = { ...emptyModule(), errorAt };
  const lowering = new JavaLowering(text);
  const importedTypes = new Map<string, string>();
  const namesIn = (node: TreeNode): string[] => childrenOfType(node, 'identifier').map((name) => textOf(text, name));

  const readImport = (node: TreeNode): ImportedName => {
    const { start, end } = node;
    const names = namesIn(node);
    const written = textOf(text, node);
    const isStatic = /^import\s+static\b/.test(written) || undefined;
    if (written.includes('*')) return { start, end, from: names.join('.'), name: '*', isStatic };
    const name = names.at(-1) ?? '';
    if (!isStatic || isCapitalised(name)) importedTypes.set(name, names.join('.'));
    return { start, end, from: names.slice(0, -1).join('.'), name, local: name, isStatic };
  };

  const readAnnotation = (node: TreeNode): Decorator => {
    const names = namesIn(node);
    const name = names.at(-1) ?? '';
    const list = childOfType(node, 'annotation_argument_list');
    const qualified = names.length > 1 ? names.join('.') : importedTypes.get(name);
    const nested = textOf(text, list).includes('@') ? nestedAnnotations(list).map(readAnnotation) : undefined;
    return { start: node.start, end: node.end, name, qualified, args: lowering.all(list?.children ?? []), nested };
  };

  const headOf = (node: TreeNode): Pick<Routine, 'start' | 'end' | 'decorators' | 'modifiers'> => ({
    start: node.start,
    end: node.end,
    decorators:
      childOfType(node, 'modifiers')
        ?.children.filter(({ type }) => type.endsWith('annotation'))
        .map(readAnnotation) ?? [],
    modifiers: keywordsOf(text, node),
  });

  const readRoutine = (node: TreeNode, kind: Routine['kind']): Routine => {
    const name = childOfType(node, 'identifier');
    const parameters = childOfType(node, 'formal_parameters');
    const body = node.type === 'block' ? node : kind === 'function' ? childOfType(node, 'block') : node.children.at(-1);
    const lambda = lowering.lambda(node, parameters, body);
    for (const [at, written] of parameters?.children.entries() ?? []) {
      const [parameter] = lambda.parameters[at] ?? [];
      if (parameter && childOfType(written, 'modifiers')) parameter.decorators = headOf(written).decorators;
    }
    const returns = childOfType(node, 'void_type')
      ? undefined
      : (lowering.typeOf(node) ?? (kind === 'function' ? '' : undefined));
    return { ...headOf(node), kind, name: textOf(text, name), nameStart: name?.start ?? node.start, lambda, returns };
  };

  const readType = (node: TreeNode): TypeDeclaration => {
    const type: TypeDeclaration = {
      ...headOf(node),
      ...noMembers(),
      kind: 'type',
      form: node.type === 'class_declaration' ? 'class' : node.type === 'interface_declaration' ? 'interface' : 'other',
      name: textOf(text, childOfType(node, 'identifier')),
      namespace: module.namespace,
      bases: node.children
        .filter((child) => child.type === 'superclass' || child.type.endsWith('_interfaces'))
        .flatMap((child) =>
          child.children.map((base) => ({ name: textOf(text, base).replace(/<[^]*|@\w+|\s/g, ''), args: [] })),
        ),
    };
    for (const member of node.children.at(-1)?.children ?? []) {
      const kind = ROUTINES.get(member.type);
      if (kind) type.routines.push(readRoutine(member, kind));
      else if (member.type === 'field_declaration' || member.type === 'constant_declaration')
        for (const binding of lowering.variables(member))
          type.fields.push({ ...headOf(member), kind: 'field', binding });
      else if (TYPE_DECLARATION.test(member.type)) type.types.push(readType(member));
    }
    return type;
  };

  for (const node of root.children) {
    if (node.type === 'package_declaration') module.namespace = namesIn(node).join('.');
    else if (node.type === 'import_declaration') module.imports.push(readImport(node));
    else if (node.type === 'method_declaration') module.routines.push(readRoutine(node, 'function'));
    else if (TYPE_DECLARATION.test(node.type)) module.types.push(readType(node));
  }
  return module;
}

function nestedAnnotations(node: TreeNode | undefined): TreeNode[] {
  return (
    node?.children.flatMap((child) => (child.type.endsWith('annotation') ? [child] : nestedAnnotations(child))) ?? []
  );
}

/** Keywords are unnamed nodes, so they are read from the text between the annotations. */
function keywordsOf(text: string, declaration: TreeNode): string[] {
  const modifiers = childOfType(declaration, 'modifiers');
  if (!modifiers) return [];
  let between = '';
  let from = modifiers.start;
  for (const annotation of modifiers.children) {
    between += `${text.slice(from, annotation.start)} `;
    from = annotation.end;
  }
  return (between + text.slice(from, modifiers.end)).replace(/\/\/.*|\/\*[^]*?\*\//g, ' ').match(/\S+/g) ?? [];
}

import type { SourceUnit, WrittenAnnotation } from '../../model/source-unit.ts';
import { type Binding, type Call, group } from '../../model/syntax.ts';
import { ownValue } from '../../support/collections.ts';
import { childOfType, childrenOfType, loadGrammar, textOf, type Tree, type TreeNode } from '../shared/tree.ts';
import { type OpenType, UnitBuilder } from '../shared/unit-builder.ts';
import type { Parse } from '../language.ts';
import { javaConventions } from './conventions.ts';
import { JavaLowering } from './lower.ts';

const OMITTED =
  /comment$|_fragment$|^(program|escape_sequence|scoped_identifier|asterisk|dimensions|type_list|enum_body_declarations)$/;
const TYPE_DECLARATION = /^(class|interface|enum|record|annotation_type)_declaration$/;

export async function loadJavaParser(): Promise<Parse> {
  const parse = await loadGrammar('java', OMITTED);
  return ({ text }) => {
    // The grammar takes a NUL for the end of the file.
    const written = text.replaceAll('\0', ' ');
    const tree = parse(written);
    const simpler = tree.errorAt === undefined ? written : simplifyPatterns(written);
    return readUnit(text, simpler === written ? tree : parse(simpler));
  };
}

/** The grammar knows neither qualified names nor `final` in a record pattern. Offsets stay. */
function simplifyPatterns(text: string): string {
  return text.replace(/\b(?:instanceof|case)\s[^;{>\n]{1,400}/g, (pattern) =>
    pattern.replace(/\b(?:[A-Z]\w*\.)+(?=[A-Z]\w*\()|\bfinal\b/g, (part) => ' '.repeat(part.length)),
  );
}

function readUnit(text: string, { root, errorAt }: Tree): SourceUnit {
  const builder = new UnitBuilder(javaConventions);
  const lowering = new JavaLowering(text);
  const { imports, fileScope } = builder;
  let namespace = '';

  const namesIn = (node: TreeNode): string[] => childrenOfType(node, 'identifier').map((name) => textOf(text, name));

  const readImport = (node: TreeNode): void => {
    const names = namesIn(node);
    const written = textOf(text, node);
    const [whole, name = '', owner] = [names.join('.'), names.at(-1), names.slice(0, -1).join('.')];
    const isStatic = /^import\s+static\b/.test(written);
    // A static import brings in nested types as well as members.
    if (written.includes('*')) {
      imports.open.push(whole);
      if (isStatic) imports.statics.push(whole);
      return;
    }
    if (!isStatic || /^\p{Lu}/u.test(name)) imports.types[name] = whole;
    if (isStatic) fileScope.variables.set(name, { scope: fileScope, imported: { from: owner, name } });
    if (isStatic && /^\p{Lu}[^\p{Ll}]*$/u.test(name)) (imports.constants ??= {})[name] = owner;
  };

  const readAnnotation = (node: TreeNode): WrittenAnnotation[] => {
    if (!node.type.endsWith('annotation')) return [];
    const names = namesIn(node);
    const name = names.at(-1) ?? '';
    const list = childOfType(node, 'annotation_argument_list');
    // `@Tags` only holds repeated `@Tag`s.
    if (name === 'Tags') return nestedAnnotations(list).flatMap(readAnnotation);
    const qualified = names.length > 1 ? names.join('.') : ownValue(imports.types, name);
    return [{ start: node.start, end: node.end, name, qualified, args: lowering.all(list?.children ?? []) }];
  };

  const annotationsOf = (node: TreeNode): WrittenAnnotation[] =>
    childOfType(node, 'modifiers')?.children.flatMap(readAnnotation) ?? [];

  const readMethod = (node: TreeNode, type: OpenType): void => {
    const name = childOfType(node, 'identifier');
    const keywords = keywordsOf(text, node);
    const annotations = annotationsOf(node);
    const isPublicVoid =
      keywords.includes('public') && !keywords.includes('static') && !!childOfType(node, 'void_type');
    const lambda = lowering.lambda(node, childOfType(node, 'formal_parameters'), childOfType(node, 'block'));
    builder.addMethod(type, {
      start: node.start,
      end: node.end,
      name: textOf(text, name),
      nameStart: name?.start ?? node.start,
      annotations,
      lambda,
      parameterTypes: lambda.parameters.map(([parameter]) => parameter?.type ?? ''),
      isPrivate: keywords.includes('private'),
      isPublicVoid,
      isOverride: isPublicVoid && annotations.some((annotation) => annotation.name === 'Override'),
    });
  };

  /** ArchUnit runs a field that holds a rule as a test, which checks the rule. */
  const readField = (node: TreeNode, field: Binding, type: OpenType): void => {
    builder.addField(type, field);
    const annotations = annotationsOf(node);
    const { start, end, value, targets } = field;
    if (!value || /^Arch(Tests|Rules)$/.test(field.type ?? '') || !annotations.some(({ name }) => name === 'ArchTest'))
      return;
    const check: Call = {
      kind: 'call',
      start,
      end,
      callee: { kind: 'member', start, end, object: value, name: 'check' },
      args: [value],
    };
    builder.addMethod(type, {
      ...{ start: node.start, end: node.end, name: targets[0]?.name ?? '', nameStart: start, annotations },
      lambda: { kind: 'lambda', start: value.start, end, parameters: [], body: [group('statement', field, [check])] },
      ...{ parameterTypes: [], isPrivate: false, isPublicVoid: false, isOverride: false },
    });
  };

  const readType = (node: TreeNode, outer: OpenType | undefined): void => {
    const name = textOf(text, childOfType(node, 'identifier'));
    const bases = node.children
      .filter((child) => child.type === 'superclass' || child.type.endsWith('_interfaces'))
      .flatMap((child) => child.children.map((base) => textOf(text, base).replace(/<[^]*|@\w+|\s/g, '')));
    const fqcn = [outer?.facts.fqcn ?? namespace, name].filter(Boolean).join('.');
    const keywords = keywordsOf(text, node);
    const isClass = node.type === 'class_declaration';
    const isAbstract = keywords.includes('abstract') || node.type === 'interface_declaration' || undefined;
    const isInner = outer && isClass && !keywords.includes('static') ? true : undefined;
    const head = { fqcn, name, namespace, bases, isAbstract, isInner } as const;
    const type = builder.openType(node, head, annotationsOf(node), outer);
    for (const member of node.children.at(-1)?.children ?? []) {
      if (member.type === 'method_declaration') readMethod(member, type);
      else if (member.type === 'field_declaration' || member.type === 'constant_declaration')
        for (const field of lowering.variables(member)) readField(member, field, type);
      else if (member.type === 'constructor_declaration')
        builder.addInitializer(
          type,
          lowering.lambda(member, childOfType(member, 'formal_parameters'), member.children.at(-1)),
        );
      else if (TYPE_DECLARATION.test(member.type)) readType(member, type);
    }
  };

  for (const node of root.children) {
    if (node.type === 'package_declaration') namespace = namesIn(node).join('.');
    else if (node.type === 'import_declaration') readImport(node);
    else if (TYPE_DECLARATION.test(node.type)) readType(node, undefined);
  }
  return builder.finish(text, errorAt);
}

function nestedAnnotations(node: TreeNode | undefined): TreeNode[] {
  return node?.children.flatMap((child) => (child.type === 'annotation' ? [child] : nestedAnnotations(child))) ?? [];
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
  return (between + text.slice(from, modifiers.end)).replace(/\/\/.*|\/\*[^]*?\*\//g, ' ').split(/\s+/);
}

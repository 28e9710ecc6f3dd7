import { isCapitalised, openScope, type Scope } from '../../model/scope.ts';
import type { SourceUnit, WrittenAnnotation } from '../../model/source-unit.ts';
import { chainOf, type Expression, type Lambda, type Span } from '../../model/syntax.ts';
import { once, ownValue } from '../../support/collections.ts';
import { lastPart } from '../../support/text.ts';
import { javaConventions } from '../java/conventions.ts';
import type { Parse } from '../language.ts';
import { TOP_LEVEL } from '../shared/class-helpers.ts';
import { addSpecs } from '../shared/spec-tree.ts';
import { childOfType, childrenOfType, loadGrammar, textOf, type TreeNode } from '../shared/tree.ts';
import { type OpenType, UnitBuilder } from '../shared/unit-builder.ts';
import { kotestReader, tagsIn } from './kotest.ts';
import { KotlinLowering, receiverOf } from './lower.ts';
import { codeOf, parseRepaired, type RepairedTree } from './repair.ts';

const OMITTED = /comment$|^(?:source_file|qualified_identifier|class_parameters|delegation_specifiers?)$/;
/** Types whose extension functions can declare tests, and the functions that make a set of tests. */
const SPEC_RECEIVER = /(?:Spec|Scope|Suite|Root|Dsl|ContextBuilder)$/;
const SPEC_FACTORY = /^(?:[a-z]+Spec|rootContext)$/;

export async function loadKotlinParser(): Promise<Parse> {
  const parse = await loadGrammar('kotlin', OMITTED);
  return ({ text }) => new KotlinReader(text, parseRepaired(text, parse)).read();
}

class KotlinReader {
  private readonly builder = new UnitBuilder({
    ...javaConventions,
    plain: [...javaConventions.plain, 'Suppress', 'Throws', 'OptIn', 'Jvm*'],
  });
  private readonly lowering: KotlinLowering;
  private namespace = '';

  constructor(
    private readonly text: string,
    private readonly tree: RepairedTree,
  ) {
    const extensions = text.matchAll(/\bfun\s+(?:<[^>\n]*>\s*)?[\w.<>?*, ]+\.(\w+)\s*\(/g);
    this.lowering = new KotlinLowering(text, tree.dropped, new Set(Array.from(extensions, ([, name = '']) => name)));
  }

  read(): SourceUnit {
    const { children } = this.tree.root;
    this.namespace = this.namesIn(childOfType(this.tree.root, 'package_header')).join('.');
    this.builder.imports.statics.push(this.inPackage(TOP_LEVEL));
    for (const node of childrenOfType(this.tree.root, 'import')) this.readImport(node);
    this.readMembers(children, undefined);
    return this.builder.finish(this.text, this.tree.errorAt ?? this.lostTest());
  }

  /** Where a test stands that the tree does not show. */
  private lostTest(): number | undefined {
    const { candidates } = this.builder.unit;
    const isInTest = (at: number): boolean => candidates.some(({ start, end }) => start <= at && at < end);
    const declaring = this.tree.dropped.find((span) => !isInTest(span.start) && /[{@]/.test(textOf(this.text, span)));
    const marks = (text: string): number[] =>
      Array.from(text.matchAll(/@(?:Parameterized)?Test\b(?![^{=]*\bannotation class\b)/g), ({ index }) => index);
    const isLost = (at: number): boolean => !isInTest(at);
    return declaring?.start ?? (marks(this.text).some(isLost) ? marks(codeOf(this.text)).find(isLost) : undefined);
  }

  /** Top-level functions are members of one class for each package, which all its files add to. */
  private readonly topLevel = once((): OpenType => {
    const { namespace, builder } = this;
    const head = { fqcn: this.inPackage(TOP_LEVEL), name: TOP_LEVEL, namespace, bases: [], isPartial: true as const };
    const type = builder.openType({ start: 0, end: this.text.length }, head, []);
    builder.fileScope.methods = new Map();
    return { ...type, scope: builder.fileScope };
  });

  private inPackage(name: string): string {
    return this.namespace ? `${this.namespace}.${name}` : name;
  }

  private namesIn(node: TreeNode | undefined): string[] {
    return childrenOfType(node, 'identifier').map((name) => this.lowering.nameOf(name));
  }

  private readImport(node: TreeNode): void {
    const { imports, fileScope } = this.builder;
    const written = textOf(this.text, node);
    const names = this.namesIn(node);
    const local = (/\sas\s/.test(written) ? names.pop() : names.at(-1)) ?? '';
    const holder = (path: string): string => (isCapitalised(lastPart(path)) ? path : `${path}.${TOP_LEVEL}`);
    const [whole, name = '', owner] = [names.join('.'), names.at(-1), holder(names.slice(0, -1).join('.'))];
    if (written.includes('.*')) {
      imports.open.push(whole);
      imports.statics.push(holder(whole));
    } else if (!isCapitalised(name))
      fileScope.variables.set(local, { scope: fileScope, imported: { from: owner, name } });
    else if (/\p{Ll}/u.test(name)) imports.types[local] = whole;
    else (imports.constants ??= {})[local] = owner;
  }

  private readAnnotation(node: TreeNode): WrittenAnnotation[] {
    const called = childOfType(node, 'constructor_invocation');
    const names = this.namesIn(childOfType(called ?? node, 'user_type'));
    const args = this.lowering.all(childOfType(called, 'value_arguments')?.children ?? []);
    return this.annotation(node, names, args);
  }

  private annotation({ start, end }: Span, names: string[], args: Expression[]): WrittenAnnotation[] {
    const qualified = names.length > 1 ? names.join('.') : ownValue(this.builder.imports.types, names[0] ?? '');
    const name = lastPart(qualified ?? names[0] ?? '');
    if (name !== 'Tags') return [{ start, end, name, qualified, args }];
    // JUnit's holds repeated `Tag`s, and Kotest's holds their names.
    return args
      .map((argument) => (argument.kind === 'property' ? argument.value : argument))
      .flatMap((argument) => (argument.kind === 'group' ? argument.items : argument))
      .flatMap((tag) => this.annotation(tag, ['Tag'], tag.kind === 'call' ? tag.args : [tag]));
  }

  /** The grammar takes some annotations for an expression that stands before their declaration. */
  private strayAnnotations(node: TreeNode): WrittenAnnotation[] {
    const [first, next] = node.children;
    if (node.type !== 'annotated_expression' || !first) return [];
    if (next?.type !== 'parenthesized_expression')
      return [...this.readAnnotation(first), ...(next ? this.strayAnnotations(next) : [])];
    const span = { start: first.start, end: next.end };
    return this.annotation(span, this.namesIn(childOfType(first, 'user_type')), this.lowering.all(next.children));
  }

  private readMembers(nodes: readonly TreeNode[], outer: OpenType | undefined): void {
    let stray: WrittenAnnotation[] = [];
    for (const node of nodes) {
      const modifiers = childOfType(node, 'modifiers');
      const annotations = [
        ...stray,
        ...childrenOfType(modifiers, 'annotation').flatMap((each) => this.readAnnotation(each)),
      ];
      const keywords = (modifiers?.children ?? []).map((each) => textOf(this.text, each));
      const head = { node: { ...node, start: stray[0]?.start ?? node.start }, annotations, keywords };
      stray = node.type === 'annotated_expression' ? [...stray, ...this.strayAnnotations(node)] : [];
      if (node.type === 'function_declaration') this.readFunction(head, outer ?? this.topLevel());
      else if (node.type === 'property_declaration') this.readProperty(node, outer ?? this.topLevel());
      else if (node.type === 'class_declaration' || node.type === 'object_declaration') this.readType(head, outer);
      else if (node.type === 'companion_object')
        this.readMembers(childOfType(node, 'class_body')?.children ?? [], outer);
      else if (node.type === 'anonymous_initializer' && outer) {
        const body = this.lowering.statements(childOfType(node, 'block')?.children ?? []);
        this.readSpecs({ kind: 'lambda', start: node.start, end: node.end, parameters: [], body }, outer);
      }
    }
  }

  private readType({ node, annotations, keywords }: Head, outer: OpenType | undefined): void {
    const identifier = childOfType(node, 'identifier');
    const name = this.lowering.nameOf(identifier);
    const supertypes = node.children.filter(({ type }) => /^(?:constructor_invocation|user_type)$/.test(type));
    const bases = supertypes.map((base) => this.namesIn(childOfType(base, 'user_type') ?? base).join('.'));
    const isInterface = /\binterface\s*$/.test(this.text.slice(node.start, identifier?.start));
    const head = {
      ...{ name, namespace: this.namespace, bases },
      fqcn: outer ? `${outer.facts.fqcn}.${name}` : this.inPackage(name),
      isAbstract: isInterface || keywords.includes('abstract') || keywords.includes('sealed') || undefined,
      isInner: keywords.includes('inner') || undefined,
    } as const;
    const type = this.builder.openType(node, head, annotations, outer);
    for (const parameter of childrenOfType(childOfType(node, 'primary_constructor'), 'class_parameter')) {
      const field = this.lowering.parameter(parameter);
      type.scope.variables.set(field.name, { scope: type.scope, type: field.type });
    }
    this.readMembers(node.children.find((child) => child.type.endsWith('class_body'))?.children ?? [], type);
    for (const base of supertypes)
      for (const argument of this.lowering.all(childOfType(base, 'value_arguments')?.children ?? [])) {
        const value = argument.kind === 'property' ? argument.value : argument;
        if (value.kind === 'lambda') this.readSpecs(value, type);
      }
  }

  private readFunction({ node, annotations, keywords }: Head, type: OpenType): void {
    const identifier = childOfType(node, 'identifier');
    const name = this.lowering.nameOf(identifier);
    const lambda = this.lowering.function(node, !annotations.some((each) => each.name.endsWith('Test')));
    const receiver = receiverOf(node);
    const declaresTests = !!receiver && SPEC_RECEIVER.test(this.namesIn(receiver).at(-1) ?? '');
    if ((declaresTests || callsFactory(lambda.body[0])) && this.readSpecs(lambda, type, true)) return;
    const returnsNothing = !node.children.some((child) => child.type.endsWith('_type'));
    const isPrivate = keywords.includes('private');
    const isPublicVoid = returnsNothing && !isPrivate && type.facts.name !== TOP_LEVEL;
    this.builder.addMethod(type, {
      ...{ start: node.start, end: node.end, name, nameStart: identifier?.start ?? node.start },
      ...{ annotations, lambda, isPrivate, isPublicVoid },
      parameterTypes: lambda.parameters.map(([parameter]) => parameter?.type ?? ''),
      isOverride: isPublicVoid && keywords.includes('override'),
      isExtension: receiver && true,
    });
  }

  private readProperty(node: TreeNode, type: OpenType): void {
    const field = this.lowering.variable(node);
    const { value, targets } = field;
    const getter = childOfType(node, 'getter');
    if (getter && receiverOf(node)) {
      const [name, lambda] = [targets[0]?.name ?? '', this.lowering.function(getter, true, true)];
      this.builder.unit.routines.push({ name, type: type.index, isExtension: true, lambda, scope: type.scope });
      return;
    }
    const isText = value?.kind === 'literal' && value.isString;
    this.builder.addField(type, isText ? { ...field, type: 'String' } : field);
    if (callsFactory(value)) this.readSpecs({ ...field, kind: 'lambda', parameters: [], body: [field] }, type, true);
  }

  /** Whether the code declares any tests. Only its class's bases tell if those are run. */
  private readSpecs(code: Lambda, type: OpenType, detached?: true): boolean {
    const { unit } = this.builder;
    const before = unit.candidates.length;
    if (detached ?? type.facts.bases.length > 0) {
      const scope: Scope = openScope(type.scope, code.body);
      const statements = code.body.map((each) => (each.kind === 'group' && each.items[0]) || each);
      const tags = statements.flatMap((each) =>
        each.kind === 'call' && chainOf(each).links[0]?.name === 'tags' ? tagsIn(each, scope) : [],
      );
      const home = { fqcn: type.facts.fqcn, container: type, type: type.index, titles: [], tags, detached };
      addSpecs(unit, kotestReader(this.text), code.body, scope, home);
    }
    if (unit.candidates.length === before && !detached) this.builder.addInitializer(type, code);
    return unit.candidates.length > before;
  }
}

interface Head {
  node: TreeNode;
  annotations: WrittenAnnotation[];
  keywords: string[];
}

function callsFactory(expression: Expression | undefined): boolean {
  const call = expression?.kind === 'group' ? expression.items[0] : expression;
  return call?.kind === 'call' && call.callee.kind === 'name' && SPEC_FACTORY.test(call.callee.name);
}

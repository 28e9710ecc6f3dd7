import type { Annotation, TypeFacts } from '../../model/facts.ts';
import { truthOf } from '../../model/flow.ts';
import { lookUp, openScope, type Scope } from '../../model/scope.ts';
import { emptyUnit, type SourceUnit } from '../../model/source-unit.ts';
import { type Expression, group, type Span } from '../../model/syntax.ts';
import { crossed, type Table } from '../../model/tables.ts';
import { append } from '../../support/collections.ts';
import { lastPart } from '../../support/text.ts';
import type { Parse } from '../language.ts';
import { childOfType, childrenOfType, loadGrammar, textOf, type TreeNode } from '../shared/tree.ts';
import { syntaxProblem } from '../shared/unit-builder.ts';
import { PythonLowering } from './lower.ts';
import { fullName, MARKS, marksOf, skips, tableOf } from './marks.ts';
import { dottedName, isTestCode } from './paths.ts';

const OMITTED = /^(?:comment|module|line_continuation|escape_\w+|string_end|as_pattern_target|type_parameter)$/;
const SET_UP = /^(?:(?:async)?[sS]et[uU]p\w*|setup_\w+|__init__)$/;
const COMPOUND = /^(?:block|(?:if|try|with)_statement|(?:elif|else|except|finally)_clause)$/;

export async function loadPythonParser(): Promise<Parse> {
  const parse = await loadGrammar('python', OMITTED);
  return ({ file, text }) => {
    const { root, errorAt } = parse(text.replaceAll('\0', ' '));
    return { ...new PythonReader(file, text).read(root), problem: syntaxProblem(text, errorAt) };
  };
}

/** The module, which is the file's first type, or a class. */
interface Owner extends Span {
  facts: TypeFacts;
  index: number;
  scope: Scope;
  /** The rows that all its tests are run with. */
  tables: (Table | undefined)[];
}

class PythonReader {
  private readonly unit: SourceUnit = emptyUnit();
  private readonly lowering: PythonLowering;

  constructor(
    private readonly file: string,
    private readonly text: string,
  ) {
    this.lowering = new PythonLowering(text);
  }

  read(root: TreeNode): SourceUnit {
    const fqcn = dottedName(this.file);
    const facts: TypeFacts = { fqcn, name: lastPart(fqcn), namespace: fqcn, annotations: [], bases: [] };
    const scope = openScope(undefined, []);
    this.unit.types.push(facts);
    this.readMembers(root.children, { start: 0, end: this.text.length, facts, index: 0, scope, tables: [] }, false);
    return this.unit;
  }

  private readMembers(nodes: readonly TreeNode[], owner: Owner, isConditional: boolean): void {
    for (const node of nodes) {
      const definition = node.type === 'decorated_definition' ? (node.children.at(-1) ?? node) : node;
      const decorators = childrenOfType(node, 'decorator').flatMap((each) =>
        this.lowering.all(each.children).map((value) => ({ span: each, value })),
      );
      if (definition.type === 'function_definition')
        this.readFunction(node, definition, decorators, owner, isConditional);
      else if (definition.type === 'class_definition') this.readClass(node, definition, decorators, owner);
      else if (node.type.startsWith('import_')) this.readImport(node, owner.scope);
      else if (COMPOUND.test(node.type)) this.readMembers(node.children, owner, true);
      else if (/^(?:expression|raise)_statement$/.test(node.type))
        this.readStatement(this.lowering.one(node), owner, isConditional);
    }
  }

  private readImport(node: TreeNode, scope: Scope): void {
    const isFrom = node.type === 'import_from_statement';
    const from = textOf(this.text, node.children[0]);
    for (const item of node.children.slice(isFrom ? 1 : 0)) {
      const isRenamed = item.type === 'aliased_import';
      const written = textOf(this.text, isRenamed ? item.children[0] : item);
      const local = isRenamed ? textOf(this.text, item.children[1]) : (written.split('.')[0] ?? '');
      const imported = isFrom ? { from, name: written } : { from: isRenamed ? written : local, name: '*' };
      if (item.type === 'wildcard_import') this.unit.wildcards.push(from);
      else {
        scope.variables.set(local, { scope, imported });
        // Whatever a module imports, others can import from it, and pytest collects from it.
        Object.defineProperty(this.unit.exports, local, { value: imported, enumerable: true, configurable: true });
      }
    }
  }

  private readStatement(statement: Expression, { facts, scope }: Owner, isConditional: boolean): void {
    if (!isConditional && skips(statement, scope)) facts.annotations.push({ name: MARKS.skip });
    const binding = statement.kind === 'group' ? statement.items[0] : statement;
    if (binding?.kind !== 'binding' || !binding.value) return;
    const { value } = binding;
    for (const { name } of binding.targets) {
      if (name === 'pytestmark') facts.annotations.push(...(isConditional ? [] : marksOf(value, scope)));
      else if (name === '__test__')
        facts.annotations.push({ name: truthOf(value) === false ? MARKS.noTest : MARKS.isTest });
      else {
        scope.variables.set(name, { scope, value });
        // `test_x = None` takes an inherited test away.
        (facts.signatures ??= []).push(name);
      }
    }
  }

  private readClass(node: TreeNode, definition: TreeNode, decorators: Decorator[], outer: Owner): void {
    const name = textOf(this.text, definition.children[0]);
    const written = this.lowering.all(childOfType(definition, 'argument_list')?.children ?? []);
    const facts: TypeFacts = {
      ...{ name, fqcn: `${outer.facts.fqcn}.${name}`, namespace: outer.facts.namespace },
      annotations: decorators.flatMap(({ value }) => marksOf(value, outer.scope)),
      bases: written.flatMap((base) =>
        base.kind === 'property' ? [] : textOf(this.text, base).replace(/[[(][^]*|\s/g, ''),
      ),
    };
    const scope: Scope = { ...openScope(outer.scope, []), methods: new Map() };
    this.unit.classes.set(name, scope);
    const index = this.unit.types.push(facts) - 1;
    const members = definition.children.at(-1)?.children ?? [];
    const tables = decorators.map(({ value }) => tableOf(value, outer.scope, this.text));
    this.readMembers(members, { start: node.start, end: node.end, facts, index, scope, tables }, false);
    for (const field of this.lowering.fields) if (!scope.variables.has(field)) scope.variables.set(field, { scope });
    this.lowering.fields.clear();
  }

  private readFunction(
    node: TreeNode,
    definition: TreeNode,
    decorators: Decorator[],
    owner: Owner,
    isConditional: boolean,
  ): void {
    const { facts, index, scope } = owner;
    const [identifier] = definition.children;
    const name = textOf(this.text, identifier);
    const lambda = this.lowering.function(definition);
    if (decorators.length > 0) lambda.isDecorated = true;
    const marks = decorators.map(({ value }) => marksOf(value, scope));
    const has = (some: Annotation[], mark: string): boolean => some.some((each) => each.name === mark);
    const isFixture = has(marks.flat(), MARKS.noTest);
    (facts.signatures ??= []).push(name);
    if (name === '__init__') facts.annotations.push({ name: MARKS.hasConstructor });
    if (SET_UP.test(name)) this.unit.setUp.push({ body: lambda, scope });

    // A test's parameter hides the fixture of its name, so only another file's way leads to a fixture.
    if (scope.methods) append(scope.methods, name, lambda);
    else scope.variables.set(name, { scope, value: lambda });
    const isNamedTest = name.startsWith('test') && !isFixture;
    if (!isNamedTest && isTestCode(this.file)) this.unit.routines.push({ name, type: index, lambda, scope });
    // A project may configure any name for its tests.
    if (isFixture || name.startsWith('_') || SET_UP.test(name)) return;

    // unittest's own test case calls such a method, and never awaits it.
    const base =
      facts.bases.join() === 'TestCase'
        ? `${lookUp(scope, 'TestCase')?.imported?.from ?? ''}.TestCase`
        : facts.bases.join();
    const isNeverRun = base === 'unittest.TestCase' && this.text.startsWith('async ', definition.start);
    const statements = isNeverRun ? [group('unheeded', lambda, lambda.body)] : lambda.body;
    const expecting = decorators.filter(({ value }) => lastPart(fullName(value, scope)) === 'raises');
    this.unit.candidates.push({
      ...{ start: node.start, end: node.end, fqcn: facts.fqcn, method: name, scope, container: owner, expected: [] },
      nameStart: identifier?.start ?? definition.start,
      declaration: {
        ...{ kind: 'method', type: index, parameterTypes: [], isPublicVoid: true },
        annotations: [
          ...marks.flat(),
          ...(skips(lambda.body[0], scope) ? [{ name: MARKS.skip }] : []),
          ...(isConditional ? [{ name: MARKS.conditional }] : []),
        ],
      },
      body: { ...lambda, body: [...expecting.map(({ value }) => group('statement', value, [value])), ...statements] },
      table: crossed([...owner.tables, ...decorators.map(({ value }) => tableOf(value, scope, this.text))]),
      inputs: decorators
        .filter((_, at) => has(marks[at] ?? [], MARKS.hasRows))
        .flatMap(({ value }) => argumentsOf(value)),
      annotations: decorators.map(({ span: { start, end }, value }, at) => ({
        ...{ start, end, qualified: fullName(value, scope), args: argumentsOf(value) },
        name: has(marks[at] ?? [], MARKS.tag) ? MARKS.tag : '',
      })),
    });
  }
}

interface Decorator {
  span: Span;
  value: Expression;
}

const argumentsOf = (value: Expression): Expression[] => (value.kind === 'call' ? value.args : []);

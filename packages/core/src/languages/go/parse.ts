import type { Annotation, TypeFacts } from '../../model/facts.ts';
import { alwaysReturns } from '../../model/flow.ts';
import { enterLambda, openScope, type Scope } from '../../model/scope.ts';
import { emptyUnit, type SourceUnit } from '../../model/source-unit.ts';
import { chainOf, childrenOf, type Expression, type Lambda } from '../../model/syntax.ts';
import { collectionOf, type Table, tableIn } from '../../model/tables.ts';
import { append, memoize, unique } from '../../support/collections.ts';
import type { Parse } from '../language.ts';
import { addSpecs, type SpecHome } from '../shared/spec-tree.ts';
import { childOfType, childrenOfType, loadGrammar, textOf, type TreeNode } from '../shared/tree.ts';
import { syntaxProblem } from '../shared/unit-builder.ts';
import { ginkgoReader } from './ginkgo.ts';
import { GoLowering } from './lower.ts';
import { packageName, RUNS_SPECS, RUNS_SUITE } from './packages.ts';

const OMITTED =
  /^(?:comment|source_file|statement_list|import_spec_list|field_declaration_list|escape_sequence)$|_content$/;
const TEST = /^(?:Test|Fuzz)(?!\p{Ll})/u;
/** These build constraints name a platform or a toolchain, and say nothing of a test. */
const PLATFORM =
  /^(?:go1.*|linux|darwin|windows|unix|\w*bsd|solaris|plan9|js|wasm|amd64|arm\d*|386|cgo|race|gc|ignore)$/;

export async function loadGoParser(): Promise<Parse> {
  const parse = await loadGrammar('go', OMITTED);
  return ({ file, text }) => {
    // The grammar takes only a type after `new`, which may be given a value too.
    const { root, errorAt } = parse(`${text.replaceAll('\0', ' ').replace(/\bnew\((?![\w.]+\))/g, 'neW(')}\n`);
    return { ...new GoReader(file, text, root).read(), problem: syntaxProblem(text, errorAt) };
  };
}

interface Owner {
  facts: TypeFacts;
  index: number;
  scope: Scope;
}

class GoReader {
  private readonly unit: SourceUnit = emptyUnit();
  private readonly scope: Scope = openScope(undefined, []);
  private readonly lowering: GoLowering;
  private readonly home: SpecHome;

  constructor(
    private readonly file: string,
    private readonly text: string,
    private readonly root: TreeNode,
  ) {
    this.lowering = new GoLowering(text);
    const clause = childOfType(root, 'package_clause');
    const fqcn = packageName(file, textOf(text, clause?.children[0]));
    const constraint = /^\/\/go:build (.*)/m.exec(text.slice(0, clause?.start))?.[1] ?? '';
    const tags = (constraint.replace(/!(?:\([^)]*\)|[\w.]+)/g, '').match(/[\w.]+/g) ?? []).filter(
      (tag) => !PLATFORM.test(tag),
    );
    this.home = { fqcn, container: { start: 0, end: text.length }, titles: [], tags, type: 0 };
    this.unit.types.push({ fqcn, name: '', namespace: fqcn, bases: [], annotations: [] });
  }

  read(): SourceUnit {
    const { unit, scope, lowering } = this;
    const outside: Expression[] = [];
    for (const node of this.root.children) {
      if (node.type === 'import_declaration') for (const each of node.children) this.readImport(each);
      else if (node.type === 'type_declaration') for (const each of node.children) this.readType(each);
      else if (node.type === 'function_declaration' || node.type === 'method_declaration')
        outside.push(...this.readFunction(node));
      else if (/^(?:var|const)_declaration$/.test(node.type))
        for (const binding of lowering.all([node])) {
          if (binding.kind !== 'binding') continue;
          const { targets, value, type } = binding;
          for (const { name } of targets) scope.variables.set(name, { scope, value, type });
          outside.push(value?.kind === 'call' ? value : binding);
        }
    }
    if (this.text.includes('onsi/ginkgo')) addSpecs(unit, ginkgoReader(this.text), outside, scope, this.home);
    return unit;
  }

  private readImport({ children }: TreeNode): void {
    const from = textOf(this.text, children.at(-1)).slice(1, -1);
    const usual = /([^/.]+)(?:[./]v\d+)?$/.exec(from)?.[1]?.replace(/^go-|-go$/, '') ?? '';
    const name = children.length > 1 ? textOf(this.text, children[0]) : usual;
    if (name === '.') this.unit.wildcards.push(from);
    else this.scope.variables.set(name, { scope: this.scope, imported: { from, name: '*' } });
  }

  /** A type's methods may stand in any file of its package, and each has its own part of it. */
  private readonly typeNamed = memoize((name: string): Owner => {
    const { fqcn } = this.home;
    const facts: TypeFacts = { fqcn: `${fqcn}.${name}`, name, namespace: fqcn, bases: [], annotations: [] };
    const scope: Scope = { ...openScope(this.scope, []), methods: new Map() };
    this.unit.classes.set(name, scope);
    return { facts, scope, index: this.unit.types.push(facts) - 1 };
  });

  private readType(node: TreeNode): void {
    const fields = childOfType(node, 'struct_type')?.children;
    if (!fields) return;
    const { facts, scope } = this.typeNamed(textOf(this.text, node.children[0]));
    for (const field of fields) {
      const names = childrenOfType(field, 'field_identifier');
      const type = this.lowering.typeName(field.children[names.length]);
      if (names.length === 0) facts.bases.push(type);
      for (const name of names) scope.variables.set(textOf(this.text, name), { scope, type });
    }
  }

  /** Returns the function as code in which Ginkgo specs may be declared. */
  private readFunction(node: TreeNode): Expression[] {
    const { unit, lowering } = this;
    const isMethod = node.type === 'method_declaration';
    const identifier = childOfType(node, isMethod ? 'field_identifier' : 'identifier');
    const name = textOf(this.text, identifier);
    const [receiver] = isMethod ? lowering.parameters(node.children[0]) : [];
    const { facts, index, scope } = receiver
      ? this.typeNamed(receiver.type ?? '')
      : { facts: this.home, index: 0, scope: this.scope };
    const lambda = lowering.function(node);
    if (scope.methods) append(scope.methods, name, lambda);
    else scope.variables.set(name, { scope, value: lambda });

    const types = lambda.parameters.map(([parameter]) => parameter?.type).join();
    const givesNothing = node.children.at(-2) === childrenOfType(node, 'parameter_list')[isMethod ? 1 : 0];
    const isTest = isMethod
      ? name.startsWith('Test') && /^[TC]?$/.test(types)
      : TEST.test(name) && /^[TF]$/.test(types) && this.file.endsWith('_test.go');
    if (/^(?:Set[uU]p|Before)(?:Test|Suite|SubTest)$/.test(name)) unit.setUp.push({ body: lambda, scope });
    else if (!isTest || !givesNothing || isMethod) unit.routines.push({ name, type: index, lambda, scope });
    if (isTest && givesNothing)
      unit.candidates.push({
        ...{
          start: node.start,
          end: node.end,
          nameStart: identifier?.start ?? node.start,
          fqcn: facts.fqcn,
          method: name,
        },
        ...{ container: this.home.container, body: lambda, scope, inputs: [], expected: [] },
        table: subtestsOf(lambda, scope, this.text),
        declaration: {
          ...{ kind: 'method', type: index, parameterTypes: types ? [types] : [], isPublicVoid: true },
          annotations: this.annotationsOf(lambda),
        },
      });
    return [{ kind: 'binding', start: node.start, end: node.end, targets: [{ name }], value: lambda, declares: true }];
  }

  private annotationsOf(lambda: Lambda): Annotation[] {
    const listing = (name: string, values: string[]): Annotation => ({
      name,
      args: { 0: values.map((value) => [value]) },
    });
    const callsIn = (statements: Expression[]): string[] =>
      statements.flatMap((each) =>
        each.kind === 'group' && each.role === 'statement' && each.items[0]
          ? chainOf(each.items[0])
              .links.map(({ name }) => name)
              .join('.')
          : [],
      );
    const source = textOf(this.text, lambda);
    const namesIn = (expression: Expression): string[] =>
      expression.kind === 'name' || expression.kind === 'member'
        ? [expression.name]
        : childrenOf(expression).flatMap(namesIn);
    return [
      listing('tags', this.home.tags),
      ...(callsIn(lambda.body).some((call) => /^(?:t|this\.T)\.Skip(?:f|Now)?$/.test(call)) ? [{ name: 'skip' }] : []),
      ...(/\bsuite\.Run\(|RunSubTests\(/.test(source) ? [listing(RUNS_SUITE, unique(namesIn(lambda)))] : []),
      ...(/\b(?:RunSpecs\w*|TestingT)\(/.test(source) ? [{ name: RUNS_SPECS }] : []),
    ];
  }
}

/** A loop that starts a subtest for each row reports each, and the function itself. Check analysis finds the rows. */
function subtestsOf(test: Lambda, outer: Scope, text: string): Table | undefined {
  const scope = enterLambda(outer, test);
  const isCertain = (statement: Expression): boolean =>
    statement.kind === 'binding' || (statement.kind === 'group' && statement.role === 'statement');
  const startsSubtest = (statement: Expression): boolean =>
    isCertain(statement) &&
    /^\w+\.Run\(/.test(textOf(text, statement)) &&
    chainOf(childrenOf(statement)[0] ?? statement).links[0]?.name === 't';
  const end = test.body.findIndex((statement) => statement.kind === 'conditional' && alwaysReturns(statement.then));
  const subtests = test.body.slice(0, end < 0 ? undefined : end).reduce((count, statement) => {
    const [, body] = statement.kind === 'group' && statement.isLoop ? statement.items : [];
    const steps = body ? childrenOf(body) : [];
    const runs = steps.every(isCertain) && steps.some(startsSubtest);
    return (
      count + (runs ? (tableIn(collectionOf(statement), scope, text)?.cases ?? 0) : Number(startsSubtest(statement)))
    );
  }, 0);
  return subtests > 0 ? { rows: [], cases: subtests + 1 } : undefined;
}

/** The functions, suites and specs of a Go module that may be tests, hooks or helpers. */
import type { Mark, TypeFacts } from '../../../model/facts.ts';
import { emptyUnit, type TestUnit } from '../../../model/test-unit.ts';
import { append, memoize, unique } from '../../../support/collections.ts';
import { chainOf, childrenOf, type Expression, type Lambda } from '../../../syntax/expression.ts';
import { alwaysReturns } from '../../../syntax/flow.ts';
import { membersOf, type Module, type Routine, type TypeDeclaration } from '../../../syntax/module.ts';
import { enterLambda, openScope, type Scope } from '../../../syntax/scope.ts';
import { collectionOf, type Table, tableIn } from '../../../syntax/tables.ts';
import type { SourceFile } from '../../language.ts';
import { addSpecs, type SpecHome } from '../../shared/tests/spec-tree.ts';
import { textOf } from '../../shared/tree.ts';
import { packageName } from '../packages.ts';
import { ginkgoReader } from './ginkgo.ts';
import { respell } from './respell.ts';
import { RUNS_SPECS, RUNS_SUITE } from './suites.ts';

const TEST = /^(?:Test|Fuzz)(?!\p{Ll})/u;

/** These build constraints name a platform or a toolchain, and say nothing of a test. */
const PLATFORM =
  /^(?:go1.*|linux|darwin|windows|unix|\w*bsd|solaris|plan9|js|wasm|amd64|arm\d*|386|cgo|race|gc|ignore)$/;

export function readTests(module: Module, source: SourceFile): TestUnit {
  respell(module, source.text);
  return new GoTests(module, source).read();
}

/** A build constraint stands above the package clause. */
function buildTags(text: string): string[] {
  const constraint = /^\/\/go:build (.*)/m.exec(text.slice(0, text.search(/^package\s|$(?![^])/m)))?.[1] ?? '';
  return (constraint.replace(/!(?:\([^)]*\)|[\w.]+)/g, '').match(/[\w.]+/g) ?? []).filter((tag) => !PLATFORM.test(tag));
}

interface Owner {
  facts: TypeFacts;
  index: number;
  scope: Scope;
}

class GoTests {
  private readonly unit: TestUnit = emptyUnit();
  private readonly scope: Scope = openScope(undefined, []);
  private readonly home: SpecHome;

  constructor(
    private readonly module: Module,
    private readonly source: SourceFile,
  ) {
    const fqcn = packageName(source.file, module.namespace);
    this.home = {
      fqcn,
      container: { start: 0, end: source.text.length },
      titles: [],
      tags: buildTags(source.text),
      type: 0,
    };
    this.unit.types.push({ fqcn, name: '', namespace: fqcn, bases: [], annotations: [] });
  }

  read(): TestUnit {
    const {
      unit,
      scope,
      source: { text },
    } = this;
    for (const { from, local } of this.module.imports) {
      if (local === undefined) unit.wildcards.push(from);
      else scope.variables.set(local, { scope, imported: { from, name: '*' } });
    }
    /** The code in which Ginkgo specs may be declared. */
    const outside: Expression[] = [];
    for (const member of membersOf(this.module)) {
      if (member.kind === 'type') this.addStruct(member);
      else if (member.kind === 'field') {
        const { targets, value, type } = member.binding;
        for (const { name } of targets) scope.variables.set(name, { scope, value, type });
        outside.push(value?.kind === 'call' ? value : member.binding);
      } else {
        const { start, end, name, lambda } = member;
        this.addFunction(member);
        outside.push({ kind: 'binding', start, end, targets: [{ name }], value: lambda, declares: true });
      }
    }
    if (text.includes('onsi/ginkgo')) addSpecs(unit, ginkgoReader(text), outside, scope, this.home);
    return unit;
  }

  /** A type's methods may stand in any file of its package, and each has its own part of it. */
  private readonly typeNamed = memoize((name: string): Owner => {
    const { fqcn } = this.home;
    const facts: TypeFacts = { fqcn: `${fqcn}.${name}`, name, namespace: fqcn, bases: [], annotations: [] };
    const scope: Scope = { ...openScope(this.scope, []), methods: new Map() };
    this.unit.classes.set(name, scope);
    return { facts, scope, index: this.unit.types.push(facts) - 1 };
  });

  private addStruct({ name, bases, fields }: TypeDeclaration): void {
    const { facts, scope } = this.typeNamed(name);
    facts.bases.push(...bases.map((base) => base.name));
    for (const { binding } of fields)
      for (const target of binding.targets) scope.variables.set(target.name, { scope, type: binding.type });
  }

  private addFunction({ start, end, name, nameStart, lambda, receiver, returns }: Routine): void {
    const {
      unit,
      home,
      source: { file, text },
    } = this;
    const isMethod = receiver !== undefined;
    const { facts, index, scope } = isMethod ? this.typeNamed(receiver) : { facts: home, index: 0, scope: this.scope };
    if (scope.methods) append(scope.methods, name, lambda);
    else scope.variables.set(name, { scope, value: lambda });

    const types = lambda.parameters.map(([parameter]) => parameter?.type).join();
    const hasSignature = isMethod
      ? name.startsWith('Test') && /^[TC]?$/.test(types)
      : TEST.test(name) && /^[TF]$/.test(types) && file.endsWith('_test.go');
    const isTest = hasSignature && returns === undefined;
    if (/^(?:Set[uU]p|Before)(?:Test|Suite|SubTest)$/.test(name)) unit.setUp.push({ body: lambda, scope });
    else if (!isTest || isMethod) unit.routines.push({ name, type: index, lambda, scope });
    if (!isTest) return;
    unit.candidates.push({
      start,
      end,
      nameStart,
      fqcn: facts.fqcn,
      method: name,
      container: home.container,
      body: lambda,
      scope,
      inputs: [],
      expected: [],
      table: subtestsOf(lambda, scope, text),
      declaration: { kind: 'function', type: index, parameterTypes: types ? [types] : [], marks: this.marksOf(lambda) },
    });
  }

  private marksOf(lambda: Lambda): Mark[] {
    const calls = lambda.body.flatMap((each) =>
      each.kind === 'group' && each.role === 'statement' && each.items[0]
        ? chainOf(each.items[0])
            .links.map(({ name }) => name)
            .join('.')
        : [],
    );
    const code = textOf(this.source.text, lambda);
    const namesIn = (expression: Expression): string[] =>
      expression.kind === 'name' || expression.kind === 'member'
        ? [expression.name]
        : childrenOf(expression).flatMap(namesIn);
    return [
      { name: 'tags', values: this.home.tags },
      ...(calls.some((call) => /^(?:t|this\.T)\.Skip(?:f|Now)?$/.test(call)) ? [{ name: 'skip' }] : []),
      ...(/\bsuite\.Run\(|RunSubTests\(/.test(code) ? [{ name: RUNS_SUITE, values: unique(namesIn(lambda)) }] : []),
      ...(/\b(?:RunSpecs\w*|TestingT)\(/.test(code) ? [{ name: RUNS_SPECS }] : []),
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

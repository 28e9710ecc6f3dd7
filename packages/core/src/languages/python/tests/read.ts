/** The functions of a Python module that may be tests, hooks or helpers. */
import type { Mark, TypeFacts } from '../../../model/facts.ts';
import { type Candidate, emptyUnit, type TestUnit } from '../../../model/test-unit.ts';
import { append } from '../../../support/collections.ts';
import { isTestCode } from '../../../support/test-code.ts';
import { lastPart } from '../../../support/text.ts';
import { type Binding, type Decorator, type Expression, group, type Span } from '../../../syntax/expression.ts';
import { truthOf } from '../../../syntax/flow.ts';
import {
  byStart,
  type Field,
  type ImportedName,
  membersOf,
  type Module,
  type Routine,
  type TypeDeclaration,
} from '../../../syntax/module.ts';
import { lookUp, openScope, type Scope } from '../../../syntax/scope.ts';
import { crossed, type Table } from '../../../syntax/tables.ts';
import type { SourceFile } from '../../language.ts';
import { dottedName } from '../paths.ts';
import { fullName, has, MARKS, marksOf, skips, tableOf } from './marks.ts';
import { respell } from './respell.ts';

const SET_UP = /^(?:(?:async)?[sS]et[uU]p\w*|setup_\w+|__init__)$/;

export function readTests(module: Module, source: SourceFile): TestUnit {
  respell(module, source.text);
  return new PythonTests(source).read(module);
}

/** The module, which is the file's first type, or a class. */
interface Owner extends Span {
  facts: TypeFacts;
  marks: Mark[];
  index: number;
  scope: Scope;
  /** The rows that all its tests are run with. */
  tables: (Table | undefined)[];
}

const valuesOf = (decorators: readonly Decorator[]): Expression[] => decorators.flatMap(({ value }) => value ?? []);

class PythonTests {
  private readonly unit: TestUnit = emptyUnit();

  constructor(private readonly source: SourceFile) {}

  read(module: Module): TestUnit {
    const fqcn = dottedName(this.source.file);
    const marks: Mark[] = [];
    const facts: TypeFacts = { fqcn, name: lastPart(fqcn), namespace: fqcn, annotations: [], marks, bases: [] };
    const owner: Owner = {
      start: 0,
      end: this.source.text.length,
      facts,
      marks,
      index: 0,
      scope: openScope(undefined, []),
      tables: [],
    };
    this.unit.types.push(facts);
    // A later name replaces an earlier one, whatever declares it.
    for (const item of [
      ...module.imports.filter(({ isLocal }) => !isLocal),
      ...module.statements,
      ...membersOf(module),
    ].sort(byStart)) {
      if ('from' in item) this.addImport(item, owner.scope);
      else if ('modifiers' in item) this.addMember(item, owner);
      else this.addStatement(item, owner);
    }
    return this.unit;
  }

  private addMember(member: TypeDeclaration | Routine | Field, owner: Owner): void {
    if (member.kind === 'type') this.addClass(member, owner);
    else if (member.kind === 'field') this.addBinding(member.binding, owner, member.isConditional ?? false);
    else this.addFunction(member, owner);
  }

  private addImport({ from, name, local }: ImportedName, scope: Scope): void {
    if (local === undefined) {
      this.unit.wildcards.push(from);
      return;
    }
    const imported = { from, name };
    scope.variables.set(local, { scope, imported });
    // Whatever a module imports, others can import from it, and pytest collects from it.
    Object.defineProperty(this.unit.exports, local, { value: imported, enumerable: true, configurable: true });
  }

  /** One that stands under a condition comes in a block. */
  private addStatement(written: Expression, owner: Owner): void {
    const isConditional = written.kind === 'group' && written.role === 'block';
    const [statement] = isConditional ? written.items : [written];
    if (!isConditional && skips(statement, owner.scope)) owner.marks.push({ name: MARKS.skip });
    const binding = statement?.kind === 'group' ? statement.items[0] : statement;
    if (binding?.kind === 'binding' && binding.value) this.addBinding(binding, owner, isConditional);
  }

  private addBinding({ targets, value }: Binding, { facts, marks, scope }: Owner, isConditional: boolean): void {
    for (const { name } of targets) {
      if (!value) {
        if (!scope.variables.has(name)) scope.variables.set(name, { scope });
      } else if (name === 'pytestmark') marks.push(...(isConditional ? [] : marksOf(value, scope)));
      else if (name === '__test__') marks.push({ name: truthOf(value) === false ? MARKS.noTest : MARKS.isTest });
      else {
        scope.variables.set(name, { scope, value });
        // `test_x = None` takes an inherited test away.
        (facts.signatures ??= []).push(name);
      }
    }
  }

  private addClass(declared: TypeDeclaration, outer: Owner): void {
    const { start, end, name } = declared;
    const decorators = valuesOf(declared.decorators);
    const marks = decorators.flatMap((value) => marksOf(value, outer.scope));
    const facts: TypeFacts = {
      name,
      fqcn: `${outer.facts.fqcn}.${name}`,
      namespace: outer.facts.namespace,
      annotations: [],
      marks,
      bases: declared.bases.map((base) => base.name),
    };
    const scope: Scope = { ...openScope(outer.scope, []), methods: new Map() };
    this.unit.classes.set(name, scope);
    const tables = decorators.map((value) => tableOf(value, outer.scope, this.source.text));
    const owner: Owner = { start, end, facts, marks, index: this.unit.types.push(facts) - 1, scope, tables };
    for (const member of membersOf(declared)) this.addMember(member, owner);
  }

  private addFunction(routine: Routine, owner: Owner): void {
    const { facts, index, scope } = owner;
    const { name, lambda } = routine;
    const marks = valuesOf(routine.decorators).map((value) => marksOf(value, scope));
    const isFixture = has(marks.flat(), MARKS.noTest);
    (facts.signatures ??= []).push(name);
    if (routine.kind === 'constructor') owner.marks.push({ name: MARKS.hasConstructor });
    if (SET_UP.test(name)) this.unit.setUp.push({ body: lambda, scope });
    // A test's parameter hides the fixture of its name, so only another file's way leads to a fixture.
    if (scope.methods) append(scope.methods, name, lambda);
    else scope.variables.set(name, { scope, value: lambda });
    const isNamedTest = name.startsWith('test') && !isFixture;
    if (!isNamedTest && isTestCode(this.source.file)) this.unit.routines.push({ name, type: index, lambda, scope });
    // A project may configure any name for its tests.
    if (!isFixture && !name.startsWith('_') && !SET_UP.test(name))
      this.unit.candidates.push(this.candidateOf(routine, marks, owner));
  }

  /** `marks` are those of each decorator. */
  private candidateOf(
    { start, end, name, nameStart, lambda, decorators, isConditional }: Routine,
    marks: Mark[][],
    owner: Owner,
  ): Candidate {
    const { facts, index, scope } = owner;
    const values = valuesOf(decorators);
    // unittest's own test case calls such a method, and never awaits it.
    const base =
      facts.bases.join() === 'TestCase'
        ? `${lookUp(scope, 'TestCase')?.imported?.from ?? ''}.TestCase`
        : facts.bases.join();
    const statements =
      base === 'unittest.TestCase' && lambda.isAsync ? [group('unheeded', lambda, lambda.body)] : lambda.body;
    const expecting = values.filter((value) => lastPart(fullName(value, scope)) === 'raises');
    return {
      start,
      end,
      nameStart,
      fqcn: facts.fqcn,
      method: name,
      scope,
      container: owner,
      expected: [],
      declaration: {
        kind: 'function',
        type: index,
        parameterTypes: [],
        marks: [
          ...marks.flat(),
          ...(skips(lambda.body[0], scope) ? [{ name: MARKS.skip }] : []),
          ...(isConditional ? [{ name: MARKS.conditional }] : []),
        ],
      },
      body: { ...lambda, body: [...expecting.map((value) => group('statement', value, [value])), ...statements] },
      table: crossed([...owner.tables, ...values.map((value) => tableOf(value, scope, this.source.text))]),
      inputs: decorators.filter((_, at) => has(marks[at] ?? [], MARKS.hasRows)).flatMap(({ args }) => args),
      annotations: decorators.map((decorator, at) => ({
        ...decorator,
        qualified: decorator.value && fullName(decorator.value, scope),
        name: has(marks[at] ?? [], MARKS.tag) ? MARKS.tag : '',
      })),
    };
  }
}

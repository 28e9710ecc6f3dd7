import type { Annotation, Constant, Imports, MethodFacts, TypeFacts } from '../../../model/facts.ts';
import type { Names } from '../../../model/library.ts';
import { type Candidate, emptyUnit, type TestUnit } from '../../../model/test-unit.ts';
import { append, memoize } from '../../../support/collections.ts';
import { nameTest } from '../../../support/patterns.ts';
import type { Binding, Decorator, Expression, Lambda, Span } from '../../../syntax/expression.ts';
import { enterLambda, lookUp, openScope, type Scope } from '../../../syntax/scope.ts';
import { certainRows, type Table, tableIn } from '../../../syntax/tables.ts';
import { constantOf, constantsOf } from './constants.ts';
import { signatureOf } from './test-classes.ts';

export interface OpenType extends Span {
  facts: TypeFacts;
  /** Its index among the file's types. */
  index: number;
  scope: Scope;
}

/** A method, with what its language's frameworks ask of it. */
export interface WrittenMethod extends Span, Pick<MethodFacts, 'isPublicVoid' | 'givesValue'> {
  name: string;
  nameStart: number;
  decorators: Decorator[];
  lambda: Lambda;
  isPrivate: boolean;
  /** It overrides a method that could be a test. */
  isOverride: boolean;
  isExtension?: true;
}

/** What a language's annotations say before any other file is known. */
export interface Conventions {
  /** Annotations that never mark a test, so that a method with only these needs no analysis. */
  plain: Names;
  hooks: Names;
  /** Their positional arguments are test data, which can be large and says nothing about the test. */
  data: Names;
  /** The exceptions that an annotation expects the test to throw. */
  expected(annotation: Annotation): Constant[] | undefined;
  /** The rows that an annotation runs its test with. `provided` finds those of a member of the class. */
  table(
    annotation: Decorator,
    provided: (member: string | undefined) => Table | undefined,
    text: string,
  ): Table | undefined;
  /** Whether it may be a test though no annotation of its own says so. */
  mayBeTest(method: WrittenMethod, type: TypeFacts): boolean;
}

const testOf = memoize(nameTest);

/** Collects the types and members of a file whose tests are methods. */
export class UnitBuilder {
  readonly imports: Imports = { types: {}, open: [], statics: [] };
  readonly unit: TestUnit = { ...emptyUnit(), imports: this.imports };
  readonly fileScope: Scope = openScope(undefined, []);

  /** The values of members that are no methods or fields, and that may give a test its rows. */
  readonly providers = new Map<string, Expression>();

  constructor(private readonly conventions: Conventions) {}

  openType(span: Span, head: Omit<TypeFacts, 'annotations'>, annotations: Decorator[], outer?: OpenType): OpenType {
    const facts: TypeFacts = { ...head, annotations: annotations.map((each) => this.annotationFacts(each)) };
    const scope: Scope = { ...openScope(outer?.scope ?? this.fileScope, []), methods: new Map() };
    this.unit.classes.set(facts.name, scope);
    return { start: span.start, end: span.end, facts, index: this.unit.types.push(facts) - 1, scope };
  }

  addField({ facts, scope }: OpenType, field: Binding): void {
    const { value, type } = field;
    for (const { name } of field.targets) {
      scope.variables.set(name, { scope, type, value });
      if (value && /^string$/i.test(type ?? '') && value.end - value.start < 200)
        (facts.constants ??= {})[name] = constantOf(value);
    }
    if (value?.kind === 'call') this.unit.setUp.push({ body: field, scope });
  }

  addInitializer({ scope }: OpenType, body: Lambda): void {
    this.unit.setUp.push({ body, scope });
  }

  addMethod(type: OpenType, method: WrittenMethod): void {
    const { name, lambda, decorators: annotations, isPublicVoid, givesValue, isExtension } = method;
    const parameterTypes = lambda.parameters.map(([parameter]) => parameter?.type ?? '');
    const { facts, index, scope } = type;
    const { conventions } = this;
    if (scope.methods) append(scope.methods, name, lambda);
    if (facts.bases.length > 0 || facts.isPartial) (facts.signatures ??= []).push(signatureOf(name, parameterTypes));
    if (annotations.some((annotation) => testOf(conventions.hooks)(annotation.name))) {
      (facts.hooks ??= []).push(name);
      this.addInitializer(type, lambda);
      return;
    }

    const isMarked = annotations.some((annotation) => !testOf(conventions.plain)(annotation.name));
    if (!isMarked && !method.isPrivate) this.unit.routines.push({ name, type: index, isExtension, lambda, scope });
    if (!isMarked && !method.isOverride && !conventions.mayBeTest(method, facts)) return;

    const stated = annotations.map((each) => this.annotationFacts(each));
    this.unit.candidates.push({
      start: method.start,
      end: method.end,
      fqcn: facts.fqcn,
      method: name,
      nameStart: method.nameStart,
      container: type,
      declaration: {
        kind: 'method',
        type: index,
        annotations: distinct(stated),
        parameterTypes,
        isPublicVoid,
        givesValue,
      },
      body: lambda,
      scope,
      inputs: annotations.filter((annotation) => testOf(conventions.data)(annotation.name)).flatMap(({ args }) => args),
      expected: stated
        .flatMap((annotation) => conventions.expected(annotation)?.flat() ?? [])
        .map((piece) => (typeof piece === 'string' ? piece : piece.reference)),
      annotations,
    });
  }

  private annotationFacts({ name, qualified, args }: Decorator): Annotation {
    if (name.endsWith('Source')) return { name, qualified };
    return { name, qualified, args: argumentFacts(args, !testOf(this.conventions.data)(name)) };
  }

  finish(text: string): TestUnit {
    // A provider may stand below its test.
    for (const candidate of this.unit.candidates) candidate.table ??= this.tableOf(candidate, text);
    return this.unit;
  }

  private tableOf({ annotations = [], method, scope }: Candidate, text: string): Table | undefined {
    const provided = (member = method): Table | undefined =>
      providedTable(
        scope.methods?.get(member)?.find(({ parameters }) => parameters.length === 0) ??
          this.providers.get(member) ??
          lookUp(scope, member)?.value,
        scope,
        text,
      );
    const tables = annotations.flatMap((annotation) => this.conventions.table(annotation, provided, text) ?? []);
    if (tables.length === 0) return undefined;
    const rows = tables.flatMap((table) => table.rows);
    const cases = tables.reduce((all, table) => all + table.cases, 0);
    // Some runners drop a row that is there twice.
    return { rows, cases: Math.min(cases, certainRows(rows, text)) };
  }
}

export function argumentFacts(args: Expression[], keepPositional = true): Annotation['args'] {
  const entries = args.flatMap((argument, position): [string, Constant[]][] => {
    if (argument.kind === 'property')
      return [[argument.name === 'value' ? '0' : argument.name, constantsOf(argument.value)]];
    return keepPositional ? [[String(position), constantsOf(argument)]] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Fifty data rows leave fifty equal annotations once their data is dropped. */
function distinct(annotations: Annotation[]): Annotation[] {
  if (annotations.length < 3) return annotations;
  return [...new Map(annotations.map((annotation) => [JSON.stringify(annotation), annotation])).values()];
}

/** A method that builds its rows one by one has a statement for each. */
function providedTable(provider: Expression | undefined, scope: Scope, text: string): Table | undefined {
  if (provider?.kind !== 'lambda') return tableIn(provider, scope, text);
  const [only, ...rest] = provider.body;
  const given = rest.length === 0 && only?.kind === 'group' && only.role === 'return' ? only.items[0] : undefined;
  return tableIn(given, enterLambda(scope, provider), text) ?? { rows: provider.body, cases: 0 };
}

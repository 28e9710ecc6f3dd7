import type { Annotation, Constant, Imports, MethodFacts, TypeFacts } from '../../model/facts.ts';
import type { Names } from '../../model/library.ts';
import { openScope, type Scope } from '../../model/scope.ts';
import { emptyUnit, type SourceUnit, type WrittenAnnotation } from '../../model/source-unit.ts';
import type { Binding, Expression, Lambda, Span } from '../../model/syntax.ts';
import { append, memoize } from '../../support/collections.ts';
import { LineIndex } from '../../support/lines.ts';
import { nameTest } from '../../support/text.ts';
import { constantOf, constantsOf } from './literals.ts';
import { signatureOf } from './test-classes.ts';

export interface OpenType extends Span {
  facts: TypeFacts;
  /** Its index among the file's types. */
  index: number;
  scope: Scope;
}

export interface WrittenMethod extends Span, Pick<MethodFacts, 'parameterTypes' | 'isPublicVoid' | 'givesValue'> {
  name: string;
  nameStart: number;
  annotations: WrittenAnnotation[];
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
  /** Whether it may be a test though no annotation of its own says so. */
  mayBeTest(method: WrittenMethod, type: TypeFacts): boolean;
}

const testOf = memoize(nameTest);

/** Collects the types and members of a file whose tests are methods. */
export class UnitBuilder {
  readonly imports: Imports = { types: {}, open: [], statics: [] };
  readonly unit: SourceUnit = { ...emptyUnit(), imports: this.imports };
  readonly fileScope: Scope = openScope(undefined, []);

  constructor(private readonly conventions: Conventions) {}

  openType(
    span: Span,
    head: Omit<TypeFacts, 'annotations'>,
    annotations: WrittenAnnotation[],
    outer?: OpenType,
  ): OpenType {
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
    const { name, lambda, annotations, parameterTypes, isPublicVoid, givesValue, isExtension } = method;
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

  private annotationFacts({ name, qualified, args }: WrittenAnnotation): Annotation {
    if (name.endsWith('Source')) return { name, qualified };
    return { name, qualified, args: argumentFacts(args, !testOf(this.conventions.data)(name)) };
  }

  finish(text: string, errorAt: number | undefined): SourceUnit {
    this.unit.problem = syntaxProblem(text, errorAt);
    return this.unit;
  }
}

export function syntaxProblem(text: string, errorAt: number | undefined): SourceUnit['problem'] {
  if (errorAt === undefined) return undefined;
  return {
    message: 'The parser met a syntax error here, or syntax that it does not know, so tests near it may be missing.',
    line: new LineIndex(text).line(errorAt),
  };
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

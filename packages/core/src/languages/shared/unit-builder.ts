import type { Annotation, Constant, MethodFacts, TypeFacts } from '../../model/facts.ts';
import { openScope, type Scope } from '../../model/scope.ts';
import { emptyUnit, type SourceUnit } from '../../model/source-unit.ts';
import type { Binding, Expression, Lambda, Span } from '../../model/syntax.ts';
import { append } from '../../support/collections.ts';
import { LineIndex } from '../../support/lines.ts';
import { constantOf, constantsOf } from './literals.ts';

export interface WrittenAnnotation {
  name: string;
  qualified?: string;
  args: Expression[];
}

export interface OpenType extends Span {
  facts: TypeFacts;
  scope: Scope;
}

export interface WrittenMethod extends Span, Omit<MethodFacts, 'annotations'> {
  name: string;
  nameStart: number;
  annotations: WrittenAnnotation[];
  lambda: Lambda;
  isPrivate: boolean;
}

/** Annotations that never mark a test, so that a method with only these needs no analysis. */
const PLAIN =
  /^(Override|Bean|Deprecated|Obsolete|SuppressWarnings|SafeVarargs|Nullable|Autowired|Inject|\w+Mapping|Http[A-Z]\w+|DataProvider|Parameters)$/;
const HOOK = /^(Before\w*|After\w*|(OneTime)?(SetUp|TearDown)|(Test|Class|Assembly)(Initialize|Cleanup))$/;
/** Their positional arguments are test data, which can be large and says nothing about the test. */
const DATA = /(Data|DataRow|Source|^TestCase|^Arguments)$/;

/** Collects the types and members of a Java or C# file. */
export class UnitBuilder {
  readonly unit: SourceUnit = emptyUnit();
  readonly fileScope: Scope = openScope(undefined, []);

  openType(
    span: Span,
    head: Omit<TypeFacts, 'annotations'>,
    annotations: WrittenAnnotation[],
    outer?: OpenType,
  ): OpenType {
    const facts: TypeFacts = { ...head, annotations: annotations.map(annotationFacts) };
    const scope: Scope = { ...openScope(outer?.scope ?? this.fileScope, []), methods: new Map() };
    this.unit.types.push(facts);
    this.unit.classes.set(facts.name, scope);
    return { start: span.start, end: span.end, facts, scope };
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
    const { name, lambda, annotations, parameterTypes, isPublicVoid } = method;
    const { facts, scope } = type;
    if (scope.methods) append(scope.methods, name, lambda);
    if (annotations.some((annotation) => HOOK.test(annotation.name))) {
      this.addInitializer(type, lambda);
      return;
    }

    const isMarked = annotations.some((annotation) => !PLAIN.test(annotation.name));
    if (!isMarked && !method.isPrivate) this.unit.routines.push({ name, owner: facts.fqcn, lambda, scope });
    const followsConvention =
      isPublicVoid &&
      (facts.annotations.some((annotation) => annotation.name === 'Test') ||
        (facts.bases.length > 0 && (name.startsWith('test') || annotations.length === 0)));
    if (!isMarked && !followsConvention) return;

    this.unit.candidates.push({
      start: method.start,
      end: method.end,
      fqcn: facts.fqcn,
      method: name,
      nameStart: method.nameStart,
      container: type,
      declaration: { annotations: distinct(annotations.map(annotationFacts)), parameterTypes, isPublicVoid },
      body: lambda,
      scope,
      inputs: annotations.filter((annotation) => DATA.test(annotation.name)).flatMap(({ args }) => args),
    });
  }

  finish(text: string, errorAt: number | undefined): SourceUnit {
    if (errorAt !== undefined)
      this.unit.problem = {
        message:
          'The parser met a syntax error here, or syntax that it does not know, so tests near it may be missing.',
        line: new LineIndex(text).line(errorAt),
      };
    return this.unit;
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

function annotationFacts({ name, qualified, args }: WrittenAnnotation): Annotation {
  if (name.endsWith('Source')) return { name, qualified };
  return { name, qualified, args: argumentFacts(args, !DATA.test(name)) };
}

/** Fifty data rows leave fifty equal annotations once their data is dropped. */
function distinct(annotations: Annotation[]): Annotation[] {
  if (annotations.length < 3) return annotations;
  return [...new Map(annotations.map((annotation) => [JSON.stringify(annotation), annotation])).values()];
}

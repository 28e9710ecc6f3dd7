import type { Declared, FileFacts, MethodFacts, TestFacts } from '../../../model/facts.ts';
import { append, groupBy, memoize, once } from '../../../support/collections.ts';
import type { LinkContext } from '../../language.ts';
import { annotationReader } from './annotations.ts';
import type { DeclaredMethod, Dialect, MethodInContext, Resolved } from './dialect.ts';
import { type Part, simpleName, type Type, TypeIndex } from './type-index.ts';

/** A method that may be a test. */
export interface Method {
  test: TestFacts;
  method: MethodFacts;
  part: Part;
  signature: string;
}

export const signatureOf = (name: string, parameterTypes: readonly string[]): string =>
  `${name}(${parameterTypes.join()})`;

/** Which methods are tests, and which classes run them. */
export class TestClasses {
  readonly types: TypeIndex;
  private readonly read: ReturnType<typeof annotationReader>;
  private readonly chosen: string[] | undefined;

  constructor(
    private readonly dialect: Dialect,
    context: LinkContext,
  ) {
    this.types = new TypeIndex(context.files, dialect.naming(context));
    this.read = annotationReader(dialect, this.types);
    this.chosen = context.markers?.map((marker) => marker.replace(/^[@[]|(Attribute)?\]?$/g, ''));
  }

  readonly methodsIn = memoize((file: FileFacts): Map<TestFacts, Method> => {
    const methods = new Map<TestFacts, Method>();
    const parts = file.types.map((facts) => ({ facts, file }));
    for (const test of file.tests) {
      const { declaration } = test;
      const part = declaration.kind === 'method' && parts[declaration.type];
      if (part)
        methods.set(test, {
          test,
          method: declaration,
          part,
          signature: signatureOf(test.method, declaration.parameterTypes),
        });
    }
    return methods;
  });

  private readonly byOwner = memoize((file: FileFacts) =>
    groupBy(this.methodsIn(file).values(), ({ part }) => part.facts),
  );

  private readonly methodsOf = memoize((type: Type): Method[] =>
    type.parts.flatMap(({ file, facts }) => this.byOwner(file).get(facts) ?? []),
  );

  /** So that `types.asked` has every name on which it depends whether this is a test. */
  lookUpNamesOf(method: Method): void {
    this.classContext(this.types.typeOf(method.part));
    this.ownOf(method);
  }

  /** Undefined if the method is no test. */
  readonly describe = memoize((method: Method): DeclaredMethod | undefined => {
    const inContext = this.inContext(method, this.types.typeOf(method.part));
    const isTest =
      inContext.own.some((each) => this.isMarker(each)) || (!this.chosen && this.dialect.isTestByConvention(inContext));
    return isTest ? this.dialect.describe(inContext) : undefined;
  });

  /** A test of a base class runs as long as one class that inherits it is switched on. */
  isDisabled(method: Method): boolean {
    const type = this.types.typeOf(method.part);
    const runners = this.heirsOf(method);
    if (runners.length === 0 || !type.facts.isAbstract) runners.push(type);
    return runners.every((runner) => this.isDisabledIn(method, runner));
  }

  isDisabledIn(method: Method, runner: Type): boolean {
    return this.dialect.isDisabled(this.inContext(method, runner));
  }

  /** Without the abstract ones. */
  subclassesOf(type: Type): Type[] {
    return this.subclasses().get(type) ?? [];
  }

  /** The subclasses that run a test. */
  heirsOf(method: Method): Type[] {
    const subclasses = this.subclasses().get(this.types.typeOf(method.part)) ?? [];
    return subclasses.filter((subclass) => this.runBy(subclass).has(method));
  }

  /** The tests that run as part of a class: its own, and those that it inherits and does not override. */
  readonly runBy = memoize((type: Type): Set<Method> => {
    const hidden = new Set<string>();
    // An interface may be listed before one that extends it.
    const depthOf = memoize((each: Type) => this.types.lineage(each).length);
    const methods = this.types
      .lineage(type)
      .toSorted((a, b) => depthOf(b) - depthOf(a))
      .flatMap((owner) => {
        const declared = this.methodsOf(owner);
        const running = declared.filter((method) => !hidden.has(method.signature) && this.describe(method));
        for (const { facts } of owner.parts) for (const signature of facts.signatures ?? []) hidden.add(signature);
        return running;
      });
    return new Set(methods);
  });

  /** The tests that subclasses run in place of one. */
  overridesOf(method: Method): Method[] {
    const subclasses = this.subclasses().get(this.types.typeOf(method.part)) ?? [];
    return subclasses.flatMap((type) =>
      [...this.runBy(type)].filter((other) => other !== method && other.signature === method.signature),
    );
  }

  hasMethods(type: Type): boolean {
    return this.methodsOf(type).length > 0;
  }

  /** Whether an annotation of this type marks a test. */
  marksTests(type: Type): boolean {
    const { facts } = type;
    const meaning = this.read(this.dialect.standsFor(facts, { name: facts.name }), type);
    return meaning.some((each) => this.isMarker(each));
  }

  readonly annotationsOf = memoize((type: Type): Resolved[] =>
    type.parts.flatMap((part) => this.read(part.facts.annotations, part)),
  );

  private isMarker(annotation: Resolved): boolean {
    return this.chosen
      ? this.chosen.includes(annotation.name) || this.chosen.includes(annotation.qualified ?? '')
      : this.dialect.isMarker(annotation);
  }

  private readonly subclasses = once((): Map<Type, Type[]> => {
    const subclasses = new Map<Type, Type[]>();
    for (const type of this.types.all())
      if (!type.facts.isAbstract && this.types.basesOf(type).length > 0)
        for (const base of this.types.lineage(type).slice(1)) append(subclasses, base, type);
    return subclasses;
  });

  private inContext(method: Method, runner: Type): MethodInContext {
    const { ofClass, around, bases } = this.classContext(runner);
    return { test: method.test, method: method.method, own: this.ownOf(method), ofClass, around, bases };
  }

  private readonly ownOf = memoize(({ method, part, signature }: Method): Resolved[] => {
    const own = this.read(method.annotations, part);
    if (own.some((each) => this.isMarker(each))) return own;
    for (const base of this.types.lineage(this.types.typeOf(part)).slice(1))
      for (const other of this.methodsOf(base)) {
        const marks = other.signature === signature ? this.read(other.method.annotations, other.part) : [];
        const marker = marks.find((each) => this.isMarker(each));
        if (marker) return this.dialect.passesToOverride(marker) ? [...own, marker] : own;
      }
    return own;
  });

  private readonly classContext = memoize((type: Type): Pick<MethodInContext, 'ofClass' | 'around' | 'bases'> => {
    const lineage = this.types.lineage(type);
    const inherited = lineage.slice(1).flatMap(this.annotationsOf);
    const ofClass = [...this.annotationsOf(type), ...inherited.filter((each) => this.dialect.passesToSubclass(each))];
    const outer = this.types.outerOf(type);
    const outside = outer ? this.classContext(outer).around : [];
    return {
      ofClass,
      around: this.dialect.runsInside(type.facts, outside) ? [...ofClass, ...outside] : ofClass,
      bases: lineage.flatMap(({ parts }) => parts.flatMap(({ facts }) => facts.bases.map(simpleName))),
    };
  });
}

/** What is known of an inherited test, given its subclasses and those among them that are switched off. */
export function inheritance(heirs: readonly Type[], off: readonly Type[]): Pick<Declared, 'heirs' | 'skippedIn'> {
  return heirs.length === 0 ? {} : { heirs: heirs.length - off.length, skippedIn: off.map(({ facts }) => facts.fqcn) };
}

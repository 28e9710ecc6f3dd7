import type { Annotation, Declared, MethodFacts, TestFacts, Title, TypeFacts } from '../../../model/facts.ts';
import type { ResultFormat } from '../../../model/reference.ts';
import type { LinkContext } from '../../language.ts';
import type { Naming } from './type-index.ts';

/** An annotation whose constants have been looked up. */
export interface Resolved {
  name: string;
  qualified?: string;
  /** The packages that it may come from. */
  packages: readonly string[];
  /** Its declaration is part of the scan, so what it stands for is listed beside it. */
  isLocal: boolean;
  args: Record<string, string[] | undefined>;
}

export interface MethodInContext {
  test: TestFacts;
  method: MethodFacts;
  /** The method's annotations, with those that they are composed of or derived from. */
  own: Resolved[];
  /** The same for its class, with what that inherits from its bases. */
  ofClass: Resolved[];
  /** `ofClass`, then what the enclosing classes pass on. */
  around: Resolved[];
  /** Simple names of all bases, also of those outside the scan. */
  bases: string[];
}

export interface DeclaredMethod extends Omit<Declared, 'declaredSkip'> {
  /** Other names under which a runner may report it. */
  aliases: string[];
  /** The pattern of its executions' names, where those need not hold its own. */
  rowName?: Title;
}

/** What the test frameworks of one platform make of annotated classes. */
export interface Dialect {
  naming(context: LinkContext): Naming;
  /** Bases and static imports from libraries that are known to bring no helpers with checks. */
  harmlessBase: RegExp;
  harmlessImport: RegExp;
  /** Whether a file's language has functions outside classes. */
  mayHoldFunctions?(file: string): boolean;
  /** The type names under which an annotation may be declared. */
  typeNames(name: string): string[];
  /** The annotations that `annotation`, declared by `type`, stands for. */
  standsFor(type: TypeFacts, annotation: Annotation): Annotation[];
  isMarker(annotation: Resolved): boolean;
  isTestByConvention(method: MethodInContext): boolean;
  /** Whether a class's annotation holds for its subclasses. */
  passesToSubclass(annotation: Resolved): boolean;
  /** Whether a method that overrides a test with this marker is a test without one of its own. */
  passesToOverride(marker: Resolved): boolean;
  /** Whether a nested class runs as part of the one around it, whose annotations these are. */
  runsInside(type: TypeFacts, outer: Resolved[]): boolean;
  isDisabled(method: MethodInContext): boolean;
  describe(method: MethodInContext): DeclaredMethod;
  /** Whether a class with these bases declares tests by calls, and what its annotations say of those. */
  describeSpec?(ofClass: Resolved[], bases: string[]): { isSpec: boolean; tags: string[]; isDisabled: boolean };
  /** The name that reports may give a class in place of its own. */
  displayName(ofClass: Resolved[]): string | undefined;
  /** The results files that its runners write. */
  formats: readonly ResultFormat[];
  /** Whether the parentheses after a reported method hold its parameter types, not its arguments. */
  reportsTypes: boolean;
  /** Whether its path suggests that a file, in any language of the platform, declares this class. */
  mayDeclare(file: string, fqcn: string): boolean;
}

export function firstValue(annotations: Resolved[], name: RegExp, key: string): string | undefined {
  return annotations.find((annotation) => name.test(annotation.name) && annotation.args[key])?.args[key]?.[0];
}

/** A framework's template for names, with `{0}` and the like. Without one, any name at all. */
export function templateTitle(template = '{}'): Title {
  return { text: template, pieces: template.replaceAll("''", "'").split(/\{[^}]*\}/) };
}

/**
 * What is learned from one file alone. It is plain data, so that it can be cached and come from a
 * worker; whatever spans files is resolved from it afterwards.
 */
import type { Verdict } from './classification.ts';
import type { Import } from './scope.ts';
import type { Span } from './syntax.ts';
import type { Check, Language, TestCase } from './test-case.ts';

/** A constant expression: pieces of text, and names of constants that may live in other files. */
export type Constant = (string | { reference: string })[];

export interface Annotation {
  /** The simple name, without C#'s `Attribute` suffix. */
  name: string;
  /** The full name, where the source or an import gives it. */
  qualified?: string;
  /** By name, or by position from `0`. An array argument has several values. */
  args?: Record<string, Constant[]>;
}

export interface TypeFacts {
  fqcn: string;
  name: string;
  annotations: Annotation[];
  /** Simple names of the base class and interfaces. */
  bases: string[];
  constants?: Record<string, Constant>;
  /** What a C# constructor passes to `base(…)`. */
  baseArguments?: Annotation['args'];
}

export interface Title {
  text: string;
  /** For a computed title, the fixed pieces; anything may stand between two of them. */
  pieces?: string[];
}

/** How a method was written, which decides with the rest of the scan whether it is a test. */
export interface MethodFacts {
  annotations: Annotation[];
  parameterTypes: string[];
  /** Public, not static and returning nothing, as tests without an annotation must be. */
  isPublicVoid: boolean;
}

/** How a JS test was declared. */
export interface CallFacts {
  /** Enclosing suites, then the test. */
  titles: Title[];
  /** Declared inside a function, so that more suites may enclose it when it runs. */
  detached?: true;
  /** Declared with `each` or `for`, or inside a suite that is. */
  hasTable?: true;
  /** The import that declares it, if only the exporting file can tell that it declares tests. */
  wrapper?: Import;
  tags: string[];
  skip?: TestCase['declaredSkip'];
}

/** A call that may lead to checks in another file. */
export interface HelperCall {
  name: string;
  /** The type or module called on. Absent for a bare call; empty when the receiver is unknown. */
  owner?: string;
  line: number;
  /** Its arguments were captured from a mock. */
  recorded?: true;
}

export interface CheckFacts {
  checks: Check[];
  calls: HelperCall[];
}

export interface HelperFacts {
  name: string;
  /** The enclosing class; empty for a JS function. */
  owner: string;
  hasOutcome: boolean;
  hasInteraction: boolean;
  calls: HelperCall[];
}

export interface TestFacts
  extends
    CheckFacts,
    Pick<
      TestCase,
      | 'id'
      | 'fqcn'
      | 'method'
      | 'line'
      | 'startLine'
      | 'startColumn'
      | 'endLine'
      | 'endColumn'
      | 'testHash'
      | 'bodyHash'
    > {
  span: Span;
  /** Index into the file's `containers`. */
  container: number;
  declaration: MethodFacts | CallFacts;
  /** The built-in classifier's verdict. */
  offline: Verdict;
}

/** What a JS module exports under a name: something that declares tests, or another's export. */
export type Export = { declares: 'test' | 'suite'; skips: boolean } | Import;

export interface FileFacts {
  file: string;
  language: Language;
  /** Why tests may be missing from these facts. */
  problem?: { message: string; line?: number };
  /** Set when the file was not parsed, because nothing in it looks like test code. */
  skimmed?: { declares: string[]; mentions: string[]; bases?: string[] };
  /** Classes that hold tests; for JS, the file. */
  containers: (Span & { hash: string })[];
  types: TypeFacts[];
  /** Tests, and declarations that may prove to be tests. */
  tests: TestFacts[];
  helpers: HelperFacts[];
  /** Types whose static members are in scope; for JS, modules that are exported whole. */
  wildcards: string[];
  exports: Record<string, Export>;
  /** JS modules that are run or called outside any test, and so may declare shared tests. */
  runs?: string[];
}

export function emptyFacts(file: string, language: Language): FileFacts {
  return { file, language, containers: [], types: [], tests: [], helpers: [], wildcards: [], exports: {} };
}

/** A test with what later stages need of its source, which reports do not keep. */
export interface DiscoveredTest {
  test: TestCase;
  facts: TestFacts;
  container: Span;
  /** Its file is not one that the runner lists, but one that those import. */
  isImported: boolean;
  /** Other names under which a runner may report it. */
  aliases: string[];
}

/** What discovery settles about a declaration once all files are known. */
export interface Declared extends Pick<TestCase, 'tags' | 'displayName' | 'declaredSkip'> {
  aliases: string[];
  /** Checks that annotations declare, such as an expected exception. */
  expectations: Check[];
}

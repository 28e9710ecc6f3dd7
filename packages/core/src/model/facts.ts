/**
 * What is learned from one file alone. It is plain data, so that it can be cached and come from a
 * worker; whatever spans files is resolved from it afterwards.
 */
import type { Import, Span } from '../syntax/expression.ts';
import type { Verdict } from './classification.ts';
import type { Language } from './languages.ts';
import type { Check, TestCase } from './test-case.ts';

/** A constant expression: pieces of text, and names of constants that may live in other files. */
export type Constant = (string | { reference: string })[];

export interface Annotation {
  /** The simple name, as the framework's documentation gives it. */
  name: string;
  /** The longer name, where the source or an import gives one. */
  qualified?: string;
  /** By name, or by position from `0`. An array argument has several values. */
  args?: Record<string, Constant[]>;
}

/** What a file's imports bring into scope. Every value is a name as written there. */
export interface Imports {
  /** Single types and aliases, by the name that the file uses. */
  types: Record<string, string>;
  /** Packages, namespaces or types whose types are all in scope. */
  open: string[];
  /** Types whose static members are all in scope. */
  statics: string[];
  /** Single constants, with the type that holds each. */
  constants?: Record<string, string>;
}

export interface TypeFacts {
  fqcn: string;
  name: string;
  /** Its package or namespace. */
  namespace: string;
  /** The number of type parameters, where that tells types of one name apart. */
  arity?: number;
  annotations: Annotation[];
  marks?: Mark[];
  /** The base class and interfaces as written, with a backtick and the arity in place of type arguments. */
  bases: string[];
  /** One of several declarations that make one type. */
  isPartial?: true;
  isAbstract?: true;
  /** Its instances belong to one of the enclosing type. */
  isInner?: true;
  /** The signatures of its methods, if it has bases whose tests they could override. */
  signatures?: string[];
  /** Methods that run around its tests. */
  hooks?: string[];
  constants?: Record<string, Constant>;
  /** What its constructor passes to that of its base. */
  baseArguments?: Annotation['args'];
}

export interface Title {
  text: string;
  /** For a computed title, the fixed pieces; anything may stand between two of them. */
  pieces?: string[];
}

/** How a method was written, which decides with the rest of the scan whether it is a test. */
export interface MethodFacts {
  kind: 'method';
  /** Index into the file's `types`. */
  type: number;
  annotations: Annotation[];
  parameterTypes: string[];
  /** Public, not static and returning nothing, as tests without an annotation must be. */
  isPublicVoid?: boolean;
  /** It gives the runner a value, which is a check only if something says what to expect. */
  givesValue?: true;
}

/** How a test was declared by a call that takes its title. */
export interface CallFacts {
  kind: 'call';
  /** Index into the file's `types`, if a class declares it. */
  type?: number;
  /** Enclosing suites, then the test. */
  titles: Title[];
  /** Declared inside a function, so that more suites may enclose it when it runs. */
  detached?: true;
  /** Declared with `each` or `for`, or inside a suite that is. */
  hasTable?: true;
  /** Declared under a condition, or in a loop or callback, so that it may run any number of times. */
  isIrregular?: true;
  /** The import that declares it, if only the exporting file can tell that it declares tests. */
  wrapper?: Import;
  /** The member of that import which is called. */
  wrapperMember?: string;
  /** How a wrapper in its own file passes it on. */
  forwarding?: Forwarding;
  /** The arguments of any wrapper. */
  wrapperArguments?: TitleArgument[];
  /** It is an object with a title and a body, which is a test only if a wrapper makes it one. */
  isScenario?: true;
  /** Its callback declares tests or hooks of its own, or it is a step of a scenario. */
  isNoTest?: true;
  tags: string[];
  skip?: TestCase['declaredSkip'];
  expectsFailure?: TestCase['expectsFailure'];
}

/** What a language's own pass has noted of a function or a type, for its linker. */
export interface Mark {
  name: string;
  values?: string[];
}

/** A function or method that its name makes a test. */
export interface FunctionFacts {
  kind: 'function';
  /** Index into the file's `types`, of which the first is the file itself. */
  type: number;
  marks: Mark[];
  parameterTypes: string[];
}

export type Declaration = MethodFacts | FunctionFacts | CallFacts;

/** A call that may lead to checks in another file. */
export interface HelperCall {
  name: string;
  /** The type or module called on. Absent for a bare call; empty when the receiver is unknown. */
  owner?: string;
  line: number;
  /** Its arguments were captured from a mock. */
  recorded?: true;
  /** What it runs cannot be found in any source, and may hold checks. */
  isOpaque?: true;
  /** The call with its constant arguments, if it has any. */
  expects?: string;
}

export interface CheckFacts {
  checks: Check[];
  calls: HelperCall[];
}

export interface HelperFacts {
  name: string;
  /** Index into the file's `types`. Absent for a free function. */
  type?: number;
  /** It can be called as if it were a member of its first argument. */
  isExtension?: true;
  /** What its own checks show, each once. */
  shows: NonNullable<Check['shows']>[];
  expects?: string;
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
      | 'earlierHashes'
      | 'bodyHash'
      | 'shapeHash'
      | 'rows'
    > {
  /** The least number of executions that its tables give. */
  cases?: number;
  span: Span;
  /** Index into the file's `containers`. */
  container: number;
  declaration: Declaration;
  /** From a classifier that reads the syntax tree, if the scan has one. */
  verdict?: Verdict;
}

/** One of a wrapper's own arguments, or a property of it. Where the argument is a list, it is each of its items. */
export interface Given {
  at: number;
  key?: string;
  /** What stands in if the caller gives none. */
  otherwise?: string;
}

/** How a wrapper makes a text: of fixed pieces, of what it is given, and of null for what is not known. */
export type TitleTemplate = (string | Given | null)[];

/** How a wrapper calls the function that it wraps. */
export interface Forwarding {
  /** The titles of the suites that it opens around the call. */
  suites: TitleTemplate[];
  args: TitleTemplate[];
  /** One call of it may declare the test several times. */
  repeats?: true;
  /** The function that it wraps expects the test to fail, always or under a condition. */
  expectsFailure?: 'always' | 'maybe';
}

/** An argument of a wrapper, read as a title. */
export interface TitleArgument {
  /** Several, if it is a list of titles. */
  titles: Title[];
  /** If it is an object whose keys are all written out. */
  properties?: Record<string, Title>;
}

/** What a module exports under a name: something that declares tests, or another's export. `a.b` is a member of `a`, or of what that returns. */
export type Export = ({ declares: 'test' | 'suite'; skips: boolean } | Import) & { forwarding?: Forwarding };
export interface FileFacts {
  file: string;
  language: Language;
  /** Of all in these facts that linking may depend on. */
  linkHash?: string;
  /** Why tests may be missing from these facts. */
  problem?: { message: string; line?: number };
  /** Set when the file was not parsed, because nothing in it looks like test code. */
  skimmed?: { declares: string[]; mentions: string[]; bases?: string[] };
  /** The classes that hold tests, or the file. */
  containers: (Span & { hash: string })[];
  types: TypeFacts[];
  /** Tests, and declarations that may prove to be tests. */
  tests: TestFacts[];
  helpers: HelperFacts[];
  imports?: Imports;
  /** Imports that hold for every file of its module. */
  globalImports?: Imports;
  /** Modules that it exports whole. */
  wildcards: string[];
  exports: Record<string, Export>;
  /** Modules that are run or called outside any test, and so may declare shared tests. */
  runs?: string[];
}

export function emptyFacts(file: string, language: Language): FileFacts {
  return { file, language, containers: [], types: [], tests: [], helpers: [], wildcards: [], exports: {} };
}

/** A function, with the file that holds it. */
export interface Helper {
  facts: HelperFacts;
  file: FileFacts;
}

/**
 * What a call may run. Each reading is one function with its overloads; several mean that the name is
 * ambiguous, and none that it is the code under test. `outside` leaves the scan.
 */
export type FindHelpers = (call: HelperCall, file: FileFacts, type: number | undefined) => Helper[][] | 'outside';

/** What discovery settles about a declaration once all files are known. */
export interface Declared extends Pick<TestCase, 'tags' | 'displayName' | 'declaredSkip' | 'expectsFailure'> {
  /** Checks that annotations declare, such as an expected exception. */
  expectations: Required<Pick<Check, 'library' | 'expects'>>[];
  /** Its runner reports an attempt that failed and was tried again as skipped. */
  skipsWhenRetried?: boolean;
  /** What stands for its own title in the runner's results, where a wrapper changes that: one path for each time that it is declared. */
  reportedAs?: Title[][];
  /** It may be executed several times, of which a run that breaks off reports only some. */
  hasRows?: boolean;
  /** Subclasses run it too. */
  isInherited?: boolean;
  /** Its runner is set to pass its file by. It gives a row only if results show that the file was run all the same. */
  isUncollected?: boolean;
  /** Its runner is set to look for other names. It gives a row only if it has a result all the same. */
  isMisnamed?: boolean;
  /** How many classes or modules run it, if it is inherited. */
  heirs?: number;
  /** Subclasses that inherit it and are switched off, of which a runner may say nothing. */
  skippedIn?: string[];
}

/** A test with what later stages need of its source, which reports do not keep. */
export interface DiscoveredTest {
  test: TestCase & { language: Language };
  facts: TestFacts;
  declared: Declared;
  container: Span;
  /** Its file is not one that the runner lists, but one that those import. */
  isImported: boolean;
}

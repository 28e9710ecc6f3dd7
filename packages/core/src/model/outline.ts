/** What is kept of a file of production code. It is plain data that depends on the file's path and bytes alone. */
import type { Import, Target } from '../syntax/expression.ts';
import type { Language } from './languages.ts';

/** `at` is an offset, which tells apart what shares a line. */
export interface Position {
  line: number;
  at: number;
}

/** The code that sets an application up, with no more than it takes to follow that. A member stands where its name does. */
export type Term = Position &
  (
    | { is: 'name'; name: string }
    | { is: 'text' | 'constant'; text: string }
    | { is: 'member'; object: Term; name: string }
    | { is: 'call'; callee: Term; args: Term[]; isNew?: true; typeArguments?: string }
    | { is: 'property'; name: string; value: Term }
    | { is: 'function'; index: number }
    | { is: 'binding'; targets: Target[]; value?: Term; declares?: true; type?: string }
    | { is: 'loop'; targets: Target[]; over: Term; body: Term[] }
    /** `any` runs its items, and is the first of them that is known. */
    | { is: 'list' | 'spread' | 'sum' | 'any' | 'return'; items: Term[] }
    /** A branch has its condition, as written. */
    | { is: 'block'; items: Term[]; onlyIf?: string }
  );

/** A decorator, an annotation or an attribute. */
export interface Marking extends Position {
  name: string;
  /** As written, on one line. */
  text: string;
  args: Term[];
  /** The whole of it, in a language where it is an expression. */
  value?: Term;
}

/** A function that is called, as far as its own file can tell. */
export interface Callee {
  name: string;
  /** The type, import or variable that it is called on. Empty if that is not known. */
  on?: string;
  at: number;
}

/** A condition or a call that is a guard, or that other files may show to be one. */
export interface Site extends Position {
  kind: 'condition' | 'call';
  text: string;
  /** The function around it. */
  within: string;
  /** It is a guard only if this is an access exception, a function that always refuses, or a function that checks. */
  needs?: Callee & { toBe: 'exception' | 'refusal' | 'check' };
  /** For a condition: the value on which it refuses. */
  refusesIf?: boolean;
  /** It only gives the answer no. Its caller does the refusing. */
  onlyAnswers?: true;
  /** Nothing waits for the call or reads its value, so it stops nobody unless its function throws at once. */
  isUnawaited?: true;
  /** The first function that is called behind it, where it stands in a branch. */
  before?: string;
}

export interface ParameterOutline extends Target, Partial<Position> {
  type?: string;
  value?: Term;
  markings?: Marking[];
}

export interface FunctionOutline extends Position {
  name: string;
  end: number;
  /** The type that declares it, or that it extends. */
  owner?: string;
  /** It is written inside another function or an expression. */
  isNested?: true;
  isConstructor?: true;
  isExtension?: true;
  isPublic?: true;
  parameters: ParameterOutline[][];
  markings?: Marking[];
  /** Only where it may set something up, or is short. */
  body?: Term[];
  setsUp?: true;
  /** It does nothing but look, and perhaps refuse. */
  onlyChecks?: true;
  alwaysRefuses?: true;
  mayThrow?: true;
  /** The simple name of the type that it gives. */
  returns?: string;
  callsNext?: true;
  isAsync?: true;
  /** It ends by returning yes, no or no error. */
  givesVerdict?: true;
  /** It gives a function of its own making. */
  returnsHandler?: true;
  /** Of its body, so that it is known again under another name. */
  digest: string;
}

export interface FieldOutline extends Position {
  name: string;
  type?: string;
  value?: Term;
}

export interface TypeOutline extends Position {
  name: string;
  end: number;
  isAbstract?: true;
  bases: (Position & { name: string })[];
  markings: Marking[];
  fields: FieldOutline[];
  /** Indexes into the file's functions. */
  methods: number[];
  /** Its name, bases or status code say that it is thrown to refuse. */
  isRefusal?: true;
  /** For what may run before a handler: the capitalised names in it, among them the annotations that it reads. */
  mentions?: string[];
}

export interface Outline {
  file: string;
  language: Language;
  namespace: string;
  imports: (Import & { local?: string; isStatic?: true })[];
  exports: { name: string; value?: Term; imported?: Import }[];
  /** What runs when the file is loaded. */
  statements: Term[];
  setsUp?: true;
  functions: FunctionOutline[];
  types: TypeOutline[];
  /** These three are in the order of the source. */
  sites: Site[];
  calls: Callee[];
  /** Where it refuses outright, with or without a condition. */
  refusals: number[];
  /** Conditions on the request's path. What `skips` lets those paths through, and the others guard only them. */
  pathTests: { at: number; paths: string[]; skips: boolean }[];
  /** The callbacks that sites may be `within`, beside its functions. */
  callbacks: string[];
  /** The constants that hold an access exception. */
  refusingConstants?: string[];
  /** Why guards may be missing. */
  problem?: { message: string; line?: number };
}

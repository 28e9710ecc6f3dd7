import type { Declaration, FileFacts, HelperFacts } from './facts.ts';
import type { Scope } from './scope.ts';
import type { Expression, Lambda, Span } from './syntax.ts';
import type { Table } from './tables.ts';

export interface Routine extends Pick<HelperFacts, 'name' | 'type' | 'isExtension'> {
  lambda: Lambda;
  scope: Scope;
}

export interface WrittenAnnotation extends Span {
  name: string;
  qualified?: string;
  args: Expression[];
}

export interface Candidate extends Span {
  fqcn: string;
  method: string;
  /** Where the method's name stands, or the call starts. */
  nameStart: number;
  container: Span;
  declaration: Declaration;
  body: Lambda;
  scope: Scope;
  /** Arguments of annotations and `each` tables: the values that the test is run with. */
  inputs: Expression[];
  /** The rows among them, where the source lists those. */
  table?: Table;
  /** The exceptions that its annotations expect. */
  expected: string[];
  /** How it is written, for editing its tags: its annotations, or the call that declares it. */
  annotations?: WrittenAnnotation[];
  call?: Expression;
}

/** One parsed file, as a front end hands it to check analysis and the built-in classifier. */
export interface SourceUnit extends Pick<
  FileFacts,
  'types' | 'imports' | 'globalImports' | 'wildcards' | 'exports' | 'runs' | 'problem'
> {
  candidates: Candidate[];
  /** Functions that other files can call. */
  routines: Routine[];
  /** Hooks, constructors and initialisers, where variables may be set up to capture arguments. */
  setUp: { body: Expression; scope: Scope }[];
  /** Its top-level statements, in a language that has them. */
  program?: Expression[];
  /** Member scopes of the file's classes, by simple name. */
  classes: Map<string, Scope>;
}

/** What a classifier that reads the syntax tree sees of a test. */
export interface Subject {
  file: string;
  candidate: Candidate;
  checkSpans: Span[];
  /** The same-file helpers that it calls. */
  helpers: Lambda[];
}

export function emptyUnit(): SourceUnit {
  return { candidates: [], routines: [], setUp: [], classes: new Map(), types: [], wildcards: [], exports: {} };
}

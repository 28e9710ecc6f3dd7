import type { Decorator, Expression, Lambda, Span } from '../syntax/expression.ts';
import type { Scope } from '../syntax/scope.ts';
import type { Table } from '../syntax/tables.ts';
import type { Declaration, FileFacts, HelperFacts } from './facts.ts';

/** A function that may hold checks. */
export interface HelperCode extends Pick<HelperFacts, 'name' | 'type' | 'isExtension'> {
  lambda: Lambda;
  scope: Scope;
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
  annotations?: Decorator[];
  call?: Expression;
}

/** The tests of one module, as check analysis and the built-in classifier get them. */
export interface TestUnit extends Pick<
  FileFacts,
  'types' | 'imports' | 'globalImports' | 'wildcards' | 'exports' | 'runs' | 'problem'
> {
  candidates: Candidate[];
  /** Functions that other files can call. */
  routines: HelperCode[];
  /** Where a test stands that the parser has not shown. */
  lostAt?: number;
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

export function emptyUnit(): TestUnit {
  return { candidates: [], routines: [], setUp: [], classes: new Map(), types: [], wildcards: [], exports: {} };
}

import type { CallFacts, FileFacts, MethodFacts } from './facts.ts';
import type { Scope } from './scope.ts';
import type { Expression, Lambda, Span } from './syntax.ts';

export interface Routine {
  name: string;
  /** The enclosing class; empty for a JS function. */
  owner: string;
  lambda: Lambda;
  scope: Scope;
}

export interface Candidate extends Span {
  fqcn: string;
  method: string;
  /** Where the method's name stands, or the call starts. */
  nameStart: number;
  container: Span;
  declaration: MethodFacts | CallFacts;
  body: Lambda;
  scope: Scope;
  /** Arguments of annotations and `each` tables: the values that the test is run with. */
  inputs: Expression[];
}

/** One parsed file, as a front end hands it to check analysis and the built-in classifier. */
export interface SourceUnit extends Pick<FileFacts, 'types' | 'wildcards' | 'exports' | 'runs' | 'problem'> {
  candidates: Candidate[];
  /** Functions that other files can call. */
  routines: Routine[];
  /** Hooks, constructors and initialisers, where variables may be set up to capture arguments. */
  setUp: { body: Expression; scope: Scope }[];
  /** Member scopes of the file's classes, by simple name. */
  classes: Map<string, Scope>;
}

export function emptyUnit(): SourceUnit {
  return { candidates: [], routines: [], setUp: [], classes: new Map(), types: [], wildcards: [], exports: {} };
}

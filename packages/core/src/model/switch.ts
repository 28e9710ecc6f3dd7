/** What makes a guard switchable. */
import type { Expression, Span } from '../syntax/expression.ts';
import type { Module } from '../syntax/module.ts';
import type { GuardKind, GuardSpot } from './survey.ts';

/** One guard, with its file. */
export interface SwitchRequest extends GuardSpot {
  kind: GuardKind;
  /** Its number in the journal. */
  number: number;
  source: string;
  /** The first match of a regular expression in the production code of its platform. */
  findAnywhere: (pattern: string) => RegExpExecArray | undefined;
  module: Module;
  /** The expressions that start where it does, outermost first. */
  nodes: Expression[];
}

/** Text to put around a span, or in its place. None holds a line end, so that stack traces keep their lines. */
export interface Wrapping extends Span {
  before: string;
  after: string;
  replaces?: true;
}

export interface Switcher {
  /** Undefined for a form that cannot be tried. */
  switchOf(request: SwitchRequest): Wrapping[] | undefined;
  /** Whether the switch undoes only a part of the refusal, as for a call whose value the code goes on with. */
  isPartial(request: SwitchRequest): boolean;
  /**
   * Present for a language that is compiled, and so built in a copy of the project. It gives the files that switched
   * code needs beside it, with their texts. `shipped` reads a file of ours.
   */
  companions?(file: string, module: Module, shipped: (path: string) => string): [file: string, text: string][];
}

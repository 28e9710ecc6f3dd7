import type { Diagnostic, Input } from '../model/atlas.ts';
import type { Span } from '../syntax/expression.ts';

/** A change to source text, as Stryker makes it. */
export interface SourceChange extends Span {
  kind: 'source';
  replacement: string;
}

/** A change to bytecode, as PIT makes it: a jump is taken always, never or the other way round, or a call is left out. */
export interface BytecodeChange {
  kind: 'always' | 'never' | 'negated' | 'call' | 'other';
  line: number;
  method: string;
  /** Of the instruction within its method. */
  index: number;
  /** The method whose call is left out. */
  callee?: string;
}

export interface Mutant {
  file: string;
  change: SourceChange | BytecodeChange;
  /** A timeout or a crash is `unknown`, as no test is known to have failed. */
  outcome: 'killed' | 'survived' | 'unknown';
  /** Tests by id; the empty text is one that could not be told. Absent if the report does not say. */
  reachedBy?: string[];
  killedBy: string[];
  /** All that reach it were run, and not only those up to the first failure. */
  isFull: boolean;
}

/** What mutation reports say of today's code. */
export interface Mutations {
  mutants: Mutant[];
  /** The tests that took part, also if they reached nothing. */
  tests: string[];
  diagnostics: Diagnostic[];
  inputs: Input[];
}

export const noMutations = (): Mutations => ({ mutants: [], tests: [], diagnostics: [], inputs: [] });

export function together(all: readonly Mutations[]): Mutations {
  return {
    mutants: all.flatMap(({ mutants }) => mutants),
    tests: all.flatMap(({ tests }) => tests),
    diagnostics: all.flatMap(({ diagnostics }) => diagnostics),
    inputs: all.flatMap(({ inputs }) => inputs),
  };
}

/** What calling a function declares. */
import type { Forwarding } from '../../../model/facts.ts';
import type { Expression, Import } from '../../../syntax/expression.ts';

export interface Runner {
  /** `namespace` is a whole test framework, imported under one name. */
  declares: 'test' | 'suite' | 'namespace';
  modifiers: string[];
  /** It is only named like a runner's function, so its arguments must look right too. */
  isGuess?: boolean;
  /** Set when only the exporting file can tell that this declares tests. */
  wrapper?: Import;
  tables?: Expression[];
  /** One of its branches expects the test to fail. */
  mayExpectFailure?: boolean;
  /** Set for a function that passes a title and a body on. */
  forwarding?: Forwarding;
  /** For a namespace of the project's own: the runners in it. */
  members?: ReadonlyMap<string, Runner>;
}

export const EXPECTS_FAILURE = /^(fail|fails|failing|expectFailure)$/;

/** Members that are called to get the function that declares: `test.each(table)(…)`. */
const FACTORY = /^(each|for|skipIf|runIf|todoIf|if|extend|prop|override|withContext)$/;

export function isFactory(runner: Runner): boolean {
  return FACTORY.test(runner.modifiers.at(-1) ?? '');
}

/** Of `holds ? it : it.skip`, only the modifiers that every branch has are certain. */
export function either(branches: (Runner | undefined)[]): Runner | undefined {
  const runners = branches.filter((runner) => runner !== undefined);
  const first = runners.find((runner) => !runner.wrapper) ?? runners[0];
  return (
    first && {
      ...first,
      mayExpectFailure: runners.some((each) => failureExpectedBy(each) !== undefined),
      modifiers: first.modifiers.filter((name) => runners.every((other) => other.modifiers.includes(name))),
    }
  );
}

export function failureExpectedBy({ modifiers, mayExpectFailure, forwarding }: Runner): Forwarding['expectsFailure'] {
  if (modifiers.some((name) => EXPECTS_FAILURE.test(name))) return 'always';
  return mayExpectFailure ? 'maybe' : forwarding?.expectsFailure;
}

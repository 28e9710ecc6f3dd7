import type { HelperCall, HelperFacts } from '../model/facts.ts';
import type { CheckRules } from '../model/library.ts';
import type { SourceUnit } from '../model/source-unit.ts';
import type { Link } from '../model/syntax.ts';
import type { LineIndex } from '../support/lines.ts';
import { type Analysis, CheckAnalyser } from './analyser.ts';
import { matcherFor } from './matcher.ts';

export interface LocalChecks {
  /** One for each of the unit's candidates. */
  tests: Analysis[];
  helpers: HelperFacts[];
}

/** `assertions` are names such as `checkDenied`, `Contract.*` or `*.mustEqual`. */
function assertionTest(assertions: readonly string[]): (links: readonly Link[]) => boolean {
  if (assertions.length === 0) return () => false;
  const alternatives = assertions.map((name) =>
    name
      .replace(/\(\)$/, '')
      .replace(/[^\w*]/g, '\\$&')
      .replaceAll('*', '[^.]*'),
  );
  const pattern = new RegExp(`(?:^|\\.)(?:${alternatives.join('|')})$`);
  return (links) =>
    links.some(
      ({ call }, index) =>
        call &&
        pattern.test(
          links
            .slice(0, index + 1)
            .map(({ name }) => name)
            .join('.'),
        ),
    );
}

/** The checks that one file shows by itself. */
export function findLocalChecks(
  file: { rules: CheckRules; text: string; lines: LineIndex; unit: SourceUnit },
  assertions: readonly string[],
): LocalChecks {
  const { rules, text, lines, unit } = file;
  const analyser = new CheckAnalyser({
    rules,
    unit,
    lines,
    match: matcherFor(rules, text),
    isAssertion: assertionTest(assertions),
  });
  const tests = unit.candidates.map(({ body, scope }) => analyser.analyse(body, scope));
  const helpers = unit.routines.map(({ lambda, scope, ...routine }): HelperFacts => {
    const { checks, calls } = analyser.analyse(lambda, scope, routine.name);
    return {
      ...routine,
      hasOutcome: checks.some(({ kind }) => kind === 'outcome'),
      hasInteraction: checks.some(({ kind }) => kind === 'interaction'),
      calls: distinctCalls(calls),
    };
  });
  return { tests, helpers };
}

function distinctCalls(calls: HelperCall[]): HelperCall[] {
  return [...new Map(calls.map((call) => [`${call.owner ?? '.'} ${call.name}`, call])).values()];
}

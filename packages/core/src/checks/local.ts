import type { CheckFacts, HelperCall, HelperFacts } from '../model/facts.ts';
import type { CheckRules } from '../model/library.ts';
import type { TestUnit } from '../model/test-unit.ts';
import { groupBy, memoize, once, unique } from '../support/collections.ts';
import type { LineIndex } from '../support/lines.ts';
import { dottedNameTest, nameTest } from '../support/patterns.ts';
import { lastPart, shorten } from '../support/text.ts';
import type { Expression, Link } from '../syntax/expression.ts';
import type { Scope } from '../syntax/scope.ts';
import { CheckAnalyser } from './analyser.ts';
import type { Analysis } from './analysis.ts';
import { Given } from './given.ts';
import { matcherFor } from './matcher.ts';
import type { PinningContext } from './pinning.ts';
import { digestsOf } from './rows.ts';
import { judge, judgeTest } from './worth.ts';

const LONGEST_EXPECTATION = 300;

export interface LocalChecks {
  /** One for each of the unit's candidates. */
  tests: (CheckFacts & Pick<Analysis, 'spans' | 'helpers' | 'rows'> & { mockFacts?: string[] })[];
  helpers: HelperFacts[];
}

/** Functions of the user's own, by names in which `*` stands for any letters. */
export interface OwnNames {
  assertions?: string[];
  decisiveCalls?: string[];
}

function assertionTest(assertions: readonly string[]): (links: readonly Link[]) => boolean {
  if (assertions.length === 0) return () => false;
  const isNamed = dottedNameTest(assertions);
  const pathTo = (links: readonly Link[], index: number): string =>
    links
      .slice(0, index + 1)
      .map(({ name }) => name)
      .join('.');
  return (links) => links.some(({ call }, index) => call && isNamed(pathTo(links, index)));
}

const answerTest = memoize(({ libraries }: CheckRules) => nameTest(libraries.flatMap(({ answers = [] }) => answers)));

/** The checks that one file shows by itself. */
export function findLocalChecks(
  { rules, text, lines, unit }: { rules: CheckRules; text: string; lines: LineIndex; unit: TestUnit },
  { assertions = [], decisiveCalls = [] }: OwnNames,
): LocalChecks {
  const match = matcherFor(rules, text);
  const givesAnswer = answerTest(rules);
  const analyser = new CheckAnalyser({
    rules,
    unit,
    text,
    lines,
    match,
    givesAnswer,
    isAssertion: assertionTest(assertions),
  });
  const isDecisive = nameTest(decisiveCalls.map((name) => lastPart(name.replace(/\(\)$/, ''))));
  const laysDown = rules.libraries.flatMap(({ expectsBy = [] }) => expectsBy);
  // A test is set up by the hooks of the scopes around it, not by those of other suites.
  const setUpIn = once(() => groupBy(unit.setUp, ({ scope }) => scope));
  const givenIn = memoize((scope: Scope): Given => {
    const code =
      setUpIn()
        .get(scope)
        ?.map(({ body }) => body) ?? [];
    return new Given(laysDown, scope.parent && givenIn(scope.parent)).read(code, scope, []);
  });
  const contextOf = ({ spans, helpers }: Analysis, code: Expression[], scope: Scope, title = ''): PinningContext => {
    const given = once(() => new Given(laysDown, givenIn(scope)).read([...code, ...helpers], scope, spans));
    return { given, match, isDecisive, title };
  };

  const tests = unit.candidates.map(({ body, scope, inputs, method, table }) => {
    const analysis = analyser.analyse(body, scope);
    const { calls, spans, helpers } = analysis;
    const rows =
      table && (table.rows.length > 0 || table.cases === 0)
        ? [...digestsOf(table.rows, scope), ...(analysis.rows ?? [])]
        : analysis.rows;
    const context = contextOf(analysis, [body, ...inputs], scope, method.split(' > ').at(-1));
    const { checks, mockFacts } = judgeTest(analysis.probes, context, rules.callWords);
    return { checks, mockFacts, calls, spans, helpers, rows };
  });
  const helpers = unit.routines.map(({ lambda, scope, ...routine }): HelperFacts => {
    const analysis = analyser.analyse(lambda, scope, routine.name);
    const context = contextOf(analysis, [lambda], scope);
    const checks = analysis.probes.map((probe) => judge(probe, context, rules.callWords).check);
    const expects = shorten(unique(checks.flatMap((check) => check.expects ?? [])).join(', '), LONGEST_EXPECTATION);
    return {
      ...routine,
      shows: unique(checks.flatMap((check) => check.shows ?? [])),
      expects: expects || undefined,
      calls: distinctCalls(analysis.calls),
    };
  });
  return { tests, helpers };
}

function distinctCalls(calls: HelperCall[]): HelperCall[] {
  return [...new Map(calls.map((call) => [`${call.owner ?? '.'} ${call.name}`, call])).values()];
}

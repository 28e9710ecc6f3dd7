import type { CallFacts, Title } from '../../../model/facts.ts';
import type { TestUnit } from '../../../model/test-unit.ts';
import { unique } from '../../../support/collections.ts';
import {
  type Call,
  chainOf,
  childrenOf,
  type Expression,
  group,
  type Group,
  type Lambda,
} from '../../../syntax/expression.ts';
import { enterLambda, lookUp, openScope, type Scope, type Variable } from '../../../syntax/scope.ts';
import { collectionOf, crossed, type Table, tableIn } from '../../../syntax/tables.ts';
import type { SourceFile } from '../../language.ts';
import { dottedName } from '../paths.ts';
import { annotationsIn } from './annotations.ts';
import { importOf, type RunnerRecogniser } from './runner-calls.ts';
import { EXPECTS_FAILURE, failureExpectedBy, isFactory, type Runner } from './runner.ts';
import {
  isText,
  type Scenario,
  scenarioArgument,
  scenariosIn,
  titleArgument,
  titlesIn,
  unreadScenarios,
} from './scenarios.ts';
import { tagsInDocblock, tagsInTitle, titleOf } from './titles.ts';

/** What a declaration inherits from the suites around it. */
interface Surroundings extends Pick<
  CallFacts,
  'titles' | 'tags' | 'skip' | 'detached' | 'isIrregular' | 'expectsFailure'
> {
  scope: Scope;
  tables: Expression[];
  /** What the loops around it go through. */
  loops: Table[];
  /** The `t` of the enclosing `node:test` test, whose `t.test(…)` declares a subtest. */
  testContext?: Variable;
  insideTest?: boolean;
}

const STEP_OR_SUITE = /^(?:Given|When|Then|And|But|defineStep|step)$|suite|describe|context|group|feature/i;
const HOOK = /^(before|after)(Each|All)?$/;

/** Tells `it('title', body)` from `test.skip(condition, 'reason')` and from look-alikes. */
function declaresSomething(runner: Runner, { args }: Call): boolean {
  const [title] = args;
  if (!title || runner.declares === 'namespace' || isFactory(runner)) return false;
  if (runner.forwarding && args.length === 1 && !isText(title)) return title.kind !== 'lambda';
  const hasFunction = args.slice(1).some((argument) => argument.kind === 'lambda');
  if (title.kind === 'lambda') return !runner.isGuess && runner.modifiers.length === 0 && args.length === 1;
  if (runner.isGuess)
    return (
      hasFunction ||
      (isText(title) &&
        !runner.wrapper &&
        (args.length > 1 ? args[1]?.kind !== 'literal' : runner.modifiers.includes('todo')))
    );
  if (hasFunction || isText(title)) return true;
  const isAnnotation = runner.modifiers.length === 1 && /^(skip|fixme|fail)$/.test(runner.modifiers[0] ?? '');
  return runner.modifiers.includes('todo') || (args.length > 1 && !isAnnotation);
}

/** Reads `{ tags, skip, todo }`, which stands before or after the body. */
function optionsOf({ args }: Call, scope: Scope): { tags: string[]; flags: string[] } {
  const options = { tags: [] as string[], flags: [] as string[] };
  // They may be kept in a variable, or spread from one.
  const propertiesOf = (written: Expression, depth: number): Expression[] => {
    const value = written.kind === 'name' ? lookUp(scope, written.name)?.value : written;
    return value?.kind === 'group' && depth < 5
      ? value.items.flatMap((item) => (item.kind === 'property' ? item : propertiesOf(item, depth + 1)))
      : [];
  };
  for (const option of args.slice(1).flatMap((argument) => propertiesOf(argument, 0))) {
    if (option.kind !== 'property') continue;
    const { name, value } = option;
    if (name === 'tag' || name === 'tags') {
      for (const tag of [value, ...childrenOf(value)])
        if (tag.kind === 'literal') options.tags.push(tag.text.replace(/^@/, ''));
    } else if (value.kind === 'literal' && !['false', 'null', '0', ''].includes(value.text)) options.flags.push(name);
  }
  return options;
}

export function collectDeclarations(
  { file, text }: SourceFile,
  program: { body: Expression[]; scope: Scope; docblocks: Map<number, string>; header: string },
  recogniser: RunnerRecogniser,
  unit: TestUnit,
): void {
  const fqcn = dottedName(file);
  const container = { start: 0, end: text.length };

  const runnerOf = ({ callee }: Call, { scope, testContext }: Surroundings): Runner | undefined => {
    const isSubtest =
      testContext &&
      callee.kind === 'member' &&
      callee.name === 'test' &&
      callee.object.kind === 'name' &&
      lookUp(scope, callee.object.name) === testContext;
    return isSubtest ? { declares: 'test', modifiers: [], isGuess: true } : recogniser.resolve(callee, scope);
  };

  /** Each is declared as if it were passed alone, with its title and one body. */
  const declareScenarios = (callee: Expression, scenarios: Scenario[], runner: Runner, outer: Surroundings): void => {
    for (const scenario of scenarios) {
      const { start, end, title, steps } = scenario;
      const [only] = steps;
      const body: Lambda =
        only && steps.length === 1
          ? only
          : { kind: 'lambda', start, end, parameters: [], body: steps.map((step) => group('block', step, step.body)) };
      declare({ kind: 'call', start, end, callee, args: [title, body] }, runner, outer, scenario);
    }
  };

  /** A loop, or `each`, over scenarios that are written out. */
  const declaresForEach = (expression: Expression, outer: Surroundings): boolean => {
    const tables =
      expression.kind === 'call' && expression.callee.kind === 'call' ? runnerOf(expression, outer)?.tables : undefined;
    const collection = collectionOf(expression) ?? tables?.[0];
    const scenarios = collection && scenariosIn(collection, outer.scope);
    if (!collection || !scenarios) return false;
    const runner = recogniser.loopedBy(expression, collection, outer.scope);
    if (runner) declareScenarios(group('other', expression, []), scenarios, runner, outer);
    return !!runner;
  };

  const declare = (call: Call, runner: Runner, outer: Surroundings, scenario?: Scenario): void => {
    const [first, ...rest] = call.args;
    if (!first) return;
    const listed = titlesIn(first, text)?.map((each) => each.text);
    const title: Title =
      first.kind === 'lambda'
        ? { text: '<anonymous>', pieces: ['', ''] }
        : listed
          ? { text: listed.join(', '), pieces: ['', ''] }
          : titleOf(first, text, !!runner.tables);
    const options = optionsOf(call, outer.scope);
    const flags = [...runner.modifiers, ...options.flags];
    const lambda = call.args.findLast((argument) => argument.kind === 'lambda');
    const isPending =
      runner.declares === 'test' && !lambda && rest.length === 0 && (!runner.forwarding || isText(first));
    const skip =
      flags.includes('skip') || flags.includes('fixme')
        ? 'skipped'
        : flags.includes('todo') || isPending
          ? 'todo'
          : undefined;
    const scope = lambda && enterLambda(outer.scope, lambda);
    const said = lambda && scope ? annotationsIn(lambda.body, scope, recogniser, lambda) : {};
    const inner: Surroundings = {
      ...outer,
      titles: [...outer.titles, title],
      tags: unique([
        ...options.tags,
        ...tagsInTitle(title),
        ...tagsInDocblock(program.docblocks.get(call.start) ?? ''),
        ...outer.tags,
      ]),
      skip: skip ?? said.skip ?? outer.skip,
      expectsFailure: flags.some((flag) => EXPECTS_FAILURE.test(flag))
        ? 'always'
        : (said.expectsFailure ?? failureExpectedBy(runner) ?? outer.expectsFailure),
      tables: [...outer.tables, ...(runner.tables ?? [])],
    };

    if (runner.declares === 'test') {
      const { titles, tags, detached, isIrregular } = inner;
      // A body passed by name is analysed as a call of it.
      const written: Lambda = lambda ?? {
        kind: 'lambda',
        start: first.end,
        end: call.end,
        parameters: [],
        body: [group('statement', call, rest.map(asCall))],
      };
      const isWrapped = runner.forwarding !== undefined || runner.wrapper !== undefined;
      // A wrapper may have checks of its own around the body.
      const wrapping =
        isWrapped && call.callee.kind === 'name' ? [group('statement', call.callee, [asCall(call.callee)])] : [];
      const body = wrapping.length > 0 ? { ...written, body: [...wrapping, ...written.body] } : written;
      const wrapperArguments = !isWrapped
        ? undefined
        : scenario
          ? [scenarioArgument(scenario, text)]
          : call.args.map((each) => titleArgument(each, text));
      // node:test names a test for its function.
      const functionName =
        first.kind === 'lambda'
          ? /^(?:async )?function (\w+)/.exec(text.slice(first.start, first.start + 200))?.[1]
          : undefined;
      const forwarding = functionName ? { suites: [], args: [[functionName]] } : runner.forwarding;
      unit.candidates.push({
        start: call.start,
        end: call.end,
        nameStart: call.start,
        fqcn,
        method: titles.map((each) => each.text).join(' > '),
        container,
        declaration: {
          kind: 'call',
          titles,
          tags,
          skip: inner.skip,
          expectsFailure: inner.expectsFailure,
          detached,
          isIrregular,
          hasTable: inner.tables.length > 0 || undefined,
          wrapper: runner.wrapper,
          wrapperMember: runner.wrapper && runner.modifiers[0],
          forwarding,
          wrapperArguments,
          isScenario: scenario && true,
        },
        // A test that is expected to fail passes while the control is broken.
        body: inner.expectsFailure === 'always' ? { ...body, body: [group('unheeded', body, body.body)] } : body,
        scope: outer.scope,
        inputs: inner.tables,
        table: crossed([...inner.tables.map((each) => eachTable(each, outer.scope, text)), ...inner.loops]),
        expected: [],
        call,
      });
    }
    // It may prove to be any object with a function, and is walked as that.
    if (scenario && runner.wrapper) return;
    if (!lambda || !scope) {
      walkAll(rest, inner);
      return;
    }
    const testContext =
      runner.declares === 'test' ? scope.variables.get(lambda.parameters[0]?.[0]?.name ?? '') : undefined;
    // An unconfirmed wrapper may prove to be a suite, or neither.
    const around = runner.wrapper
      ? { ...outer, detached: true as const }
      : { ...inner, testContext, insideTest: runner.declares === 'test' };
    const declared = unit.candidates.length;
    const hooks = unit.setUp.length;
    walkAll(lambda.body, { ...around, scope });
    const own = runner.wrapper && unit.candidates[declared - 1]?.declaration;
    const holdsOthers = unit.candidates
      .slice(declared)
      .some(({ declaration }) => declaration.kind === 'call' && !declaration.wrapper);
    const hasHooks = unit.setUp.slice(hooks).some(({ body }) => body.kind === 'call');
    if (
      own?.kind === 'call' &&
      runner.declares === 'test' &&
      (holdsOthers || hasHooks || STEP_OR_SUITE.test(runner.wrapper?.name ?? ''))
    )
      own.isNoTest = true;
  };

  const walkAll = (items: readonly Expression[], around: Surroundings): void => {
    for (const item of items) walk(item, around);
  };

  const walk = (expression: Expression, outer: Surroundings): void => {
    const isIrregular =
      expression.kind === 'conditional' ||
      expression.kind === 'lambda' ||
      (expression.kind === 'group' && expression.isIrregular);
    let around: Surroundings = isIrregular && !outer.isIrregular ? { ...outer, isIrregular } : outer;
    const looped = outer.insideTest ? undefined : tableIn(collectionOf(expression), outer.scope, text);
    // A loop may declare a test for only some of its rows.
    if (looped) around = { ...around, loops: [...around.loops, { ...looped, cases: 1 }] };
    const { scope } = around;
    if (!outer.insideTest && declaresForEach(expression, outer)) return;
    if (expression.kind === 'call') {
      const runner = runnerOf(expression, around);
      const isPlausible = runner && !(around.insideTest && runner.wrapper);
      const [first] = expression.args;
      const scenarios =
        isPlausible && (runner.forwarding ?? runner.wrapper) && first
          ? (scenariosIn(first, scope) ??
            (runner.wrapper && !around.isIrregular ? unreadScenarios(expression, scope) : undefined))
          : undefined;
      if (runner && scenarios) {
        declareScenarios(expression.callee, scenarios, runner, around);
        if (!runner.wrapper) return;
      } else if (isPlausible && declaresSomething(runner, expression)) {
        // Fixtures come with the `test` that another file exports.
        const from = runner.isGuess && !runner.wrapper ? moduleOf(expression, scope) : undefined;
        if (from) (unit.runs ??= []).push(from);
        declare(expression, runner, around);
        return;
      }
      const { callee } = expression;
      if (!around.insideTest && 'name' in callee && HOOK.test(callee.name))
        unit.setUp.push({ body: expression, scope });
      const module = around.insideTest ? undefined : moduleOf(expression, scope);
      if (module) (unit.runs ??= []).push(module);
    } else if (
      expression.kind === 'group' &&
      expression.role === 'return' &&
      !around.insideTest &&
      expression.items.some((item) => item.kind === 'lambda' && recogniser.forwardedTo(item, scope))
    ) {
      // A factory of wrappers.
      return;
    } else if (expression.kind === 'lambda') {
      walkAll(expression.body, { ...around, scope: enterLambda(scope, expression) });
      return;
    } else if (expression.kind === 'group' && expression.role === 'block') {
      walkAll(expression.items, { ...around, scope: openScope(scope, expression.items) });
      return;
    } else if (
      (expression.kind === 'binding' || expression.kind === 'property') &&
      expression.value?.kind === 'lambda'
    ) {
      const name = expression.kind === 'binding' ? (expression.targets[0]?.name ?? '') : '';
      // Inside a test there are many small functions, and a subtest takes a title and a body.
      const mayWrap = !around.insideTest || (name !== '' && expression.value.parameters.length > 1);
      if (mayWrap && recogniser.standsIn(name, expression.value, scope)) return;
      // A named function runs in whichever suite calls it.
      walk(expression.value, { ...around, detached: true });
      return;
    } else if (expression.kind === 'binding' && expression.declares) {
      for (const { name } of expression.targets) {
        const variable = scope.variables.get(name);
        if (variable) variable.imported = importOf(variable);
      }
      if (!around.insideTest && !around.detached) unit.setUp.push({ body: expression, scope });
    }
    walkAll(childrenOf(expression), around);
  };

  walkAll(program.body, {
    ...annotationsIn(program.body, program.scope, recogniser),
    scope: program.scope,
    titles: [],
    tags: tagsInDocblock(program.header),
    tables: [],
    loops: [],
  });
}

/** The module that a call loads, or that its function comes from. */
function moduleOf(call: Call, scope: Scope): string | undefined {
  const [root] = chainOf(call).links;
  const [loaded] = root?.call?.args ?? [];
  if (root?.name === 'require' || root?.name === 'import') return loaded?.kind === 'literal' ? loaded.text : undefined;
  const variable = root && lookUp(scope, root.name);
  return variable && importOf(variable)?.from;
}

function asCall(value: Expression): Expression {
  const isNamed = value.kind === 'name' || value.kind === 'member';
  return isNamed
    ? { kind: 'call', start: value.start, end: value.end, callee: value, args: [], form: 'reference' }
    : value;
}

/** An array, or a template with a head and a line for each row. */
function eachTable(written: Expression, scope: Scope, text: string): Table | undefined {
  if (written.kind !== 'group' || written.role !== 'text') return tableIn(written, scope, text);
  const rows: Group[] = [];
  for (const item of written.items) {
    const isBetween = item.kind === 'literal' && /[|\n]/.test(text.slice(item.start, item.end));
    if (!isBetween) rows.at(-1)?.items.push(item);
    else if (item.text.includes('\n')) rows.push(group('list', item, []));
  }
  const filled = rows.filter(({ items }) => items.length > 0);
  return { rows: filled, cases: filled.length };
}

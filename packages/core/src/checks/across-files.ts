import type { FileFacts, FindHelpers, Helper, HelperCall, HelperFacts, TestFacts } from '../model/facts.ts';
import type { TestCase } from '../model/test-case.ts';
import { unique } from '../support/collections.ts';
import { isTestCode } from '../support/test-code.ts';
import { lastPart } from '../support/text.ts';
import { CHECKING_CLASS, EVIDENTLY_CHECKS, MAY_CHECK, NAMES_INTERACTION } from '../vocabulary/helpers.ts';

/** What calling something amounts to, as bits. Unknown means that it may hold checks. */
type Effect = number;
const OUTCOME = 1;
const REAL = 2;
const INTERACTION = 4;
const PINNED = 8;
const UNKNOWN = 16;
const EFFECTS = { outcome: OUTCOME | REAL, trivial: OUTCOME, pinned: INTERACTION | PINNED, hollow: INTERACTION };

/** A call's readings, or its effect if it leaves the scan. */
type Target = Node[][] | Effect;

interface Node {
  helper: Helper;
  effect: Effect;
  targets: Target[];
  callers: Node[];
}

const INHERITED_CHECK = /^(?:assert|verify|check|expect|ensure|validate|should|must)(?![a-z])/i;

/** What a call comes to, and what its only helper expects if it says. */
export type Called = Effect | [Effect, string];

/** Follows each of a test's calls into other files. */
export function callLinker(findHelpers: FindHelpers): (file: FileFacts, test: TestFacts) => Called[] {
  const nodes = new Map<HelperFacts, Node>();
  const fresh: Node[] = [];

  const nodeOf = (helper: Helper): Node => {
    const { facts } = helper;
    let node = nodes.get(facts);
    if (!node) {
      const effect = facts.shows.reduce((all, shows) => all | EFFECTS[shows], 0);
      nodes.set(facts, (node = { helper, effect, targets: [], callers: [] }));
      fresh.push(node);
    }
    return node;
  };

  const targetOf = (call: HelperCall, file: FileFacts, type: number | undefined): Target => {
    if (call.isOpaque) return UNKNOWN;
    const readings = findHelpers(call, file, type);
    return readings === 'outside' ? presumed(call) : readings.map((helpers) => helpers.map(nodeOf));
  };

  /** Effects spread from callee to caller until none grows. No recursion, as chains can be long or circular. */
  const settle = (): void => {
    for (const node of fresh) {
      const { facts, file } = node.helper;
      node.targets = facts.calls.map((call) => targetOf(call, file, facts.type));
      for (const target of node.targets)
        for (const callee of typeof target === 'number' ? [] : target.flat()) callee.callers.push(node);
    }
    for (let node = fresh.pop(); node; node = fresh.pop()) {
      const effect = node.targets.reduce<Effect>((all, target) => all | effectOf(target), node.effect);
      if (effect !== node.effect) for (const caller of node.callers) fresh.push(caller);
      node.effect = effect;
    }
  };

  return (file, test) =>
    test.calls.map((call) => {
      const target = targetOf(call, file, test.declaration.type);
      settle();
      const [only] = typeof target === 'number' || target.length > 1 ? [] : (target[0] ?? []);
      const expects = only?.helper.facts.expects;
      return expects ? [effectOf(target), expects] : effectOf(target);
    });
}

/** Completes a test's checks with those of helpers in other files. Such a helper counts once. */
export function withHelperChecks(
  test: TestFacts,
  called: readonly Called[],
): Pick<TestCase, 'checks' | 'unresolvedHelpers'> {
  const checks = [...test.checks];
  const unresolved: string[] = [];
  test.calls.forEach((call, at) => {
    const linked = called[at] ?? UNKNOWN;
    if (linked === 0) return;
    const [effect, ofHelper] = typeof linked === 'number' ? [linked] : linked;
    const expects = [call.expects, ofHelper].filter(Boolean).join(': ') || undefined;
    const common = { library: 'helper', line: call.line, via: call.name, expects };
    if (effect & OUTCOME && !call.recorded)
      checks.push({ kind: 'outcome', ...common, shows: effect & REAL ? 'outcome' : 'trivial' });
    if (effect & INTERACTION || (effect & OUTCOME && call.recorded)) {
      // What a helper verifies may be what it is told to expect.
      const isPinned = effect & PINNED || call.recorded === true || call.expects;
      const why = `\`${call.name}\` ${isPinned ? 'fixes what the code decided' : 'only shows that a mock was called'}`;
      checks.push({ kind: 'interaction', ...common, shows: isPinned ? 'pinned' : 'hollow', why });
    }
    if (effect & UNKNOWN) unresolved.push(call.name);
  });
  return { checks, unresolvedHelpers: unresolved.length > 0 ? unique(unresolved) : undefined };
}

/** Of an ambiguous call, only what all its readings do is known. */
function effectOf(target: Target): Effect {
  if (typeof target === 'number') return target;
  const effects = target.map((overloads) => overloads.reduce((all, { effect }) => all | effect, 0));
  const some = effects.reduce((all, effect) => all | effect, 0);
  const every = effects.reduce((all, effect) => all & effect, some);
  return every === some ? some : every | UNKNOWN;
}

/** Judges by its name a helper that cannot be read. */
function presumed({ name, owner }: HelperCall): Effect {
  const checks =
    EVIDENTLY_CHECKS.test(name) ||
    (owner === undefined ? INHERITED_CHECK.test(name) : CHECKING_CLASS.test(lastPart(owner)));
  if (checks) return NAMES_INTERACTION.test(name) ? EFFECTS.hollow : EFFECTS.outcome;
  return owner === undefined || isTestCode(owner) || (MAY_CHECK.test(name) && owner !== '') ? UNKNOWN : 0;
}

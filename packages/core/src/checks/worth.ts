/** Completes the checks of a function with what each is worth, once all of it has been walked. */
import type { CallWords } from '../model/library.ts';
import type { Check } from '../model/test-case.ts';
import { expectationOf } from './expectation.ts';
import { isLikelyHollow } from './hollowness.ts';
import { type MockCheck, mockFactsOf } from './mock-facts.ts';
import { type PinningContext, pinningOf, shown } from './pinning.ts';
import type { Probe } from './probe.ts';
import { asksOnlyForFunction, showsOnlyExistence } from './vacuous.ts';
import { type VerifiedCall, verifiedCall } from './verified-call.ts';

interface Worth {
  probe: Probe;
  check: Check;
  /** Only a check on a mock has one. */
  call?: VerifiedCall;
}

/** The test as a whole is judged only where it has nothing better than checks on mocks. */
export function judgeTest(
  probes: readonly Probe[],
  context: PinningContext,
  words: CallWords,
): { checks: Check[]; mockFacts?: string[] } {
  const worths = probes.map((probe) => judge(probe, context, words));
  const checks = worths.map(({ check }) => check);
  const ofMocks = worths.flatMap(({ probe, call, check }): MockCheck | [] =>
    call ? { probe, call, shows: check.shows } : [],
  );
  if (ofMocks.length === 0 || checks.some(({ shows }) => shows === 'outcome')) return { checks };
  // What the user has named as the decision is one.
  if (ofMocks.some(({ call }) => context.isDecisive(call.callee))) return { checks };
  const mockFacts = mockFactsOf(ofMocks, context);
  const isHollow = isLikelyHollow(mockFacts);
  const judged = worths.map(({ check, call }): Check => {
    if (!isHollow) return check.shows === 'hollow' ? { ...check, isUncertain: true } : check;
    return call && check.shows === 'pinned'
      ? {
          ...check,
          shows: 'hollow',
          isDemoted: true,
          why: `the check on ${shown(call.callee)} shows little more than that it was called`,
        }
      : check;
  });
  return { checks: judged, mockFacts };
}

export function judge(probe: Probe, context: PinningContext, words: CallWords): Worth {
  const { check, chain, at } = probe;
  if (check.kind === 'vacuous') return { probe, check };
  if (check.kind === 'outcome') {
    const isTrivial =
      showsOnlyExistence(chain.links, at) || asksOnlyForFunction(probe) || context.match(chain).isTrivial;
    const expects = expectationOf(probe, undefined) || undefined;
    return { probe, check: { ...check, shows: isTrivial ? 'trivial' : 'outcome', expects } };
  }
  const call = verifiedCall(probe, words);
  const { isPinned, why } = pinningOf(probe, call, context);
  const expects = expectationOf(probe, call.link) || undefined;
  return { probe, call, check: { ...check, shows: isPinned ? 'pinned' : 'hollow', why, expects } };
}

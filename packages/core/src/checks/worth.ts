/** Completes the checks of a function with what each is worth, once all of it has been walked. */
import type { CallWords } from '../model/library.ts';
import type { Check } from '../model/test-case.ts';
import { expectationOf } from './expectation.ts';
import { isLikelyHollow } from './hollowness.ts';
import { type MockCheck, mockFactsOf } from './mock-facts.ts';
import { type PinningContext, pinningOf, shown } from './pinning.ts';
import type { Probe } from './probe.ts';
import { asksOnlyForFunction, showsOnlyExistence } from './vacuous.ts';
import { verifiedCall } from './verified-call.ts';

/** The test as a whole is judged only where it has nothing better than checks on mocks. */
export function judgeTest(
  probes: readonly Probe[],
  context: PinningContext,
  words: CallWords,
): { checks: Check[]; mockFacts?: string[] } {
  const checks = probes.map((probe) => judge(probe, context, words));
  const isOfMock = ({ kind }: Check): boolean => kind === 'interaction';
  if (checks.some(({ shows }) => shows === 'outcome') || !checks.some(isOfMock)) return { checks };
  const ofMocks = probes.flatMap((probe, at): MockCheck[] =>
    isOfMock(probe.check) ? [{ probe, call: verifiedCall(probe, words), shows: checks[at]?.shows }] : [],
  );
  // What the user has named as the decision is one.
  if (ofMocks.some(({ call }) => context.isDecisive(call.callee))) return { checks };
  const mockFacts = mockFactsOf(ofMocks, context);
  const isHollow = isLikelyHollow(mockFacts);
  const judged = checks.map((check, at): Check => {
    if (!isHollow) return check.shows === 'hollow' ? { ...check, isUncertain: true } : check;
    const call = ofMocks.find(({ probe }) => probe === probes[at])?.call;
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

export function judge(probe: Probe, context: PinningContext, words: CallWords): Check {
  const { check, chain, at } = probe;
  if (check.kind === 'vacuous') return check;
  if (check.kind === 'outcome')
    return {
      ...check,
      shows:
        showsOnlyExistence(chain.links, at) || asksOnlyForFunction(probe) || context.match(chain).isTrivial
          ? 'trivial'
          : 'outcome',
      expects: expectationOf(probe, undefined) || undefined,
    };
  const call = verifiedCall(probe, words);
  const { isPinned, why } = pinningOf(probe, call, context);
  return {
    ...check,
    shows: isPinned ? 'pinned' : 'hollow',
    why,
    expects: expectationOf(probe, call.link) || undefined,
  };
}

/** Completes the checks of a function with what each is worth, once all of it has been walked. */
import type { CallWords } from '../model/library.ts';
import type { Check } from '../model/test-case.ts';
import { expectationOf } from './expectation.ts';
import { type PinningContext, pinningOf } from './pinning.ts';
import type { Probe } from './probe.ts';
import { asksOnlyForFunction, showsOnlyExistence } from './vacuous.ts';
import { verifiedCall } from './verified-call.ts';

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

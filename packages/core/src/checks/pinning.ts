/** Whether a check on a mock fixes what the code decided, or shows only that the mock was consulted. */
import { shorten } from '../support/text.ts';
import { partOf, promisesOnlyCall } from '../vocabulary/calls.ts';
import { type Origin, type OriginContext, originsOf } from './origins.ts';
import type { Probe } from './probe.ts';
import type { VerifiedCall } from './verified-call.ts';

export interface PinningContext extends OriginContext {
  /** Callees that the user named as granting or denying. */
  isDecisive: (name: string) => boolean;
  /** The test's own name. Empty for a helper. */
  title: string;
}

interface Pinning {
  isPinned: boolean;
  /** A clause about the check. */
  why: string;
}

const SEVERAL = 3;
const CAPTURED = 'it asserts on a value that the code handed over';
const pinned = (why: string): Pinning => ({ isPinned: true, why });
const hollow = (why: string): Pinning => ({ isPinned: false, why });
export const shown = (callee: string): string =>
  callee && !/^verify(?:All)?$/i.test(callee) ? `\`${callee}\`` : 'a mock';

export function saysNoCall({ check, chain, isVerification }: Probe, { isCount, values }: VerifiedCall): boolean {
  if (check.never) return true;
  if (isCount && values.some((value) => value.kind === 'literal' && /^(?:0|false)$/.test(value.text))) return true;
  const isNothing = (name: string): boolean =>
    /False|Falsy|^false$|Empty|^empty$|Null|Undefined|Zero/.test(name) && !name.includes('Not');
  return !isVerification && chain.links.some(({ name }) => isNothing(name));
}

export function pinningOf(probe: Probe, call: VerifiedCall, context: PinningContext): Pinning {
  const { callee, isOfMock } = call;
  const name = shown(callee);
  if (saysNoCall(probe, call))
    return pinned(
      call.isCaptured && !call.isCount && !probe.check.never ? CAPTURED : `it shows that ${name} is never called`,
    );
  if (/NoMore|NoOther|^confirmVerified$/.test(probe.chain.links.at(-1)?.name ?? ''))
    return pinned('it shows that no other call is made');

  const part = isOfMock ? undefined : partOf(callee);
  const isHandedOn = (): boolean =>
    promisesOnlyCall(context.title) || (/^(?:delete|remove|clear)/i.test(callee) && context.given().runs(callee));
  if (context.isDecisive(callee) || part === 'decides' || (part === 'changes-access' && !isHandedOn()))
    return pinned(`calling ${name} is itself the decision`);
  if (isOfMock && probe.library?.effects?.some((each) => context.given().hasName(each)))
    return pinned('the mock is told which effects to expect');
  const laidDown = isOfMock && probe.library?.expectsBy ? context.given().expectations() : [];
  const worths = laidDown.map(({ args: [named, ...values] }) =>
    pinningOf(probe, { callee: named?.kind === 'literal' ? named.text : '', values }, context),
  );
  return worths.find(({ isPinned }) => isPinned) ?? worths[0] ?? pinningByValues(probe, call, context);
}

function pinningByValues(probe: Probe, call: VerifiedCall, context: PinningContext): Pinning {
  const { callee, values, isCount, isCaptured } = call;
  const name = shown(callee);
  const part = partOf(callee);
  const origins = isCount ? [] : values.flatMap((expression) => originsOf({ ...probe, expression }, context));
  const has = (origin: Origin): [Origin, string] | undefined => origins.find(([each]) => each === origin);
  const chosen = has('chosen') ?? (promisesOnlyCall(context.title) ? undefined : has('key'));
  if (has('predicate')) return pinned(`what ${name} is given must meet a condition`);
  if (chosen) return pinned(`${name} must get ${shorten(chosen[1], 40)}, which the test did not put in`);
  // To look inside what the code handed over is to look at what it built.
  if (isCaptured) return pinned(CAPTURED);

  const own = origins.filter(([origin]) => origin === 'own').length;
  if (own === 0)
    return hollow(has('any') ? `${name} is only checked with wildcards` : `it only shows that ${name} was called`);
  if (part === 'answers' && !has('any')) return pinned(`${name} gets the code's answer`);
  const isBuilt = values.some((value) => value.kind === 'call' && value.form === 'new');
  const isSet = part === 'sets' && !has('any') && !context.given().runs(callee);
  return part !== 'asks' && (own >= SEVERAL || isBuilt || isSet)
    ? pinned(`${name} is the code's effect, and all that it gets is fixed`)
    : hollow(`${name} is only checked with the test's own input`);
}

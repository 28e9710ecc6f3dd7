/** The text that makes a guard switchable. `runners/javascript/guards.ts` is what it calls. */
import type { Switcher, SwitchRequest, Wrapping } from '../../model/switch.ts';
import {
  around,
  decoratorAt,
  guardingCall,
  skippable,
  testAnswers,
  testOf,
  textOf,
  isPartial,
  valueOf,
} from '../shared/switches.ts';

/** Runners copy `process` into their sandboxes. */
const RUNTIME = 'globalThis.process.methodAtlas';

function switchOf(request: SwitchRequest): Wrapping[] | undefined {
  const { kind, number, isWrapper } = request;
  if (kind === 'condition') {
    const test = testOf(request);
    if (test?.form === 'missing') return around(test, `${RUNTIME}.given(${number}, (`, '))');
    if (test && testAnswers(request))
      return skippable(
        test,
        `${RUNTIME}.isSkipped(${number})`,
        `${RUNTIME}.answered(${number}, ${String(test.refusesIf)}, (`,
        '))',
      );
    return test && around(test, `${RUNTIME}.when(${number}, ${String(test.refusesIf)}, (`, '))');
  }
  if (kind === 'call') {
    const call = guardingCall(request);
    if (!call || /\byield\b/.test(textOf(request, call))) return undefined;
    const waits = /\bawait\b/.test(textOf(request, call));
    if (waits && call.form !== 'awaited') return undefined;
    return around(call, `${RUNTIME}.call(${number}, ${waits ? 'async ' : ''}() => `);
  }
  if (kind === 'annotation') {
    const value = decoratorAt(request)?.value;
    return value && around(value, `${RUNTIME}.decorator(${number}, Reflect, `);
  }
  const value = valueOf(request);
  return value && around(value, `${RUNTIME}.${isWrapper ? 'wrapper' : 'middleware'}(${number}, `);
}

export const switcher: Switcher = { switchOf, isPartial };

/** The text that makes a guard switchable. `runners/javascript/guards.ts` is what it calls. */
import type { Switcher, SwitchRequest, Wrapping } from '../../model/switch.ts';
import {
  around,
  type ConditionCalls,
  decoratorAt,
  guardingCall,
  isPartial,
  ofCondition,
  testOf,
  textOf,
  valueOf,
} from '../shared/switches.ts';

/** Runners copy `process` into their sandboxes. */
const RUNTIME = 'globalThis.process.methodAtlas';
const CONDITION: ConditionCalls = {
  when: `${RUNTIME}.when`,
  isSkipped: `${RUNTIME}.isSkipped`,
  answered: `${RUNTIME}.answered`,
  brackets: ['(', ')'],
};

function switchOf(request: SwitchRequest): Wrapping[] | undefined {
  const { kind, number, isWrapper } = request;
  if (kind === 'condition') {
    const test = testOf(request);
    if (test?.form === 'missing') return around(test, `${RUNTIME}.given(${number}, (`, '))');
    return test && ofCondition(request, test, CONDITION);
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

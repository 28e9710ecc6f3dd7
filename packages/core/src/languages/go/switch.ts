/** The text that makes a guard switchable. It calls `hooks/go/guards`, of which each package gets a copy. */
import { posix } from 'node:path';
import type { Switcher, SwitchRequest, Wrapping } from '../../model/switch.ts';
import {
  around,
  type ConditionCalls,
  followsAnswer,
  guardingCall,
  ofCondition,
  standsAlone,
  testOf,
  textOf,
  valueOf,
} from '../shared/switches.ts';

const CONDITION: ConditionCalls = {
  when: 'methodatlasWhen',
  isSkipped: 'methodatlasIsSkipped',
  answered: 'methodatlasAnswered',
  brackets: ['bool(', ')'],
};

function ofCall(request: SwitchRequest): Wrapping[] | undefined {
  const { number } = request;
  const call = guardingCall(request);
  if (!call) return undefined;
  if (!standsAlone(request, call))
    return around({ start: call.start, end: call.callee.end }, `methodatlasCheck(${number}, `);
  // One of them may be the request's context, which knows whether it was refused.
  const names = call.args.flatMap((each) =>
    each.kind === 'name' && !textOf(request, call).includes(`${each.name}...`) ? `, ${each.name}` : [],
  );
  return around(call, `methodatlasCall(${number}, func() { `, ` }${names.join('')})`);
}

function switchOf(request: SwitchRequest): Wrapping[] | undefined {
  const { kind, number } = request;
  if (kind === 'call') return ofCall(request);
  if (kind === 'condition') {
    const test = testOf(request);
    return test && ofCondition(request, test, CONDITION);
  }
  const value = valueOf(request);
  return value && around(value, `methodatlasMiddleware(${number}, `);
}

export const switcher: Switcher = {
  switchOf,
  // The hook sees by itself whether a call gives more than an error.
  isPartial: followsAnswer,
  companions: (file, { namespace }, shipped) => [
    [
      posix.join(posix.dirname(file), 'zz_methodatlas.go'),
      shipped('hooks/go/guards/guards.go').replace(/^package guards$/m, `package ${namespace}`),
    ],
  ],
};

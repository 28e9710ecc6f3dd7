/** What is known of a test that only checks mocks, as the words that its hollowness is learned from. */
import type { Check } from '../model/test-case.ts';
import { stemOfWord, wordsIn } from '../support/words.ts';
import { childrenOf, type Expression } from '../syntax/expression.ts';
import { partOf, promisesOnlyCall } from '../vocabulary/calls.ts';
import { originsOf } from './origins.ts';
import { type PinningContext, saysNoCall } from './pinning.ts';
import type { Probe } from './probe.ts';
import type { VerifiedCall } from './verified-call.ts';

export interface MockCheck {
  probe: Probe;
  call: VerifiedCall;
  shows: Check['shows'];
}

const MANY = 4;
const stemsIn = (text: string): string[] =>
  wordsIn(text)
    .split(' ')
    .flatMap((word) => (word.length < 2 ? [] : stemOfWord(word)));

const holdsNull = (value: Expression): boolean =>
  value.kind === 'literal' || value.kind === 'name'
    ? /^(?:null|nil|None|undefined)$/.test(value.kind === 'name' ? value.name : value.text)
    : value.kind === 'property' || value.kind === 'binding' || value.kind === 'group'
      ? childrenOf(value).some(holdsNull)
      : false;

function factsOfCheck(
  { probe, call, shows = 'hollow' }: MockCheck,
  title: string[],
  context: PinningContext,
): string[] {
  const { callee, values, isCount, isCaptured, isOfMock } = call;
  const { links } = probe.chain;
  const words = stemsIn(callee).filter((word) => word !== 'mock' && word !== 'spy');
  const isNamed = words.some((word) => title.includes(word));
  if (saysNoCall(probe, call)) return ['never', `never, named ${isNamed}`];
  const origins = isCount ? [] : values.flatMap((expression) => originsOf({ ...probe, expression }, context));
  const kinds = [...new Set(origins.map(([origin]) => origin))].sort();
  const given = isCaptured ? 'captured' : kinds.join('+') || 'nothing';
  const part = isOfMock ? 'whole mock' : (partOf(callee) ?? 'effect');
  const countOf = (kind: string): number => Math.min(MANY, origins.filter(([origin]) => origin === kind).length);
  return [
    `reads ${shows}`,
    `reads ${shows}, named ${isNamed}`,
    `reads ${shows}, ${part}`,
    `given ${given}`,
    `${part}, given ${given}`,
    `${part}, named ${isNamed}`,
    ...kinds.flatMap((kind) => [kind, `${kind} ${countOf(kind)}`]),
    `verb ${words[0] ?? ''}`,
    ...words.map((word) => `callee ${word}`),
    ...(isCount ? values.flatMap((value) => (value.kind === 'literal' ? `count ${value.text}` : [])) : []),
    ...(!isCount && values.some(holdsNull) ? ['null', `null, reads ${shows}`] : []),
    ...(origins.some(([, text]) => stemsIn(text).some((word) => title.includes(word))) ? ['value named'] : []),
    ...links.flatMap(({ name }) => (name === callee ? [] : `link ${name}`)),
    ...(context.given().runs(callee) ? ['handed on'] : []),
    ...(context.given().hasName(callee) ? ['stubbed', `stubbed, given ${given}`] : []),
  ];
}

export function mockFactsOf(checks: readonly MockCheck[], context: PinningContext): string[] {
  const title = stemsIn(context.title);
  const pinned = checks.filter(({ shows }) => shows === 'pinned').length;
  const callees = checks.map(({ call }) => call.callee);
  const facts = [
    `checks ${Math.min(MANY, checks.length)}`,
    `pinned ${Math.min(MANY, pinned)}`,
    ...(promisesOnlyCall(context.title) ? ['promises a call', `promises a call, pinned ${pinned > 0}`] : []),
    ...(callees.some((callee) => stemsIn(callee).some((word) => title.includes(word))) ? [] : ['none named']),
    `callees ${Math.min(MANY, new Set(callees).size)}`,
    ...title.map((word) => `title ${word}`),
    ...checks.flatMap((check) => factsOfCheck(check, title, context)),
  ];
  return [...new Set(facts)];
}

/** Finds the parts of a guard that a switch goes around. */
import type { SwitchRequest, Wrapping } from '../../model/switch.ts';
import { reachable } from '../../support/collections.ts';
import { type Call, chainOf, childrenOf, type Decorator, type Expression, type Span } from '../../syntax/expression.ts';
import { allTypes, expressionsOf, membersOf, type Module } from '../../syntax/module.ts';

const REST_OF_CHAIN = /^(?:next|call_next|get_response|(?:filter)?chain)$/i;
const RESPONSE = /^(?:w|rw|c|res|resp|response|reply|writer)$/;

export const around = ({ start, end }: Span, before: string, after = ')'): Wrapping[] => [
  { start, end, before, after },
];

export const textOf = ({ source }: SwitchRequest, { start, end }: Span): string => source.slice(start, end);

/** Front ends leave out `await`, which a condition's value depends on. Undefined if brackets stand between. */
function withAwait(source: string, { start, end }: Span): Span | undefined {
  const [waiting = ''] = /\bawait[\s(]+$/.exec(source.slice(Math.max(0, start - 40), start)) ?? [];
  return waiting.includes('(') ? undefined : { start: start - waiting.length, end };
}

const valueIn = (node: Expression | undefined): Expression | undefined =>
  node?.kind === 'group' && node.role === 'statement' ? node.items[0] : node;

export interface Test extends Span {
  /** `missing` is the left side of an operator that supplies another value for none. */
  form: 'boolean' | 'missing';
  refusesIf: boolean;
}

/** What an `if`, a choice or an assertion tests. */
export function testOf({ nodes, source, refusesIf = false }: SwitchRequest): Test | undefined {
  const node = nodes.find(
    (each) =>
      each.kind === 'conditional' ||
      (each.kind === 'group' &&
        (each.role === 'assert' || (each.role === 'choice' && !each.operator) || /^\?[?:]$/.test(each.operator ?? ''))),
  );
  const test = node?.kind === 'conditional' ? node.test : node?.kind === 'group' ? valueIn(node.items[0]) : undefined;
  // Some languages write a choice's condition in the middle.
  const isFirst =
    node?.kind !== 'group' || node.role !== 'choice' || /^[\s)]*\?/.test(source.slice(test?.end, node.end));
  const span = test && isFirst ? withAwait(source, test) : undefined;
  return span && { ...span, refusesIf, form: node?.kind === 'group' && node.operator ? 'missing' : 'boolean' };
}

/** In `if (!isOwner(request, response)) return`, to ask is already to answer. A trial must not ask. */
function testAnswers({ nodes }: SwitchRequest): boolean {
  const node = nodes.find((each) => each.kind === 'conditional');
  const calls = [...reachable(node ? [node.test] : [], childrenOf)].filter((each) => each.kind === 'call');
  return calls.some(({ args }) => args.some((each) => each.kind === 'name' && RESPONSE.test(each.name)));
}

/** What a language's hook calls its functions for a condition. */
export interface ConditionCalls {
  when: string;
  isSkipped: string;
  answered: string;
  /** What stands before and behind the test, to make it an argument. */
  brackets: [open: string, close: string];
}

export function ofCondition(request: SwitchRequest, test: Test, calls: ConditionCalls): Wrapping[] {
  const [open, close] = calls.brackets;
  const given = `(${request.number}, ${String(test.refusesIf)}, ${open}`;
  if (!testAnswers(request)) return around(test, calls.when + given, `${close})`);
  const isSkipped = `${calls.isSkipped}(${request.number})`;
  const unlessSkipped = test.refusesIf ? `!${isSkipped} &&` : `${isSkipped} ||`;
  return around(test, `(${unlessSkipped} ${calls.answered}${given}`, `${close}))`);
}

/** In `user, ok := signedIn(w, r); if !ok { return }`, the refusal was sent before the condition. */
export function followsAnswer(request: SwitchRequest): boolean {
  const node = request.nodes.find((each) => each.kind === 'conditional');
  const branch = request.refusesIf ? node?.then : undefined;
  const [first] = branch?.kind === 'group' && branch.role === 'block' ? branch.items : [branch];
  return first?.kind === 'group' && first.role === 'return' && first.items.length === 0 && !testAnswers(request);
}

const bare = (text: string): string => text.replace(/[^\w$]/g, '');

/** The call that a guard of the kind `call` is. */
export function guardingCall({ nodes, source, text }: SwitchRequest): Call | undefined {
  const calls = [...reachable(nodes, childrenOf)].filter((each) => each.kind === 'call');
  const [first] = calls;
  const call = calls.find(({ start, end }) => bare(source.slice(start, end)) === bare(text)) ?? first;
  // One that is given the rest of the chain also throws what that throws, which is no refusal of its own.
  return call?.args.some((each) => each.kind === 'name' && REST_OF_CHAIN.test(each.name)) ? undefined : call;
}

/** The value that is passed as a guard. A call of the framework's that starts at the same place is none. */
export function valueOf({ nodes, text, isWrapper }: SwitchRequest): Expression | undefined {
  const values = nodes.filter(
    ({ kind }) => kind === 'call' || kind === 'member' || kind === 'name' || kind === 'lambda',
  );
  if (isWrapper) return values.find((each) => each.kind === 'call')?.callee;
  const name = /^(?:new )?([\w$]+)/.exec(text)?.[1];
  const [value] = values;
  const [root] = value ? chainOf(value).links : [];
  return value?.kind === 'lambda' || root?.name === name ? value : undefined;
}

function perModule<T>(compute: (module: Module) => T): (module: Module) => T {
  const known = new WeakMap<Module, T>();
  return (module) => known.get(module) ?? (known.set(module, compute(module)).get(module) as T);
}

/** Every decorator of the file, with the function or type that it stands on if that is declared. */
export const decoratorsOf = perModule((module): [Decorator, Span][] => {
  const declared = [module, ...allTypes(module)].flatMap(membersOf);
  const lambdas = expressionsOf(module).filter((each) => each.kind === 'lambda');
  return [...declared, ...lambdas].flatMap((owner) =>
    (owner.decorators ?? []).map((each): [Decorator, Span] => [each, owner]),
  );
});

export const decoratorAt = ({ module, at }: SwitchRequest): Decorator | undefined =>
  decoratorsOf(module).find(([{ start }]) => start === at)?.[0];

/** Whether the call is all of its statement. */
export const standsAlone = ({ nodes }: SwitchRequest, call: Call): boolean =>
  nodes.some((each) => each.kind === 'group' && each.role === 'statement' && each.items[0] === call);

export function isPartial(request: SwitchRequest): boolean {
  if (request.kind !== 'call') return followsAnswer(request);
  const call = guardingCall(request);
  return !!call && !standsAlone(request, call);
}

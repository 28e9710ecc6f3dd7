/** The text that makes a guard switchable. `hooks/python/methodatlas_guards.py` is what it calls. */
import type { Switcher, SwitchRequest, Wrapping } from '../../model/switch.ts';
import type { Span } from '../../syntax/expression.ts';
import { around, decoratorAt, decoratorsOf, guardingCall, testOf, isPartial, valueOf } from '../shared/switches.ts';

const RUNTIME = '_methodatlas';
const DEPENDENCY = /^(?:\w+\.)?(?:Depends|Security)\(/;

/** Base classes and the types of parameters are no expressions in a module. */
function nameAfter({ source, at, text }: SwitchRequest, lead: string): Span | undefined {
  const found = /^[\w.]+$/.test(text)
    ? new RegExp(`^(${lead})${text}(?![\\w.(])`).exec(source.slice(at, at + 500))
    : null;
  return found ? { start: at + (found[1]?.length ?? 0), end: at + found[0].length } : undefined;
}

function ofDeclared(request: SwitchRequest): Wrapping[] | undefined {
  const { kind, number, nodes, text, isWrapper, module, at } = request;
  const using = (span: Span | undefined, name: string, lead = ''): Wrapping[] | undefined =>
    span && around(span, `${lead}${RUNTIME}.${name}(${number}, `);
  if (kind === 'rule')
    return using(
      nodes.find((each) => each.kind === 'group' && each.role !== 'statement'),
      'permissions',
    );
  const decorator = decoratorAt(request);
  if (decorator?.name === 'method_decorator') return using(decorator.args[0], 'decorator');
  if (decorator) return using(decorator.value, kind === 'annotation' ? 'decorator' : 'registering');
  if (nodes[0]?.kind === 'literal') return using(nodes[0], 'named');
  const value = valueOf(request);
  if (value)
    return using(
      value,
      DEPENDENCY.test(text) ? 'depends' : isWrapper || kind === 'annotation' ? 'decorator' : 'middleware',
    );
  if (kind === 'annotation') return using(nameAfter(request, ''), 'mixin', '*');
  // A function that its own decorator registers as a hook.
  const [registering] =
    decoratorsOf(module).find(
      ([each, owner]) =>
        Math.min(each.start, owner.start) <= at && at < owner.end && /before|middleware/.test(each.name),
    ) ?? [];
  return using(nameAfter(request, '(?:\\w+\\s*:\\s*)?'), 'depends') ?? using(registering?.value, 'registering');
}

function switchOf(request: SwitchRequest): Wrapping[] | undefined {
  const { kind, number } = request;
  if (kind === 'condition') {
    const test = testOf(request);
    return test && around(test, `${RUNTIME}.when(${number}, ${test.refusesIf ? 'True' : 'False'}, (`, '))');
  }
  if (kind !== 'call') return ofDeclared(request);
  const call = guardingCall(request);
  return call && around({ start: call.start, end: call.callee.end }, `${RUNTIME}.call(${number}, `);
}

export const switcher: Switcher = { switchOf, isPartial };

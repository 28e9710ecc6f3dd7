/** The text that makes a guard switchable. Annotations and rules are Java's. */
import type { Switcher, SwitchRequest, Wrapping } from '../../model/switch.ts';
import { companions, CONDITION, ofAnnotation, ofMiddleware, ofRule, RUNTIME } from '../java/switch.ts';
import {
  around,
  guardingCall,
  isPartial,
  ofCondition,
  standsAlone,
  type Test,
  testOf,
  textOf,
} from '../shared/switches.ts';

/** The code behind such a test compiles only because of it. */
const NARROWS = /[=!]==? ?null\b|\bis [A-Z]|isNullOr|\?\./;

function switchOf(request: SwitchRequest): Wrapping[] | undefined {
  const { kind, number } = request;
  if (kind === 'annotation') return ofAnnotation(request);
  if (kind === 'rule') return ofRule(request);
  if (kind === 'middleware') return ofMiddleware(request, (type) => `${type}::class.java`);
  if (kind === 'call') {
    const call = guardingCall(request);
    if (
      !call ||
      (/^(?:require|check)(?:NotNull)?\b/.test(textOf(request, call)) &&
        /NotNull|null\b|\bis [A-Z]/.test(textOf(request, call)))
    )
      return undefined;
    const name = `methodatlas${number}`;
    return around(
      call,
      `${RUNTIME}.refusals().let { ${name} -> try { `,
      `.also { ${RUNTIME}.returned(${number}, ${name}) } } catch (e: Exception) { if (${RUNTIME}.refuses(${number})) throw e; ${standsAlone(request, call) ? 'Unit' : 'throw NullPointerException()'} } }`,
    );
  }
  const test = testOf(request);
  if (test?.form === 'missing') return around(test, `${RUNTIME}.given(${number}, `);
  if (!test) return undefined;
  // Refusals can still be seen, where the branch begins.
  if (NARROWS.test(textOf(request, test))) return watchedOnly(request, test);
  return ofCondition(request, test, CONDITION);
}

function watchedOnly({ number, nodes, source }: SwitchRequest, test: Test): Wrapping[] | undefined {
  const node = nodes.find((each) => each.kind === 'conditional');
  if (!node || !test.refusesIf) return undefined;
  const { then } = node;
  const mark = `${RUNTIME}.stuck(${number});`;
  const branch =
    source[then.start] === '{'
      ? around({ start: then.start + 1, end: then.start + 1 }, mark, '')
      : around(then, `{ ${mark} `, ' }');
  return [...around(test, `!${RUNTIME}.reached(${number}) || (`), ...branch];
}

export const switcher: Switcher = { switchOf, isPartial, companions };

import type { Expression, Link } from '../model/syntax.ts';

const EQUALITY =
  /^(?:assert)?(?:Are|Is|is|to|Should)?(?:Be)?(?:[sS]trict|[dD]eep|deepStrict)?(?:[eE]quals?|EqualTo|Same|Be|be|eql)$/;
const NEGATION = /^(?:not|Not)|Not/;
/** The constants for which a one-value check holds. */
const HOLDS_FOR: [RegExp, RegExp][] = [
  [/^(?:assert|ok|That|.*[tT]rue|toBeTruthy)$/, /^true$/],
  [/^(?:.*[fF]alse|toBeFalsy)$/, /^false$/],
  [/^(?:assertNull|isNull|IsNull|Null|toBeNull)$/, /^null$/],
  [/^(?:assertNotNull|isNotNull|IsNotNull|NotNull|toBeDefined)$/, /^(?!null$)/],
];

const constantOf = (expression: Expression | undefined): string | undefined =>
  expression?.kind === 'literal'
    ? expression.isString
      ? JSON.stringify(expression.text)
      : expression.text
    : undefined;

/**
 * Whether a check compares constants and so always holds. `assertEquals(a, a)` is left alone, as it
 * tests `equals`; `expect(true).toBe(false)` is a way to write `fail()`.
 */
export function alwaysHolds(links: readonly Link[], head: Expression | undefined): boolean {
  const last = links.at(-1)?.name ?? '';
  const values = [...(head ? [head] : []), ...links.flatMap(({ call }) => call?.args ?? [])].map(constantOf);
  if (values.length === 0 || values.includes(undefined)) return false;
  // In `name.Should().Be(1)` the value under test is the receiver, which is no constant.
  if (!head && links.some(({ name }) => /^[sS]hould/.test(name) || (name === 'expect' && links[0]?.name !== name)))
    return false;
  if (links.slice(0, -1).some(({ name }) => NEGATION.test(name))) return false;
  if (EQUALITY.test(last)) return values.length === 2 && values[0] === values[1];
  return HOLDS_FOR.some(([name, constant]) => name.test(last) && values.some((value) => constant.test(value ?? '')));
}

/** Whether an argument counts no calls, as `never()` and `times(0)` do. */
export function countsNone(links: readonly Link[]): boolean {
  const isNever = (argument: Expression, link: Link): boolean => {
    if (argument.kind === 'literal')
      return (
        argument.text === '0' && /^(?:Received|toHaveBeenCalledTimes|toBeCalledTimes|times|Exactly)$/.test(link.name)
      );
    const named = argument.kind === 'call' ? argument.callee : argument;
    if (!('name' in named)) return false;
    return (
      /^never$/i.test(named.name) ||
      (argument.kind === 'call' && argument.args.some((inner) => isNever(inner, { name: named.name })))
    );
  };
  return links.some((link) => link.call?.args.some((argument) => isNever(argument, link)));
}

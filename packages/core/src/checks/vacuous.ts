import { type Call, chainOf, childrenOf, type Expression, type Link } from '../syntax/expression.ts';
import { truthOf } from '../syntax/flow.ts';
import { lookUp } from '../syntax/scope.ts';
import type { Probe } from './probe.ts';

const EQUALITY =
  /^(?:assert)?(?:Are|Is|is|to|[sS]hould)?(?:Be)?(?:[sS]trict|[dD]eep|deepStrict)?(?:[eE]quals?|EqualTo|Same|Be|be|eql)$/;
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
    : truthOf(expression)?.toString();

/** Whether a check compares constants, or a value with itself. `expect(true).toBe(false)` is a way to write `fail()`. */
export function alwaysHolds(links: readonly Link[], head: Expression | undefined): boolean {
  const last = links.at(-1)?.name ?? '';
  const values = [...(head ? [head] : []), ...links.flatMap(({ call }) => call?.args ?? [])].map(constantOf);
  if (comparesWithItself(links)) return true;
  if (values.length === 0 || values.includes(undefined)) return false;
  // In `name.Should().Be(1)` the value under test is the receiver, which is no constant.
  if (!head && links.some(({ name }) => /^[sS]hould/.test(name) || (name === 'expect' && links[0]?.name !== name)))
    return false;
  if (links.slice(0, -1).some(({ name }) => NEGATION.test(name))) return false;
  if (EQUALITY.test(last)) return values.length === 2 && values[0] === values[1];
  return HOLDS_FOR.some(([name, constant]) => name.test(last) && values.some((value) => constant.test(value ?? '')));
}

/** `a.b.c`. What makes a call may give another value each time. */
function pathOf(links: readonly Link[]): string | undefined {
  return links.every(({ name, call }) => !call && name !== '' && name !== '[]')
    ? links.map(({ name }) => name).join('.')
    : undefined;
}

const areSame = ([a, b]: readonly (string | undefined)[]): boolean => a !== undefined && a === b;
const pathsOf = (values: readonly Expression[]): (string | undefined)[] =>
  values.map((value) => pathOf(chainOf(value).links));

/** `all(… for each in [])` */
function holdsForAllOfNothing({ callee, args: [generator] }: Call): boolean {
  const clauses =
    callee.kind === 'name' && callee.name === 'all' && generator?.kind === 'group' && generator.isGenerator
      ? generator.items.slice(1)
      : [];
  const source = clauses[0] && childrenOf(clauses[0]).at(-1);
  return source?.kind === 'group' && source.role === 'list' && source.items.length === 0;
}

export function isAlwaysTrue(condition: Expression | undefined): boolean {
  if (condition?.kind === 'call') return holdsForAllOfNothing(condition);
  if (condition?.kind !== 'group') return truthOf(condition) === true;
  const { operator = '', items } = condition;
  if (operator === '||') return items.some(isAlwaysTrue);
  if (operator === 'in' && items[1])
    return ['true', 'false'].every((answer) => items[1] && childrenOf(items[1]).map(constantOf).includes(answer));
  return (
    truthOf(condition) === true || (/^(?:===?|[<>]=)$/.test(operator) && items.length === 2 && areSame(pathsOf(items)))
  );
}

function comparesWithItself(links: readonly Link[]): boolean {
  const last = links.at(-1)?.name ?? '';
  const isEquality = EQUALITY.test(last) || /^(?:isSameAs|BeSameAs|BeEquivalentTo|EqualValues|assertIs)$/.test(last);
  if (!(isEquality || HOLDS_FOR[0]?.[0].test(last)) || links.some(({ name }) => NEGATION.test(name))) return false;
  const args = links.flatMap(({ call }) => call?.args ?? []);
  if (!isEquality) return args.length === 1 && args[0]?.kind === 'group' && isAlwaysTrue(args[0]);
  const should = links.findIndex(({ name }) => /^[sS]hould/.test(name));
  // A link between them, such as `extracting` or `resolves`, makes another value of it.
  const isDirect = links
    .slice(Math.max(should, 0), -1)
    .every(({ name }) => name !== 'resolves' && (FILLER.test(name) || /^(?:this|deep|require|t)$/.test(name)));
  const values = [
    ...(should > 0 ? [pathOf(links.slice(0, should))] : []),
    ...pathsOf(args.filter(({ kind }, at) => at < 2 || kind !== 'literal')),
  ];
  return isDirect && values.length === 2 && areSame(values);
}

const FILLER =
  /^(?:[eE]xpect|expectThat|require|soft|assertThat(?:Code)?|assertWithMessage|that|That|Should|should|then|to|be|is|Is|and|And|resolves|as|describedAs|withFailMessage|assert|Assert\w*|isThrownBy|Invoking|Awaiting)$/;
const EXISTS =
  /^(?:(?:assert|is|Is|assertIs)?Not(?:Null|Nil|None)|(?:[sS]hould)?NotBeNull|(?:not|Not)\.(?:toBeNull|BeNil|toBeUndefined|null|undefined|Null)|toBeDefined|exists?|isDefined|notNullValue)$/;
const DOES_NOT_THROW =
  /^(?:not\.(?:toThrow\w*|throw)|(?:assert)?[dD]oesNot(?:Throw\w*|Reject)|(?:Should)?NotThrow\w*|notThrows\w*|assertThatNoException|Throws\.Nothing)$/;
/** Truth of such a thing says only that it is there. */
const THING = /^(?:res|resp|response|status(?:Code)?|body|data|service|client|instance|session|user|token)$/i;

const wordsOf = (links: readonly Link[]): string =>
  links
    .map(({ name }) => name)
    .filter((name) => !FILLER.test(name))
    .join('.');

/** The value of which a check asks only that it exists. For a chain that starts from it, that is its first link. */
export function existenceSubject(links: readonly Link[], at: number): Expression | 'receiver' | undefined {
  const args = links.slice(at).flatMap(({ call }) => call?.args ?? []);
  const [first, second] = args.filter(({ kind }) => kind !== 'literal');
  const words = wordsOf(links.slice(at));
  if (EXISTS.test(words)) return /^should/i.test(links[at]?.name ?? '') && at > 0 ? 'receiver' : first;
  // `assertThat(x, notNullValue())`, `assertTrue(x != null)`, `expect(response).toBeTruthy()`.
  if (words === '' && second && EXISTS.test(wordsOf(chainOf(second).links))) return first;
  if (!/^(?:(?:assert|is|Is)?True|toBeTruthy|ok|)$/.test(words) || second) return undefined;
  if (first?.kind === 'group' && /^!==?$/.test(first.operator ?? ''))
    return first.items.some((item) =>
      /^(?:null|undefined)$/.test(item.kind === 'literal' ? item.text : item.kind === 'name' ? item.name : ''),
    )
      ? first.items[0]
      : undefined;
  if (first?.kind !== 'name' && first?.kind !== 'member') return undefined;
  // Every status code is true. `assert response.status_code, 401` has a comma for its `==`.
  return (words && THING.test(first.name)) || /^status_?code$/i.test(first.name) ? first : undefined;
}

/** Whether a check shows only that something exists or did not throw. */
export function showsOnlyExistence(links: readonly Link[], at: number): boolean {
  const [, constraint] = links[at]?.call?.args ?? [];
  // As in `.catch(should.fail)`, which only passes a rejection on.
  if (links.at(-1)?.name === 'fail' && !links.at(-1)?.call) return true;
  const words = wordsOf(links.slice(at)) || (constraint ? wordsOf(chainOf(constraint).links) : '');
  return DOES_NOT_THROW.test(words) || existenceSubject(links, at) !== undefined;
}

/** `expect(login).toBeTruthy()` of an imported function, or `toBeInstanceOf(Function)`, which never run it. */
export function asksOnlyForFunction({ chain: { links }, scope }: Probe): boolean {
  const [subject, expected] = links.flatMap(({ call }) => call?.args ?? []);
  if (subject?.kind !== 'name' || !lookUp(scope, subject.name)?.imported) return false;
  const words = wordsOf(links);
  if (words === 'toBeInstanceOf') return expected?.kind === 'name' && expected.name === 'Function';
  return /^(?:toBeTruthy|ok)$/.test(words) && /^(?!(?:is|has|can)\p{Lu})\p{Ll}/u.test(subject.name);
}

/** Whether an argument counts no calls, as `never()` and `times(0)` do. */
export function countsNone(links: readonly Link[]): boolean {
  const isNever = (argument: Expression, link: Link): boolean => {
    if (argument.kind === 'property') return isNever(argument.value, { name: argument.name });
    if (argument.kind === 'literal')
      return (
        argument.text === '0' &&
        /^(?:Received|toHaveBeenCalledTimes|toBeCalledTimes|(?:Max)?[tT]imes|[eE]xactly|atMost)$/.test(link.name)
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

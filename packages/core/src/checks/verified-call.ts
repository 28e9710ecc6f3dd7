/** Which call a check on a mock is about, and with what arguments. Libraries say it in three ways. */
import type { CallWords } from '../model/library.ts';
import { chainOf, childrenOf, type Expression, type Link } from '../syntax/expression.ts';
import { lookUp } from '../syntax/scope.ts';
import type { Probe } from './probe.ts';

export interface VerifiedCall {
  /** The mock's function. Empty where the check names none. */
  callee: string;
  /** The values that it expects, or compares a recorded one with. */
  values: Expression[];
  /** The call as written, where the check repeats it. */
  link?: Link;
  /** It names a whole mock, whose calls were laid down before. */
  isOfMock?: boolean;
  /** It reads only how often there was a call. */
  isCount?: boolean;
  /** It looks inside what the mock was given, or at something that a captor took from it. */
  isCaptured?: boolean;
}

/** The words that mocks of all kinds share, those written by hand too. */
const ABOUT_CALLS = /^(?:mock|calls|args|should|Should\w*|called\w*|callCount|captured)$/;
const CHECK_WORD = /^(?:[cC]alled|(?:[vV]erify(?:All)?|should|times|once|twice|never|done)$)/;
const COUNTS = /(?:Times|_called|[cC]ount|Called|Invoked|[cC]alls|Invocations|^called(?:Once|Twice|Thrice)?|Once)\d*$/;

const isList = (value: Expression): boolean => value.kind === 'group' && value.role === 'list';

function callInside(expression: Expression): Link | undefined {
  if (expression.kind === 'call') return chainOf(expression).links.at(-1);
  return childrenOf(expression).map(callInside).find(Boolean);
}

/** `remove` for `spyOn(store, 'remove')`, whatever the spy's variable is called. */
function spiedFunction(spy: Expression | undefined, { spies }: CallWords): string | undefined {
  const maker = spy && chainOf(spy).links.find(({ name, call }) => call && spies?.test(name));
  const name = maker?.call?.args[1];
  return name?.kind === 'literal' && name.isString ? name.text : undefined;
}

/** `assert calls == 1` compares two values, as `assertEquals` does. `not called` and `calls == []` count none. */
function operandsOf(argument: Expression): Expression[] {
  if (argument.kind !== 'group') return [argument];
  const none: Expression = { ...argument, kind: 'literal', text: '0', isString: false };
  if (argument.operator === '!') return [...argument.items, none];
  if (argument.role === 'list' && argument.items.length === 0) return [none];
  return /^==|^in$/.test(argument.operator ?? '') ? argument.items.flatMap(operandsOf) : [argument];
}

function namedAsLibrarySays({ chain: { links }, at, library }: Probe): VerifiedCall | undefined {
  const before = links[at - 1];
  const own = links[at];
  const next = links[at + 1];
  const args = own?.call?.args ?? [];
  if (library?.namesCallBy === 'next' && next) return { callee: next.name, values: next.call?.args ?? [] };
  if (library?.namesCallBy === 'receiver')
    return { callee: before?.name ?? '', values: args, isCount: args.length === 0 };
  const [name, ...values] = args;
  if (library?.namesCallBy !== 'text' || name?.kind !== 'literal') return undefined;
  return { callee: name.text, values, isCount: COUNTS.test(own?.name ?? '') && !own?.name.endsWith('Called') };
}

export function verifiedCall(probe: Probe, words: CallWords): VerifiedCall {
  const isAboutCalls = (name: string): boolean => ABOUT_CALLS.test(name) || !!words.aboutCalls?.test(name);
  const isCheckWord = (name: string): boolean => CHECK_WORD.test(name) || !!words.checks?.test(name);
  const { chain, at, isVerification, scope } = probe;
  const { links } = chain;
  const argumentsOf = (some: readonly Link[]): Expression[] => some.flatMap(({ call }) => call?.args ?? []);
  const last = links.at(-1);
  const asLibrarySays = isVerification && namedAsLibrarySays(probe);
  if (asLibrarySays) return asLibrarySays;
  if (isVerification) {
    // `verify(mock).send(403)`, then `mock.Verify(m => m.Send(403))`.
    const block = argumentsOf(links.slice(Math.max(0, at - 1), at + 1)).find(
      (each) => each.kind === 'lambda' || (each.kind === 'group' && each.role === 'other' && !each.operator),
    );
    const link = last?.call && links.length > at + 1 && !isCheckWord(last.name) ? last : block && callInside(block);
    if (link) return { callee: link.name, values: link.call?.args ?? [], link };
  }

  // `expect(mock.send).toHaveBeenCalledWith(403)`, `mock.send.calledWith(403).should.be.true`, `assertEquals(403, sent)`.
  const given = argumentsOf(links.slice(at)).flatMap((each) => (isVerification ? each : operandsOf(each)));
  const isReceiver = at > 0 && /^should/i.test(links[at]?.name ?? '');
  const isRead = (each: Expression): boolean => each.kind === 'name' || each.kind === 'member' || each.kind === 'call';
  const readsRecord = (each: Expression): boolean =>
    isRead(each) && chainOf(each).links.some(({ name }) => isAboutCalls(name) || COUNTS.test(name));
  const subject = isReceiver
    ? undefined
    : (given.find(readsRecord) ??
      (isVerification
        ? given[0]
        : given.find((each) => isRead(each) && !/^\p{Lu}/u.test(chainOf(each).links[0]?.name ?? ''))));
  const [counted] = subject?.kind === 'call' && chainOf(subject).links[0]?.name === 'len' ? subject.args : [];
  const path = subject ? chainOf(counted ?? subject).links : links.slice(0, at);
  const end = path.findIndex(({ name }, index) => index > 0 && isAboutCalls(name));
  const named = path.slice(end < 0 ? 0 : end).filter(({ name }) => /With/.test(name));
  const lastRead = path.findLast(({ name }) => !/^(?:get|size|Count|Value)$/.test(name))?.name ?? '';
  const isLength = [lastRead, links.at(-1)?.name].some((name) => words.length?.test(name ?? '')) && end >= 0;
  const isCount = isVerification
    ? !links.slice(at).some(({ name }) => /With|Returned|Resolved|Command/.test(name))
    : (COUNTS.test(lastRead) && !given.some(isList)) || isLength || !!counted;
  const values = [...argumentsOf(named), ...(named.length > 0 ? [] : given.filter((each) => each !== subject))];
  const isWholeArgument =
    end >= 0 &&
    path.slice(end).every(({ name }) => isAboutCalls(name) || name === '[]') &&
    !words.captures?.test(path[end]?.name ?? '');
  const isCaptured = !isVerification && !isCount && named.length === 0 && !isWholeArgument;
  // A spy that was written by hand keeps `sendWasCalled`, or just `wasCalled`.
  const spelled = path
    .slice(0, end < 0 ? undefined : end)
    .map(({ name }) => name.replace(/(?:[wW]as)?(?:[cC]alled|[iI]nvoked|[cC]alls?Count|Calls|ArgsForCall)\d*$/, ''));
  const written = spelled.findLast(Boolean) ?? '';
  const isOfMock = isVerification === true && /^(?:verify|assert_?Expectations)/i.test(last?.name ?? '');
  return {
    callee: spiedFunction(lookUp(scope, written)?.value, words) ?? written,
    values,
    isCount,
    isCaptured,
    isOfMock,
  };
}

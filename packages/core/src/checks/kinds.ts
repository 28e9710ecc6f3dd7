/** What kind of check a call chain or a `throw` is, once the walk knows its surroundings. */
import type { CheckRules } from '../model/library.ts';
import type { CheckKind } from '../model/test-case.ts';
import { type Call, chainOf, type Expression, type Link } from '../syntax/expression.ts';
import type { Match } from './matcher.ts';
import { alwaysHolds, existenceSubject, isAlwaysTrue } from './vacuous.ts';

interface Surroundings {
  isDiscarded: boolean;
  /** The test has settled its outcome by itself. */
  isForegone: boolean;
  holdsChecks: boolean;
  isRecorded: boolean;
  /** Whether a name holds what the test has just made, and so cannot be null. */
  isJustBuilt: (name: string) => boolean;
}

export function kindOf(
  match: Match,
  links: Link[],
  head: Expression | undefined,
  around: Surroundings,
): CheckKind | undefined {
  const { isDiscarded, holdsChecks, isRecorded } = around;
  const onValue = isRecorded ? 'interaction' : 'outcome';
  switch (match.role) {
    case 'container':
      return holdsChecks || links.at(-1)?.call?.args.length === 0 ? undefined : onValue;
    case 'unfinished':
      // Stored or returned, it is finished somewhere else. A matcher that is only named is not.
      if (isDiscarded || (match.at === links.length - 1 && !links[match.at]?.call)) return 'vacuous';
      return match.library?.isMocking ? 'interaction' : onValue;
    case 'interaction':
      return 'interaction';
    case 'outcome':
      return around.isForegone || cannotFail(match, links, head, around) ? 'vacuous' : onValue;
    default:
      return undefined;
  }
}

/** For an `assert` statement, read as a call that takes the condition. */
export function kindOfAssert(call: Call, isRecorded: boolean, isJustBuilt: Surroundings['isJustBuilt']): CheckKind {
  const subject = existenceSubject([{ name: 'assert', call }], 0);
  const isOfBuilt = typeof subject === 'object' && subject.kind === 'name' && isJustBuilt(subject.name);
  return isAlwaysTrue(call.args[0]) || isOfBuilt ? 'vacuous' : isRecorded ? 'interaction' : 'outcome';
}

function cannotFail({ at, isLazy }: Match, links: Link[], head: Expression | undefined, around: Surroundings): boolean {
  const last = links.at(-1)?.call;
  const hasCallback = last?.args.some(
    (argument) => argument.kind === 'lambda' || (argument.kind === 'name' && !/^\p{Lu}/u.test(argument.name)),
  );
  const isNeverRun =
    isLazy && around.isDiscarded && last?.form !== 'awaited' && !(hasCallback && links.at(-1)?.name === 'expect');
  if (isNeverRun || alwaysHolds(links, head)) return true;
  const subject = existenceSubject(links, at);
  if (subject === 'receiver') return at === 1 && !links[0]?.call && around.isJustBuilt(links[0]?.name ?? '');
  if (subject?.kind === 'member')
    return subject.object.kind === 'name' && subject.object.name === 'this' && around.isJustBuilt(subject.name);
  return subject?.kind === 'name' ? around.isJustBuilt(subject.name) : subject !== undefined && isBuilt(subject);
}

/** A constructor, a list or a mock's factory gives something, or throws. */
export function isBuilt(value: Expression): boolean {
  if (value.kind !== 'call') return value.kind === 'group' && value.role === 'list';
  const name = 'name' in value.callee ? value.callee.name : '';
  return value.form === 'new' || (/^(?:mock|spy|fn|Fake)$/.test(name) && chainOf(value).links.length < 3);
}

/** Whether throwing this is a check. With `throwFails`, any exception may be a way to write `fail()`. */
export function throwChecks(exception: Call, throwFails: boolean, { ownFailures }: CheckRules): boolean {
  const thrown = chainOf(exception).links.at(-1)?.name ?? '';
  const isStub = /^(NotImplemented|Unsupported|NotSupported|Skip|TestAborted)/.test(thrown);
  // It only passes on an exception that was caught.
  const cause = exception.args.at(-1);
  if (cause?.kind === 'name' && /^(e|ex|err|error|t|cause|exception)$/.test(cause.name)) return false;
  return thrown.includes('Assert') || ownFailures?.test(thrown) === true || (throwFails && !isStub);
}

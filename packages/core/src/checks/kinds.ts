/** What kind of check a call chain or a `throw` is, once the walk knows its surroundings. */
import { type Call, chainOf, type Expression, type Link } from '../model/syntax.ts';
import type { CheckKind } from '../model/test-case.ts';
import type { Match } from './matcher.ts';
import { alwaysHolds } from './vacuous.ts';

export function kindOf(
  { role, library }: Match,
  links: Link[],
  head: Expression | undefined,
  { isDiscarded, holdsChecks, isRecorded }: Record<'isDiscarded' | 'holdsChecks' | 'isRecorded', boolean>,
): CheckKind | undefined {
  const onValue = isRecorded ? 'interaction' : 'outcome';
  switch (role) {
    case 'container':
      return holdsChecks || links.at(-1)?.call?.args.length === 0 ? undefined : onValue;
    case 'unfinished': {
      if (isDiscarded) return 'vacuous';
      // Stored or returned, it is finished somewhere else.
      return library?.isMocking ? 'interaction' : onValue;
    }
    case 'interaction':
      return 'interaction';
    case 'outcome':
      return alwaysHolds(links, head) ? 'vacuous' : onValue;
    default:
      return undefined;
  }
}

/** Whether throwing this is a check. With `throwFails`, any exception may be a way to write `fail()`. */
export function throwChecks(exception: Call, throwFails: boolean): boolean {
  const thrown = chainOf(exception).links.at(-1)?.name ?? '';
  const isStub = /^(NotImplemented|Unsupported|NotSupported|Skip|TestAborted)/.test(thrown);
  // It only passes on an exception that was caught.
  const cause = exception.args.at(-1);
  if (cause?.kind === 'name' && /^(e|ex|err|error|t|cause|exception)$/.test(cause.name)) return false;
  return /Assert|Xunit/.test(thrown) || (throwFails && !isStub);
}

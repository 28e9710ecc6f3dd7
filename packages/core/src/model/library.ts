import type { Import, Lambda, Link } from '../syntax/expression.ts';
import type { Variable } from '../syntax/scope.ts';
import type { HelperCall } from './facts.ts';

/** In a name, `*` stands for any letters. */
export type Names = readonly string[];

/** Among the neighbours of a link: the chain starts or ends here. */
export const NOTHING = '';

/** A call's arguments: none, a function first, or one or several values. */
export type Arguments = 'nothing' | 'function' | 'value' | 'values';

/** Picks out one link of a chain such as `expect(x).not.toBe(y)`. Every part that is given must hold. */
export interface Pattern {
  /** The link is a call of one of these. */
  call?: Names;
  /** The link is one of these, and is not called. */
  read?: Names;
  /** The link is one of these, called or not. */
  name?: Names;
  except?: Names;
  takes?: readonly Arguments[];
  /** The link before it. With `onType`, either will do. */
  on?: Names;
  /** The type of the variable that the chain starts from. */
  onType?: Names;
  /** Some earlier link. */
  after?: Names;
  notAfter?: Names;
  /** The link after it. */
  next?: Names;
  notNext?: Names;
  /** Some later link. */
  before?: Names;
  notBefore?: Names;
  /** Every later link, if it has any. */
  onlyBefore?: Names;
}

/** What the chains of one assertion or mocking library mean. */
export interface Library {
  name: string;
  /** The table applies only to files that contain one of these texts, as its names are common ones. */
  onlyWith?: readonly string[];
  notWith?: readonly string[];
  /** Its checks are about calls, also one that is finished somewhere else. */
  isMocking?: true;
  /** A test that uses one of these has told a mock which effects to expect, and its check on that mock is pinned. */
  effects?: Names;
  /** Such a call lays down one that a check on the whole mock expects: `On("Send", 403)`. */
  expectsBy?: Names;
  /**
   * How its interaction checks name the call, if not by repeating it or by taking the spy: as what they are
   * called on (`send.assert_called_with(403)`), by a text (`AssertCalled("Send", 403)`), or in the next link.
   */
  namesCallBy?: 'receiver' | 'text' | 'next';
  /** Arranges a mock. It is no check, and its callbacks receive the mock's arguments. */
  stubbing?: Pattern[];
  /** Only runs or groups the checks inside it, and is an outcome check if there are none. */
  container?: Pattern[];
  /** Starts a check and does not finish it. */
  unfinished?: Pattern[];
  /** Checks nothing unless its result is awaited, returned or given a callback. */
  lazy?: Pattern[];
  interaction?: Pattern[];
  /** Runs its callback later or elsewhere, so that a failure there reaches the test only if that waits for it. */
  detaches?: Pattern[];
  /** Expects its callback to throw, and may take a failed check for that. */
  catches?: Pattern[];
  /** Takes the fixed value with which a mock is to answer. */
  answers?: Names;
  /** Arranges a mock that the library verifies unasked. It is an interaction check in a test that has no other. */
  implied?: Pattern[];
  /** Runs code that no call leads to, such as a scenario's steps. */
  opaque?: Pattern[];
  /** It picks the call that takes the value under test, if that is an argument. */
  outcome?: Pattern[];
  /** An outcome check only where the test uses its value for nothing. */
  statement?: Pattern[];
  /** Reads what a mock recorded, so that any check on it is an interaction check. */
  recorded?: Pattern[];
  /** Has a mock record into the variable that the chain starts from. */
  fillsReceiver?: Pattern[];
  /** Has a mock record into the variable that it is given. */
  fillsArgument?: Pattern[];
  /** As an argument of a check on a call, it matches any value. */
  wildcard?: Pattern[];
  /** As a check, it shows only that something exists or gave no error. */
  trivial?: Pattern[];
  /** Says that a call did not happen. */
  never?: Pattern[];
}

/** A chain from the name that matters: without `this`, and without the package before a class. */
export interface RootedChain {
  links: Link[];
  variable?: Variable;
  /** The package that was taken off, with its last dot. */
  qualifier?: string;
}

/** What a language's mocking libraries add to the words in which all speak of calls. */
export interface CallWords {
  /** From such a word on, a chain speaks of the calls and no longer names the function. */
  aboutCalls?: RegExp;
  /** It finishes a check, and is not the function that is checked. */
  checks?: RegExp;
  /** It makes a spy of the function that its second argument names. */
  spies?: RegExp;
  /** It takes an argument out of a captor. */
  captures?: RegExp;
  /** It reads or checks the length of a list. */
  length?: RegExp;
}

/** All that check analysis needs to know of a language. */
export interface CheckRules {
  libraries: readonly Library[];
  callWords: CallWords;
  /** The first parts of the package names under which libraries may be spelled out. */
  packageRoots: Names;
  /** The names of the exceptions that a failed check is one of. */
  failures?: RegExp;
  /** Exceptions of its test frameworks that do not have "Assert" in their names. */
  ownFailures?: RegExp;
  /** Whether a test may wait for a detached callback, given the `rest` of its text. Absent where waiting brings no failure back. */
  mayWait?(test: Lambda, rest: string): boolean;
  /** The name under which the tables know an import, if that is not the one that the file uses. */
  tableName(imported: Import): string | undefined;
  /** Where to look for the function that a link calls, if it may hold checks. A test's last call always may. */
  foreignCall(chain: RootedChain, index: number, isLast: boolean): Pick<HelperCall, 'name' | 'owner'> | undefined;
}

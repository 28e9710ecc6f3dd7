/**
 * A library's table. Its patterns read a chain's signature: the names joined by dots, each call
 * followed by `()`, `(_)` with arguments, or `(=>)` when the first is a function. A variable of a
 * known type starts with that type: `<Mock>store.Verify(=>)`.
 */
export interface Library {
  name: string;
  /** Arranges a mock. It is no check, and its callbacks receive the mock's arguments. */
  stubbing?: RegExp;
  /** Only runs or groups the checks inside it, and is an outcome check if there are none. */
  container?: RegExp;
  /** Starts a check and does not finish it. */
  unfinished?: RegExp;
  interaction?: RegExp;
  /** A match starts at the call that takes the value under test, if that is an argument. */
  outcome?: RegExp;
  /** An outcome check only where the test uses its value for nothing. */
  statement?: RegExp;
  /** Reads what a mock recorded, so that any check on it is an interaction check. */
  recorded?: RegExp;
  /** The table applies only to files that contain this, as its names are common ones. */
  onlyWith?: RegExp;
  /** The table does not apply to files that contain this. */
  notWith?: RegExp;
}

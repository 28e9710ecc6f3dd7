/** What `prove` has seen of each guard. Tests are given by id. */

/** Why a guard's state is not known, with what to do about it. */
export const CAUSES = {
  untried: 'it was not tried; run methodatlas prove',
  'left-out': 'this proof was told to leave it out',
  budget: 'the time was up; run prove again, which goes on from here',
  language: 'guards in its language cannot be tried yet',
  form: 'it has a form that cannot be switched off; remove it by hand and run the tests',
  answered: 'it may have refused in a way that no switch can undo; remove it by hand and run the tests',
  unseen:
    'no test was seen to run its code; give prove a command that runs it on this machine, under a known runner (on the JVM, the JUnit Platform)',
  unswitched: 'tests ran a built copy of its file; have them load the source',
  'not-run':
    'tests that may reach it did not run, or failed at once; run them in the same command, or name them in "exclude"',
  failing: 'it refused in a test that fails; mend that test',
  unstable: 'its test gives no steady result when it is run again; make that test independent of others and of chance',
  snapshot: 'only a snapshot notices, and the command updates snapshots; run the tests without -u',
  timeout: 'its test did not end once the guard was off; give that test a time limit of its own',
  stale: 'the code changed during the run; run prove again',
} as const;
export type Cause = keyof typeof CAUSES;

export interface Experiment {
  guardId: string;
  reachedBy: string[];
  /** Set-up that tests share has met it. */
  isReachedInSetUp?: true;
  /** The passing tests in which it refused. */
  refused: string[];
  /** Those that fail when it lets through, with the first line of the failure. */
  noticed: { test: string; message?: string }[];
  /** Those that are known to pass all the same. */
  unnoticed: string[];
  /** Tests that it refuses only once an earlier guard is off, and that pass then too. */
  shadowed: { test: string; by: string }[];
  /** Why it is not known whether any other test would notice. */
  cause?: Cause;
  /** Some tests that the cause is about. */
  about?: string[];
}

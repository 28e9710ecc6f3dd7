/** Turns a recording into the trials that it calls for. A guard that never refused needs none. */
import type { Launch } from '../model/journal.ts';
import { isOutermost, takesWholeCommand } from '../runners/journal-tests.ts';
import { groupBy } from '../support/collections.ts';
import { groupKey, type Journal, type JournalTest, refusing } from './journal.ts';
import type { Suite, Trial } from './schedule.ts';

/** A test that was run again counts by all of its attempts. */
export function steadyTests(tests: readonly JournalTest[]): JournalTest[] {
  return [...groupBy(tests, ({ launch, key }) => `${launch} ${key}`).values()].flatMap((attempts) =>
    attempts.every(({ end }) => end?.status === 'passed') ? attempts.slice(0, 1) : [],
  );
}

/** The longest that a test, or the set-up between two, has taken. Clocks are each process's own, so this may be too long. */
function longestOf(tests: readonly JournalTest[], wholeMs: number): number {
  const inTests = tests.map(({ at, end }) => (end?.at ?? at) - at);
  const longest = inTests.reduce((most, time) => Math.max(most, time), 0);
  const outside = wholeMs - inTests.reduce((sum, time) => sum + time, 0);
  return Math.min(wholeMs, Math.max(longest, outside));
}

export function suitesOf(
  { tests, shared }: Journal,
  isWanted: (guard: number) => boolean,
  recording: { wholeMs: number; launchOf: (id: string) => Launch; whole?: Launch },
): Suite[] {
  return [...groupBy(steadyTests(tests), ({ launch }) => launch)].flatMap(([id, own]) => {
    const trials = [
      ...own.flatMap((test) =>
        refusing(test.meetings)
          .filter(isWanted)
          .map((guard): Trial => ({ guard, tests: [test], isShared: false })),
      ),
      ...[...groupBy(own.filter(isOutermost), groupKey)].flatMap(([group, inGroup]) =>
        refusing(shared.get(group))
          .filter(isWanted)
          .map((guard): Trial => ({ guard, tests: inGroup, isShared: true })),
      ),
    ];
    if (trials.length === 0) return [];
    const whole = own.some(takesWholeCommand) ? recording.whole : undefined;
    return { launch: recording.launchOf(id), whole, longestMs: longestOf(own, recording.wholeMs), tests: own, trials };
  });
}

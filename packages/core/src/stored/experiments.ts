/** What `prove` showed, in a stored report and in a merge. */
import * as z from 'zod/mini';
import { type Cause, CAUSES, type Experiment } from '../model/experiment.ts';
import { groupBy, unique } from '../support/collections.ts';
import { compareText } from '../support/text.ts';

const text = z.string();
const texts = z.array(text);

export const experimentsSchema = z.array(
  z.object({
    guardId: text,
    reachedBy: texts,
    refused: texts,
    noticed: z.array(z.object({ test: text, message: z.optional(text) })),
    unnoticed: texts,
    shadowed: z.array(z.object({ test: text, by: text })),
    cause: z.optional(z.enum(Object.keys(CAUSES) as Cause[])),
    about: z.optional(texts),
  }),
);

/** These say only that a part did not look. */
const isSilent = ({ cause }: Experiment): boolean => cause === 'left-out' || cause === 'unseen' || cause === 'not-run';

function mergeOne(guardId: string, given: readonly Experiment[]): Experiment {
  const parts = given.toSorted(
    (a, b) =>
      Number(a.cause === 'left-out') - Number(b.cause === 'left-out') ||
      compareText(JSON.stringify(a), JSON.stringify(b)),
  );
  const all = (list: 'reachedBy' | 'refused' | 'unnoticed'): string[] =>
    unique(parts.flatMap((part) => part[list])).sort(compareText);
  const noticed = new Map(parts.flatMap((part) => part.noticed).map((each) => [each.test, each]));
  // A part without a cause has run all the tests that could notice.
  const doubt =
    parts.find((part) => part.cause && !isSilent(part)) ?? (parts.every(({ cause }) => cause) ? parts[0] : undefined);
  return {
    guardId,
    reachedBy: all('reachedBy'),
    isReachedInSetUp: parts.some(({ isReachedInSetUp }) => isReachedInSetUp) || undefined,
    refused: all('refused'),
    noticed: [...noticed.values()],
    unnoticed: all('unnoticed').filter((id) => !noticed.has(id)),
    shadowed: [
      ...new Map(parts.flatMap((part) => part.shadowed).map((each) => [`${each.test} ${each.by}`, each])).values(),
    ],
    cause: noticed.size > 0 ? undefined : doubt?.cause,
    about: noticed.size > 0 ? undefined : doubt?.about,
  };
}

export function mergeExperiments(parts: readonly (Experiment[] | undefined)[]): Experiment[] | undefined {
  const byGuard = groupBy(
    parts.flatMap((part) => part ?? []),
    ({ guardId }) => guardId,
  );
  return parts.some(Boolean)
    ? [...byGuard].sort(([a], [b]) => compareText(a, b)).map(([id, same]) => mergeOne(id, same))
    : undefined;
}

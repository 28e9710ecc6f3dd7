/** The guards in a stored report or baseline, and their merge. */
import * as z from 'zod/mini';
import type { KnownGuards } from '../model/baseline.ts';
import { GUARD_KINDS, type GuardChange, type Survey, UNFOLLOWED_CAUSES } from '../model/survey.ts';
import { byPlace, compareText } from '../support/text.ts';

const text = z.string();
const texts = z.array(text);
const place = { file: text, line: z.number() };
const guard = {
  id: text,
  file: text,
  kind: z.enum(GUARD_KINDS),
  text: z.optional(text),
  within: text,
  spelling: text,
  shape: text,
  isList: z.optional(z.boolean()),
  before: z.optional(text),
};
const entryPoint = {
  method: text,
  path: text,
  file: text,
  handler: z.optional(text),
  guards: texts,
  exemptions: z.optional(texts),
};

export const surveySchema = z.object({
  guards: z.array(z.object({ ...guard, ...place })),
  entryPoints: z.array(z.object({ ...entryPoint, ...place })),
  unfollowed: z.array(
    z.object({ ...place, cause: z.enum(Object.keys(UNFOLLOWED_CAUSES) as (keyof typeof UNFOLLOWED_CAUSES)[]) }),
  ),
});

export const guardChangesSchema = z.array(
  z.object({
    ...place,
    kind: z.enum(['removed', 'lifted', 'exempted', 'unread', 'changed']),
    guardId: text,
    subjects: texts,
  }),
);

export const knownGuardsShape = {
  guards: z.optional(z.array(z.object(guard))),
  entryPoints: z.optional(z.array(z.object(entryPoint))),
};

export function knownGuardsIn({
  guards,
  entryPoints = [],
}: z.infer<z.ZodMiniObject<typeof knownGuardsShape>>): KnownGuards | undefined {
  return (
    guards && {
      guards: guards.map((each) => ({ ...each, line: 1 })),
      entryPoints: entryPoints.map((each) => ({ ...each, line: 1 })),
    }
  );
}

/** One line each, without line numbers. */
export const guardLines = ({ guards }: KnownGuards): string[] =>
  guards.map(({ file, within, kind, text: code, before, id, spelling, shape, isList }) =>
    JSON.stringify({ file, within, kind, text: code, before, id, spelling, shape, isList }),
  );

export const entryPointLines = ({ entryPoints }: KnownGuards): string[] =>
  entryPoints.map(({ file, path, method, handler, exemptions, guards }) =>
    JSON.stringify({ file, path, method, handler, exemptions, guards }),
  );

const onceEach = <T>(items: readonly T[], keyOf: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

/** Each part has read the whole project, so parts of the same code agree.  */
export function mergeSurveys(given: readonly Survey[]): Survey | undefined {
  const parts = given
    .toSorted((a, b) => b.guards.length - a.guards.length || compareText(JSON.stringify(a), JSON.stringify(b)))
    .reverse();
  if (parts.length === 0) return undefined;
  const dismissed = onceEach(
    parts.flatMap((part) => part.dismissed ?? []),
    ({ id }) => id,
  );
  return {
    guards: onceEach(
      parts.flatMap(({ guards }) => guards),
      ({ id }) => id,
    )
      .filter(({ id }) => !dismissed.some((each) => each.id === id))
      .sort(byPlace),
    entryPoints: onceEach(
      parts.flatMap(({ entryPoints }) => entryPoints),
      ({ file, line, method, path }) => `${file} ${line} ${method} ${path}`,
    ).sort(byPlace),
    unfollowed: onceEach(
      parts.flatMap(({ unfollowed }) => unfollowed),
      (each) => JSON.stringify(each),
    ).sort(byPlace),
    dismissed: dismissed.length > 0 ? dismissed : undefined,
  };
}

export function mergeGuardChanges(parts: readonly (GuardChange[] | undefined)[]): GuardChange[] | undefined {
  return parts.some(Boolean)
    ? onceEach(
        parts.flatMap((part) => part ?? []),
        ({ kind, guardId }) => `${kind} ${guardId}`,
      ).sort(byPlace)
    : undefined;
}

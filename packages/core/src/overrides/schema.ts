import { distance } from 'fastest-levenshtein';
import * as z from 'zod/mini';
import type { OverrideEntry } from '../model/decision.ts';
import { isRuleName } from '../model/finding.ts';
import { asMeant, dottedKey, isRecord, type Problem, problemsOf } from '../support/validation.ts';

const text = z.optional(z.string());
const texts = z.optional(z.array(z.string()));
const day = z.optional(z.iso.date({ error: 'a date written as YYYY-MM-DD' }));

const entrySchema = z.strictObject({
  fqcn: text,
  file: text,
  method: text,
  testId: text,
  securityRelevant: z.optional(z.boolean()),
  tags: texts,
  displayName: text,
  reason: text,
  accept: z.optional(
    z.array(z.string().check(z.refine(isRuleName, { error: 'a rule such as placebo or security-test/skipped' }))),
  ),
  checks: z.optional(z.enum(['sound'])),
  controls: texts,
  expires: day,
  testHash: z.optional(
    z.string().check(z.regex(/^[\da-f]{64}$/i, { error: 'the 64 characters of the test_hash column' })),
  ),
  by: text,
  date: day,
  ticket: text,
  justification: text,
  note: z.optional(z.unknown()),
}) satisfies z.ZodMiniType<OverrideEntry>;
const fileSchema = z.strictObject({ overrides: z.optional(z.array(entrySchema)) });

export type WrittenEntry = z.infer<typeof entrySchema>;
export const ENTRY_KEYS = Object.keys(entrySchema.shape) as (keyof WrittenEntry)[];

/** People write `tags: security, auth`, or paste `security;auth` from the CSV. */
const splitList = (items: unknown, keepsCase: boolean): unknown =>
  Array.isArray(items)
    ? items.flatMap((item: unknown) =>
        typeof item === 'string' ? (keepsCase ? item : item.toLowerCase()).split(/\s*[,;]\s*/).filter(Boolean) : [item],
      )
    : items;

/** The Java tool allows any other key. One that may be a slip for a known key is refused, as the entry would mean more than was meant. */
function isUsersOwn(key: string): boolean {
  const name = key.toLowerCase().replace(/[-_ ]/g, '');
  const isNear = ENTRY_KEYS.some((known) => distance(name, known.toLowerCase()) <= (known.length > 4 ? 2 : 1));
  return (
    !isNear && !/test|method|name|class|path|file|until|expir|secur|relevant|hash|tag|accept|check|control/.test(name)
  );
}

/** The entries of an override file's value. A problem's path starts with `overrides` and the entry's index. */
export function checkEntries(
  value: unknown,
  refuse: (problems: Problem[]) => Error,
  ignore?: (index: number, key: string) => void,
): WrittenEntry[] {
  const meant = asMeant(value ?? {}, fileSchema);
  if (isRecord(meant) && Array.isArray(meant.overrides))
    for (const entry of meant.overrides.filter(isRecord))
      for (const key of ['tags', 'accept', 'controls']) entry[key] &&= splitList(entry[key], key === 'controls');
  if (ignore && isRecord(meant) && Array.isArray(meant.overrides))
    meant.overrides = meant.overrides.map((entry: unknown, index) => {
      if (!isRecord(entry)) return entry;
      for (const key of Object.keys(entry).filter(isUsersOwn)) ignore(index, key);
      return Object.fromEntries(Object.entries(entry).filter(([key]) => !isUsersOwn(key)));
    });
  const parsed = fileSchema.safeParse(meant, { reportInput: true });
  if (!parsed.success)
    throw refuse(
      problemsOf(parsed.error.issues, fileSchema, (keys) => dottedKey(keys.length > 2 ? keys.slice(2) : keys)),
    );

  const entries = parsed.data.overrides ?? [];
  const problems = entries.flatMap((entry, index): Problem[] =>
    (entry.fqcn ?? entry.file) ? [] : [{ path: ['overrides', index], message: 'an entry needs "fqcn" or "file"' }],
  );
  if (problems.length > 0) throw refuse(problems);
  return entries.map((entry) => ({
    ...entry,
    fqcn: entry.fqcn?.trim(),
    method: entry.method?.trim(),
    file: entry.file?.trim().replaceAll('\\', '/').replace(/^\.\//, ''),
  }));
}

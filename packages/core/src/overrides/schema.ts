import * as z from 'zod/mini';
import type { OverrideEntry } from '../model/decision.ts';
import { isRuleName } from '../support/rule-names.ts';
import { asMeant, dottedKey, isRecord, type Problem, problemsOf } from '../support/validation.ts';

const text = z.optional(z.string());
const texts = z.optional(z.array(z.string()));
const day = z.optional(z.iso.date({ error: 'a date written as YYYY-MM-DD' }));

const entrySchema = z.strictObject({
  fqcn: text,
  file: text,
  method: text,
  testId: text,
  guardId: text,
  control: text,
  securityRelevant: z.optional(z.boolean()),
  tags: texts,
  displayName: text,
  reason: text,
  accept: z.optional(
    z.array(z.string().check(z.refine(isRuleName, { error: 'a rule such as placebo or security-test/skipped' }))),
  ),
  checks: z.optional(z.enum(['sound', 'weak'])),
  controls: texts,
  notControls: texts,
  notApplicable: text,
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

/** The entries of an override file's value. A problem's path starts with `overrides` and the entry's index. */
export function checkEntries(value: unknown, refuse: (problems: Problem[]) => Error): WrittenEntry[] {
  const meant = asMeant(value ?? {}, fileSchema);
  if (isRecord(meant) && Array.isArray(meant.overrides))
    for (const entry of meant.overrides.filter(isRecord))
      for (const key of ['tags', 'accept', 'controls', 'notControls'])
        entry[key] &&= splitList(entry[key], /controls/i.test(key));

  const parsed = fileSchema.safeParse(meant, { reportInput: true });
  if (!parsed.success)
    throw refuse(
      problemsOf(parsed.error.issues, fileSchema, (keys) => dottedKey(keys.length > 2 ? keys.slice(2) : keys)).map(
        (problem) =>
          problem.unknown?.kind === 'key' && problem.path.length > 2
            ? { ...problem, message: `${problem.message}. Put remarks of your own under "note"` }
            : problem,
      ),
    );

  const entries = parsed.data.overrides ?? [];
  const problems = entries.flatMap(({ fqcn, file, guardId, control, notApplicable }, index): Problem[] => {
    const path = ['overrides', index];
    if (!control !== !notApplicable)
      return [{ path, message: '"control" and "notApplicable" go together. To link a test, write "controls"' }];
    return (fqcn ?? file ?? guardId ?? control)
      ? []
      : [{ path, message: 'an entry needs "fqcn" or "file", or "guardId"' }];
  });
  if (problems.length > 0) throw refuse(problems);
  return entries.map((entry) => ({
    ...entry,
    fqcn: entry.fqcn?.trim(),
    method: entry.method?.trim(),
    guardId: entry.guardId?.trim(),
    file: entry.file?.trim().replaceAll('\\', '/').replace(/^\.\//, ''),
  }));
}

import * as z from 'zod/mini';
import { isRuleName } from '../model/finding.ts';
import { asMeant, dottedKey, isRecord, type Problem, problemsOf } from '../support/validation.ts';
import { readYamlFile } from '../support/yaml-file.ts';

const text = z.optional(z.string());

const entrySchema = z.strictObject({
  fqcn: text,
  file: text,
  method: text,
  securityRelevant: z.optional(z.boolean()),
  tags: z.optional(z.array(z.string())),
  displayName: text,
  reason: text,
  note: z.optional(z.unknown()),
  accept: z.optional(
    z.array(z.string().check(z.refine(isRuleName, { error: 'a rule such as placebo or security-test/skipped' }))),
  ),
  expires: z.optional(z.iso.date({ error: 'a date written as YYYY-MM-DD' })),
  testHash: z.optional(
    z.string().check(z.regex(/^[\da-f]{64}$/i, { error: 'the 64 characters of the test_hash column' })),
  ),
});
const fileSchema = z.strictObject({ overrides: z.optional(z.array(entrySchema)) });

export type Override = Omit<z.infer<typeof entrySchema>, 'note'> & { line: number };

/** People write `tags: security, auth`, or paste `security;auth` from the CSV. */
const splitList = (items: unknown): unknown =>
  Array.isArray(items)
    ? items.flatMap((item: unknown) =>
        typeof item === 'string'
          ? item
              .toLowerCase()
              .split(/\s*[,;]\s*/)
              .filter(Boolean)
          : [item],
      )
    : items;

export function readOverrideFile(path: string): Override[] {
  const file = readYamlFile(path, 'override file');
  const meant = asMeant(file.value ?? {}, fileSchema);
  if (isRecord(meant) && Array.isArray(meant.overrides))
    for (const entry of meant.overrides.filter(isRecord))
      for (const key of ['tags', 'accept']) entry[key] &&= splitList(entry[key]);
  const parsed = fileSchema.safeParse(meant, { reportInput: true });
  if (!parsed.success)
    throw file.refusal(
      problemsOf(parsed.error.issues, fileSchema, (keys) => dottedKey(keys.length > 2 ? keys.slice(2) : keys)),
    );

  const entries = parsed.data.overrides ?? [];
  const problems = entries.flatMap((entry, index): Problem[] =>
    (entry.fqcn ?? entry.file) ? [] : [{ path: ['overrides', index], message: 'an entry needs "fqcn" or "file"' }],
  );
  if (problems.length > 0) throw file.refusal(problems);
  return entries.map((entry, index) => ({
    ...entry,
    // It is for the file's readers, and must reach no output.
    note: undefined,
    fqcn: entry.fqcn?.trim(),
    method: entry.method?.trim(),
    file: entry.file?.trim().replaceAll('\\', '/').replace(/^\.\//, ''),
    line: file.lineOf(['overrides', index]),
  }));
}

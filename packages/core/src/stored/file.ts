/** What reading every stored JSON file has in common. */
import type * as z from 'zod/mini';
import { UsageError } from '../support/errors.ts';
import { readUserFile } from '../support/text.ts';
import { isRecord } from '../support/validation.ts';

export interface StoredFile {
  value: Record<string, unknown>;
  refuse: (cause: string) => UsageError;
}

/** `what` names it in errors. */
export function openStored(path: string, what: string): StoredFile {
  const refuse = (cause: string): UsageError => new UsageError(`The ${what} ${path} ${cause}.`);
  const json = readUserFile(path, what);
  try {
    const value: unknown = JSON.parse(json);
    return { value: isRecord(value) ? value : {}, refuse };
  } catch {
    throw refuse(
      /^<{7} /m.test(json)
        ? 'holds the markers of a merge conflict. Resolve it, or write the file again'
        : 'is damaged: it is not whole JSON. Restore it, or write it again',
    );
  }
}

export function checkVersion({ value: { formatVersion }, refuse }: StoredFile, newest: number): number {
  if (typeof formatVersion !== 'number')
    throw refuse('is not a file that "methodatlas report", "methodatlas baseline" or an integration wrote');
  if (formatVersion > newest)
    throw refuse(`has the newer format ${formatVersion}; this release reads up to ${newest}. Upgrade MethodAtlas`);
  return formatVersion;
}

export function checkStored<T>({ value, refuse }: StoredFile, schema: z.ZodMiniType<T>): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw refuse(`is damaged at ${parsed.error.issues[0]?.path.map(String).join('.') ?? ''}`);
  return parsed.data;
}

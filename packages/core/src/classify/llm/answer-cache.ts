import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Verdict } from '../../model/classification.ts';
import type { TestCase } from '../../model/test-case.ts';
import { describeError, errorCode, UsageError } from '../../support/errors.ts';
import { writeWhole } from '../../support/files.ts';
import type { Log } from '../../support/terminal.ts';
import { compareText, readUserFile } from '../../support/text.ts';
import { isRecord } from '../../support/validation.ts';

const share = z.number().check(z.gte(0), z.lte(1));
const storedSchema = z.object({
  formatVersion: z.literal([1, 2]),
  key: z.string(),
  file: z.string(),
  method: z.string(),
  verdict: z.object({
    kind: z.enum(['security', 'not-security']),
    by: z.string(),
    tags: z.array(z.string()),
    displayName: z.optional(z.string()),
    reason: z.string(),
    confidence: share,
    modelScore: z.optional(share),
    // Since format 2.
    sections: z.optional(z.array(z.string())),
  }),
});
type Stored = z.infer<typeof storedSchema>;

function parseStored(json: string): Stored | 'newer' | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return isRecord(value) && Number(value.formatVersion) > 2 ? 'newer' : storedSchema.safeParse(value).data;
  } catch {
    return undefined;
  }
}

/**
 * A model's validated answers. In the cache folder each has a file of its own, written as it
 * arrives, so that a kill loses none and parallel runs need no lock.
 */
export class AnswerCache {
  private readonly committed = new Map<string, Stored>();
  private readonly used = new Map<string, Stored>();
  private isWritable = true;

  constructor(
    private readonly folder: string | undefined,
    private readonly log: Log,
  ) {}

  /** The classifiers whose answers the loaded file holds. */
  get classifiers(): string[] {
    return [...new Set([...this.committed.values()].map(({ verdict }) => verdict.by))];
  }

  load(path: string): void {
    for (const stored of this.readLines(path)) this.committed.set(stored.key, stored);
  }

  /** Whichever key finds it, it is kept under the first. */
  get(keys: readonly string[], test: TestCase): Verdict | undefined {
    const stored = keys.reduce<Stored | undefined>(
      (found, key) => found ?? this.committed.get(key) ?? this.readEntry(key),
      undefined,
    );
    const verdict: Verdict | undefined = stored && { ...stored.verdict, origin: 'llm' };
    if (verdict) this.remember(keys[0] ?? '', test, verdict);
    return verdict;
  }

  set(key: string, test: TestCase, verdict: Verdict): void {
    const stored = this.remember(key, test, verdict);
    if (this.folder === undefined || !this.isWritable) return;
    try {
      writeWhole(this.pathOf(this.folder, key), [JSON.stringify(stored)]);
    } catch (error) {
      this.isWritable = false;
      this.log.warn(`${describeError(error)} The model's answers are not cached.`);
    }
  }

  /** Writes this scan's answers, and keeps those that the file has for tests outside the scan. */
  export(path: string, keeps: (file: string, by: string) => boolean): void {
    const others = existsSync(path)
      ? this.readLines(path).filter(({ file, key, verdict }) => keeps(file, verdict.by) && !this.used.has(key))
      : [];
    const lines = [...others, ...this.used.values()]
      .sort((a, b) => compareText(a.key, b.key))
      .map((stored) => `${JSON.stringify(stored)}\n`);
    writeWhole(path, lines);
  }

  private remember(key: string, { file, method }: TestCase, verdict: Verdict): Stored {
    // Parsing fixes the order of the keys, wherever the verdict came from.
    const stored = storedSchema.parse({ formatVersion: verdict.sections ? 2 : 1, key, file, method, verdict });
    this.used.set(key, stored);
    return stored;
  }

  private pathOf(folder: string, key: string): string {
    return join(folder, 'answers', key.slice(0, 2), `${key}.json`);
  }

  private readEntry(key: string): Stored | undefined {
    if (this.folder === undefined) return undefined;
    const path = this.pathOf(this.folder, key);
    try {
      const stored = parseStored(readFileSync(path, 'utf8'));
      if (stored === 'newer') return undefined;
      if (stored?.key === key) return stored;
    } catch (error) {
      if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    }
    this.log.warn(`The cached answer ${path} is damaged, and is not used.`);
    return undefined;
  }

  private readLines(path: string): Stored[] {
    const damaged: number[] = [];
    const lines = readUserFile(path, 'answer cache')
      .split('\n')
      .flatMap((line, index) => {
        if (line.trim() === '') return [];
        const stored = parseStored(line);
        if (stored === 'newer')
          throw new UsageError(`The answer cache ${path} has a newer format. Upgrade MethodAtlas.`);
        if (!stored) damaged.push(index + 1);
        return stored ?? [];
      });
    if (damaged.length > 0)
      this.log.warn(
        `The answer cache ${path} is damaged at line ${damaged.slice(0, 10).join(', ')}. Those answers are not used.`,
      );
    return lines;
  }
}

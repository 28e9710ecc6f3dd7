import * as z from 'zod/mini';
import type { Atlas } from '../model/atlas.ts';
import { PRIORITIES } from '../model/finding.ts';
import { UsageError } from '../support/errors.ts';
import { readUserFile } from '../support/text.ts';
import { isRecord } from '../support/validation.ts';

const FORMAT_VERSION = 1;

const text = z.string();
const texts = z.array(text);
const number = z.number();
const place = { file: text, line: number };
const execution = z.object({
  name: text,
  file: text,
  status: z.enum(['passed', 'failed', 'flaky', 'skipped', 'todo']),
});

const testCase = z.object({
  ...place,
  id: text,
  language: z.enum(['java', 'csharp', 'javascript']),
  sourceRoot: text,
  fqcn: text,
  method: text,
  startLine: number,
  startColumn: number,
  endLine: number,
  endColumn: number,
  tags: texts,
  displayName: z.optional(text),
  declaredSkip: z.optional(z.enum(['skipped', 'todo'])),
  contentHash: text,
  testHash: text,
  bodyHash: text,
  checks: z.array(
    z.object({
      kind: z.enum(['outcome', 'interaction', 'vacuous']),
      library: text,
      line: number,
      via: z.optional(text),
    }),
  ),
  unresolvedHelpers: z.optional(texts),
});

const classification = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('unclassified'), reason: z.optional(text) }),
  z.object({
    kind: z.enum(['security', 'not-security']),
    by: text,
    tags: texts,
    displayName: z.optional(text),
    reason: text,
    confidence: number,
    modelScore: z.optional(number),
  }),
]);

const outcome = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('matched'), executions: z.array(execution) }),
  z.object({ kind: z.enum(['ambiguous', 'not-run', 'no-results']) }),
]);

const reportSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  provenance: z.object({
    toolVersion: text,
    timestamp: text,
    project: text,
    revision: z.optional(text),
    dirty: z.optional(z.boolean()),
    taxonomy: text,
    categories: texts,
    paths: texts,
    shard: z.optional(z.object({ index: number, count: z.int().check(z.lte(9999)) })),
    caveats: texts,
  }),
  files: texts,
  entries: z.array(
    z.object({ test: testCase, classification, outcome, accepted: z.optional(texts), source: z.optional(text) }),
  ),
  unmatched: z.array(execution),
  diagnostics: z.array(
    z.object({ kind: z.enum(['source', 'results']), file: text, line: z.optional(number), message: text }),
  ),
  overrides: z.array(
    z.object({ ...place, target: text, state: z.enum(['applied', 'expired', 'changed', 'unmatched', 'elsewhere']) }),
  ),
  findings: z.array(
    z.object({
      ...place,
      rule: text,
      level: z.enum(['error', 'warning', 'note']),
      priority: z.enum(PRIORITIES),
      message: text,
      fingerprint: text,
    }),
  ),
}) satisfies z.ZodMiniType<Atlas>;

/** Reads a `methodatlas.json`; `what` says in errors whether it is a baseline or a part to merge. */
export function readStoredReport(path: string, what: string): Atlas {
  const refuse = (cause: string): UsageError => new UsageError(`The ${what} ${path} ${cause}.`);
  const json = readUserFile(path, what);
  let stored: unknown;
  try {
    stored = JSON.parse(json);
  } catch {
    throw refuse('is damaged: it is not whole JSON');
  }
  if (!isRecord(stored) || typeof stored.formatVersion !== 'number')
    throw refuse('is not a methodatlas.json, as "methodatlas report" and the integrations write it');
  if (stored.formatVersion > FORMAT_VERSION)
    throw refuse(
      `has the newer format ${stored.formatVersion}; this release reads up to ${FORMAT_VERSION}. Upgrade MethodAtlas`,
    );
  const [issue] = reportSchema.safeParse(stored).error?.issues ?? [];
  if (issue) throw refuse(`is damaged at ${issue.path.map(String).join('.')}`);
  // The original is kept, with its order of keys and any that the schema does not name.
  return stored as unknown as Atlas;
}

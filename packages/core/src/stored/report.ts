import * as z from 'zod/mini';
import { type Atlas, INPUT_ROLES, REPORT_FORMAT } from '../model/atlas.ts';
import { ORIGINS } from '../model/classification.ts';
import { CONTROL_STATES, PROOFS } from '../model/control.ts';
import { PRIORITIES } from '../model/finding.ts';
import { CHANGES } from '../model/guard.ts';
import { experimentsSchema } from './experiments.ts';
import { checkStored, checkVersion, openStored, type StoredFile } from './file.ts';
import { guardChangesSchema, surveySchema } from './survey.ts';
import { upgraded } from './upgrade.ts';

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
  language: text,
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
      shows: z.optional(z.enum(['outcome', 'pinned', 'hollow', 'trivial'])),
      why: z.optional(text),
      isDemoted: z.optional(z.literal(true)),
      isUncertain: z.optional(z.literal(true)),
      expects: z.optional(text),
    }),
  ),
  unresolvedHelpers: z.optional(texts),
  rows: z.optional(texts),
  knownFrom: z.optional(z.enum(['results', 'results-and-file'])),
});

const classification = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('unclassified'), reason: z.optional(text) }),
  z.object({
    kind: z.enum(['security', 'not-security']),
    origin: z.enum(ORIGINS),
    by: text,
    tags: texts,
    displayName: z.optional(text),
    reason: text,
    confidence: number,
    sections: z.optional(texts),
    modelScore: z.optional(number),
  }),
]);

const outcome = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('matched'), executions: z.array(execution) }),
  z.object({ kind: z.enum(['ambiguous', 'stale', 'not-run', 'no-results']) }),
]);

const decision = z.partial(
  z.object({
    securityRelevant: z.boolean(),
    tags: texts,
    accept: texts,
    checks: z.enum(['sound', 'weak']),
    controls: texts,
    notControls: texts,
    notApplicable: text,
    displayName: text,
    reason: text,
    expires: text,
    by: text,
    date: text,
    ticket: text,
    justification: text,
  }),
);

const control = z.object({
  id: text,
  title: text,
  group: text,
  line: number,
  satisfies: z.optional(texts),
  selectors: z.optional(z.array(z.object({ line: number }))),
});
const matrix = z.object({
  rows: z.array(
    z.extend(control, {
      state: z.enum(CONTROL_STATES),
      proof: z.optional(z.enum(PROOFS)),
      tests: texts,
      satisfiedBy: texts,
      suggested: number,
      bySection: texts,
    }),
  ),
  loose: z.array(z.object({ ...place, message: text })),
  incomplete: texts,
});

const guard = z.object({
  ...place,
  key: text,
  code: z.optional(text),
  trials: z.array(z.object({ change: z.enum(CHANGES), reachedBy: texts, killedBy: texts, isComplete: z.boolean() })),
});

const reportSchema = z.object({
  formatVersion: z.literal(REPORT_FORMAT),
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
  scope: z.object({
    runs: texts,
    watched: z.optional(z.array(z.object({ command: z.optional(text), contentAtStart: text, contentAtEnd: text }))),
    onTrust: z.optional(texts),
    exclude: texts,
    excludedFiles: number,
    filters: texts,
    unread: z.array(z.object({ language: text, files: texts })),
    nestedWorkTrees: texts,
    leftOut: texts,
    linkedFolders: texts,
    unreadable: texts,
    staleResults: texts,
    uncommitted: texts,
    ciRuns: texts,
    inputs: z.array(
      z.object({
        role: z.enum(INPUT_ROLES),
        file: text,
        sha256: text,
      }),
    ),
  }),
  files: texts,
  entries: z.array(
    z.object({
      test: testCase,
      classification,
      outcome,
      runs: z.optional(texts),
      accepted: z.optional(texts),
      acceptedByName: z.optional(texts),
      suggestedTags: z.optional(texts),
      isSound: z.optional(z.literal(true)),
      suggested: z.optional(classification),
      controls: z.optional(texts),
      mutants: z.optional(z.partial(z.object({ reached: number, killed: number }))),
      decidedAt: z.optional(texts),
      source: z.optional(text),
    }),
  ),
  unmatched: z.array(execution),
  diagnostics: z.array(
    z.object({
      kind: z.enum(['source', 'results', 'stale', 'failure']),
      file: text,
      line: z.optional(number),
      message: text,
    }),
  ),
  overrides: z.array(
    z.object({
      ...place,
      target: text,
      state: z.enum(['applied', 'expired', 'changed', 'unapproved', 'unmatched', 'elsewhere']),
      decision: z.optional(decision),
    }),
  ),
  controlPlan: z.optional(z.object({ file: text, frameworks: texts, controls: z.array(control) })),
  matrix: z.optional(matrix),
  survey: z.optional(surveySchema),
  guardChanges: z.optional(guardChangesSchema),
  experiments: z.optional(experimentsSchema),
  guards: z.optional(z.array(guard)),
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
  gate: z.object({ failOn: texts, verdict: z.enum(['passed', 'failed', 'off']), failures: number }),
}) satisfies z.ZodMiniType<Atlas>;

export function reportIn(file: StoredFile): Atlas {
  checkVersion(file, REPORT_FORMAT);
  let atlas: Atlas;
  try {
    // The original is kept, with its order of keys and any that the schema does not name.
    atlas = upgraded(file.value as unknown as Atlas);
  } catch {
    throw file.refuse('is damaged: it lacks parts that every report of its format has');
  }
  checkStored({ ...file, value: { ...atlas } }, reportSchema);
  return atlas;
}

/** Reads a `methodatlas.json` of any release. */
export function readStoredReport(path: string): Atlas {
  return reportIn(openStored(path, 'report'));
}

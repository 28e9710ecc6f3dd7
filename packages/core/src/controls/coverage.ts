/** `-emit-coverage`: the Java tool's file of controls by tag, from its mapping. */
import * as z from 'zod/mini';
import { isSecurity } from '../evidence/entry.ts';
import { statusOf } from '../evidence/status.ts';
import { strengthOf } from '../evidence/strength.ts';
import type { Atlas } from '../model/atlas.ts';
import { append, ownValue, unique } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { compareText, readUserFile } from '../support/text.ts';

const name = z.string().check(z.trim(), z.minLength(1));
const mappingSchema = z.object({
  schemaVersion: z.literal('1'),
  framework: name,
  frameworkVersion: name,
  tagToControls: z
    .record(
      z.string(),
      z.array(z.object({ id: name, chapter: z.nullish(z.string()), chapterTitle: z.nullish(z.string()) })),
    )
    .check(z.refine((tags) => Object.keys(tags).length > 0)),
});

export type Mapping = z.infer<typeof mappingSchema> & { path: string };

export function readMapping(path: string): Mapping {
  const text = readUserFile(path, 'coverage mapping');
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new UsageError(`The coverage mapping ${path} is not whole JSON. Mend its syntax.`);
  }
  const parsed = mappingSchema.safeParse(value);
  if (parsed.success) return { ...parsed.data, path };
  throw new UsageError(
    `The coverage mapping ${path} has no valid ${parsed.error.issues[0]?.path.map(String).join('.') ?? ''}. Correct that entry.`,
  );
}

export function renderCoverage({ entries, provenance }: Atlas, mapping: Mapping, minConfidence = 0): string {
  const { framework, frameworkVersion, tagToControls } = mapping;
  const keyOf = ({ id }: { id: string }): string => `${framework.toUpperCase()}-${id}`;
  const controls = new Map(
    Object.values(tagToControls).flatMap((some) => some.map((control) => [keyOf(control), control])),
  );
  const covering = new Map<string, object[]>();

  for (const entry of entries) {
    const { test } = entry;
    const status = statusOf(entry);
    // A test that failed or never runs covers nothing.
    if (status === 'failed' || status === 'skipped' || status === 'todo') continue;
    const verdict =
      isSecurity(entry) && entry.classification.confidence >= minConfidence ? entry.classification : undefined;
    const [own = [], judged = []] = [test.tags, verdict?.tags].map((tags) =>
      tags?.filter((tag) => ownValue(tagToControls, tag)),
    );
    const tags = unique([...own, ...judged]);
    const listed = {
      fqcn: test.fqcn,
      method: test.method,
      displayName: test.displayName ?? verdict?.displayName,
      tags,
      tagSource: own.length === 0 ? 'ai' : judged.length === 0 ? 'source' : 'both',
      confidence: own.length === 0 ? verdict?.confidence : 1,
      file: test.file,
      line: test.line,
      status,
      checkStrength: strengthOf(test),
    };
    for (const key of unique(tags.flatMap((tag) => tagToControls[tag]?.map(keyOf) ?? [])))
      append(covering, key, listed);
  }

  const keys = [...controls.keys()].sort(compareText);
  const gaps = keys.filter((key) => !covering.has(key));
  const coverage = keys.flatMap((key) => {
    const { chapter, chapterTitle } = controls.get(key) ?? {};
    const tests = covering.get(key) ?? [];
    return tests.length > 0 ? [[key, { chapter, chapterTitle, tests }] as const] : [];
  });
  const statistics = {
    totalMappedControls: keys.length,
    coveredControls: coverage.length,
    uncoveredControls: gaps.length,
    coveragePercent: Math.round((1e4 * coverage.length) / (keys.length || 1)) / 100,
  };
  const head = { schemaVersion: '1', generatedUtc: provenance.timestamp, methodAtlasVersion: provenance.toolVersion };
  const body = {
    framework,
    frameworkVersion,
    mappingSource: mapping.path,
    coverage: Object.fromEntries(coverage),
    gaps,
    statistics,
  };
  return `${JSON.stringify({ ...head, ...body }, null, 2)}\n`;
}

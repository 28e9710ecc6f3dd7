/** The small baseline: JSON with one line for each security test, so that a change to it can be reviewed. */
import * as z from 'zod/mini';
import { languageOf } from '../languages/index.ts';
import type { Baseline, BaselineTest } from '../model/baseline.ts';
import { ORIGINS } from '../model/classification.ts';
import { UNKNOWN_LANGUAGE } from '../model/languages.ts';
import { STRENGTHS } from '../model/test-case.ts';
import { compareText } from '../support/text.ts';
import { SECURITY_TAG, securityTags } from '../vocabulary/tags.ts';
import { checkStored, checkVersion, type StoredFile } from './file.ts';
import { entryPointLines, guardLines, knownGuardsIn, knownGuardsShape } from './survey.ts';
import { upgradedBaseline } from './upgrade.ts';

const BASELINE_FORMAT = 2;
const KIND = 'methodatlas-baseline';
const text = z.string();
const texts = z.optional(z.array(text));

const lineSchema = z
  .object({
    file: text,
    fqcn: text,
    method: text,
    knownFrom: z.optional(z.enum(['results', 'results-and-file'])),
    ran: z.optional(z.boolean()),
    runs: texts,
    outcome: z.boolean(),
    strength: z.optional(z.enum(STRENGTHS)),
    isGuarded: z.optional(z.boolean()),
    expects: texts,
    repeats: z.optional(z.int()),
    rows: z.optional(z.string().check(z.regex(/^\d+ [\da-f]+(?: \d+)?$/))),
    heirs: z.optional(z.int()),
    cases: z.optional(z.int()),
    controls: texts,
    known: texts,
    tags: z.array(text),
    origin: z.enum(ORIGINS),
    by: text,
    confidence: z.number(),
    id: text,
    body: text,
    shape: z.optional(text),
    hasTwin: z.optional(z.literal(true)),
  })
  .check(z.refine(({ file, knownFrom }) => !!knownFrom || languageOf(file) !== undefined, { path: ['file'] }));
const fileSchema = z.object({ tests: z.array(lineSchema), known: z.array(text), ...knownGuardsShape });

export const isSmallBaseline = ({ value }: StoredFile): boolean => value.kind === KIND;

export function baselineIn(file: StoredFile): Baseline {
  checkVersion(file, BASELINE_FORMAT);
  const { tests, known, ...guards } = checkStored({ ...file, value: upgradedBaseline(file.value) }, fileSchema);
  return {
    known,
    survey: knownGuardsIn(guards),
    tests: tests.flatMap(
      ({
        ran = false,
        runs = [],
        expects = [],
        outcome,
        known: rules = [],
        tags,
        origin,
        by,
        confidence,
        body,
        shape,
        rows,
        ...names
      }) => {
        const [count = '', sum = '', repeated = 0] = rows?.split(' ') ?? [];
        const language = names.knownFrom ? UNKNOWN_LANGUAGE : languageOf(names.file);
        const verdict = { origin, by, tags: securityTags(tags), confidence };
        const hashes = { bodyHash: body, shapeHash: shape };
        return language
          ? {
              ...names,
              ...hashes,
              language,
              verdict,
              hadOutcome: outcome,
              rows: rows ? { count: Number(count), sum: parseInt(sum, 16), repeated: Number(repeated) } : undefined,
              ran,
              runs,
              expects,
              known: [...rules, 'security-test'],
            }
          : [];
      },
    ),
  };
}

function lineOf(test: BaselineTest): string[] {
  const { file, fqcn, method, knownFrom, verdict, id } = test;
  if (!verdict) return [];
  const some = (values: string[] = []): string[] | undefined =>
    values.length > 0 ? values.toSorted(compareText) : undefined;
  const line: z.infer<typeof lineSchema> = {
    file,
    fqcn,
    method,
    knownFrom,
    ran: test.ran || undefined,
    runs: some(test.runs),
    outcome: test.hadOutcome,
    strength: test.strength,
    isGuarded: test.isGuarded,
    expects: some(test.expects),
    repeats: test.repeats,
    rows: test.rows && [test.rows.count, test.rows.sum.toString(16), test.rows.repeated ?? []].flat().join(' '),
    heirs: test.heirs,
    cases: test.cases,
    controls: some(test.controls),
    known: some(test.known.filter((rule) => rule !== 'security-test')),
    tags: verdict.tags.filter((tag) => tag !== SECURITY_TAG),
    origin: verdict.origin,
    by: verdict.by,
    confidence: verdict.confidence,
    id,
    body: test.bodyHash,
    shape: test.shapeHash,
    hasTwin: test.hasTwin,
  };
  return [JSON.stringify(line)];
}

/** It holds no date and no line numbers, so that it changes only when the tests do. */
export function renderBaseline({ tests, known, survey }: Baseline): string {
  const list = (lines: string[]): string => (lines.length > 0 ? `[\n${lines.sort(compareText).join(',\n')}\n]` : '[]');
  const fingerprints = known.map((each) => JSON.stringify(each));
  const guards = survey
    ? `"guards": ${list(guardLines(survey))},\n"entryPoints": ${list(entryPointLines(survey))},\n`
    : '';
  return `{\n"kind": "${KIND}",\n"formatVersion": ${BASELINE_FORMAT},\n"tests": ${list(tests.flatMap(lineOf))},\n${guards}"known": ${list(fingerprints)}\n}\n`;
}

/** `-mutations`: reads the testers' own reports. */
import { readFileSync } from 'node:fs';
import { describeError, UsageError } from '../support/errors.ts';
import { projectPath } from '../support/paths.ts';
import { readUserFile, sha256 } from '../support/text.ts';
import { type Mutations, noMutations } from './mutant.ts';
import { readPit } from './pit.ts';
import { type Reading, readStryker, type ReportContext, strykerSchema } from './stryker.ts';

function readingOf(text: string, context: ReportContext): Reading {
  if (/^[^]{0,300}<mutations\b/.test(text) && text.trimStart().startsWith('<')) return readPit(text, context);
  const parsed = text.trimStart().startsWith('{') ? strykerSchema.safeParse(JSON.parse(text)) : undefined;
  if (!parsed?.success) throw new Error("it is neither Stryker's JSON nor PIT's mutations.xml");
  return readStryker(parsed.data, context);
}

/** `whyOld` says why the report cannot be of today's code, given the files that only times can tell of. */
export function readMutations(
  root: string,
  path: string,
  context: Omit<ReportContext, 'source'>,
  whyOld: (path: string, isDated: (file: string) => boolean) => string | undefined,
): Mutations {
  const source = projectPath(root, path);
  const text = readUserFile(path, 'mutation report');
  let reading: Reading;
  try {
    reading = readingOf(text, { ...context, source });
  } catch (error) {
    throw new UsageError(
      `Cannot read the mutation report ${path}: ${error instanceof SyntaxError ? 'it is not whole JSON' : describeError(error).replace(/\.$/, '')}. Name Stryker's JSON or PIT's mutations.xml.`,
    );
  }
  const read = {
    ...noMutations(),
    inputs: [{ role: 'mutations' as const, file: source, sha256: sha256(readFileSync(path)) }],
  };
  const unused = (cause: string): Mutations => ({
    ...read,
    diagnostics: [
      {
        kind: 'stale',
        file: source,
        message: `This mutation report ${cause}, so it is not used. Run the tester again.`,
      },
    ],
  });
  if ('stale' in reading) return unused(reading.stale);
  const { mutants, tests, isDated } = reading;
  const age = whyOld(path, isDated);
  if (age) return unused(age.replace(/^are /, 'is '));
  const cause =
    mutants.length === 0
      ? 'has no mutant in the files of this project'
      : mutants.some(({ reachedBy }) => reachedBy)
        ? undefined
        : "does not say which tests reach a mutant, so it can show no guard to be unproven. Switch on PIT's fullMutationMatrix, or Stryker's perTest coverage";
  return {
    ...read,
    mutants,
    tests,
    diagnostics: cause ? [{ kind: 'results', file: source, message: `This mutation report ${cause}.` }] : [],
  };
}

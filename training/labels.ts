import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../packages/core/src/model/test-case.ts';
import { groupBy } from '../packages/core/src/support/collections.ts';
import { compareText } from '../packages/core/src/support/text.ts';

/** A model's judgement of one test, under the rubric in `docs/classifiers.md`. */
export interface Label extends Place {
  repo: string;
  stratum: string;
  security: boolean;
  /** False where a careful reader could answer either way. */
  clear: boolean;
  tags: string[];
  /** The section of OWASP ASVS 5.0 that fits best, where the reader was asked for one. */
  section?: string;
  /** The counts of checks are absent where the reader saw only part of the test. */
  outcome?: number;
  interaction?: number;
}

const FOLDER = join(import.meta.dirname, 'labels');

export const placeOf = ({ repo, file, line }: Pick<Label, 'repo' | 'file' | 'line'>): string =>
  `${repo}/${file}:${line}`;

/** The other strata were drawn for their words, or for the classifier's doubt. */
export const isFairSample = ({ stratum }: Label): boolean => stratum === 'random' || stratum === 'mocks';

export const readLines = <T>(path: string): T[] =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as T);

export function readLabels(folder = FOLDER): Label[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .sort(compareText)
    .flatMap((name) => readLines<Label>(join(folder, name)));
}

/** Of two labels for one test, the later stays. */
export function writeLabels(labels: readonly Label[]): void {
  const byPlace = new Map(labels.map((label) => [placeOf(label), label]));
  const sorted = [...byPlace.values()].sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
  for (const [repo, ofRepo] of groupBy(sorted, (label) => label.repo))
    writeFileSync(
      join(FOLDER, `${repo.replace('/', '+')}.jsonl`),
      ofRepo.map((label) => `${JSON.stringify(label)}\n`).join(''),
    );
}

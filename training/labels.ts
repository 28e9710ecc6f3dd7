import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../packages/core/src/model/test-case.ts';
import { compareText } from '../packages/core/src/support/text.ts';

/** A model's judgement of one test, under the rubric in `docs/classifiers.md`. */
export interface Label extends Place {
  repo: string;
  stratum: string;
  security: boolean;
  /** False where a careful reader could answer either way. */
  clear: boolean;
  tags: string[];
  outcome: number;
  interaction: number;
}

const PATH = join(import.meta.dirname, 'labels.jsonl');

export const placeOf = ({ repo, file, line }: Pick<Label, 'repo' | 'file' | 'line'>): string =>
  `${repo}/${file}:${line}`;

export function readLabels(): Label[] {
  return readFileSync(PATH, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Label);
}

/** Of two labels for one test, the later stays. */
export function writeLabels(labels: readonly Label[]): void {
  const byPlace = new Map(labels.map((label) => [placeOf(label), label]));
  const sorted = [...byPlace].sort(([a], [b]) => compareText(a, b));
  writeFileSync(PATH, sorted.map(([, label]) => `${JSON.stringify(label)}\n`).join(''));
}

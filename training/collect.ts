/**
 * Adds the answers to the reading sheets to the labels.
 * Usage: tsx training/collect.ts SHEETS_FOLDER
 * Each line of `answers/*.txt` reads `NUMBER s|n c|u TAG,…|- [@ASVS_SECTION] [OUTCOME INTERACTION]`.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TAXONOMY_MEANINGS } from '../packages/core/src/vocabulary/tags.ts';
import { type Label, readLabels, writeLabels } from './labels.ts';

const [sheets] = process.argv.slice(2);
if (!sheets) throw new Error('Usage: tsx training/collect.ts SHEETS_FOLDER');

const linesOf = (...path: string[]): string[] =>
  readFileSync(join(sheets, ...path), 'utf8')
    .split('\n')
    .filter(Boolean);
const places = linesOf('index.jsonl').map(
  (line) => JSON.parse(line) as Pick<Label, 'repo' | 'file' | 'line' | 'stratum'>,
);

const answered = readdirSync(join(sheets, 'answers'))
  .flatMap((name) => linesOf('answers', name))
  .map((line): Label => {
    const [, number, verdict, clarity, written = '', section, outcome, interaction] =
      /^(\d+) ([sn]) ([cu]) (\S+)(?: @(\d+\.\d))?(?: (\d+) (\d+))?\s*$/.exec(line) ?? [];
    const place = places[Number(number) - 1];
    const tags = verdict === 's' ? written.split(',') : [];
    if (!place || !tags.every((tag) => TAXONOMY_MEANINGS.has(tag))) throw new Error(`Not an answer: ${line}`);
    return {
      ...place,
      security: verdict === 's',
      clear: clarity === 'c',
      tags,
      ...(section && { section }),
      ...(outcome && { outcome: Number(outcome), interaction: Number(interaction) }),
    };
  });

writeLabels([...readLabels(), ...answered]);

/** Suggests ASVS sections: a linear model over the network's input, of which only the weights that matter are kept. */
import { TESTABLE_SECTIONS } from '../../vocabulary/asvs.ts';
import type { Input } from './network.ts';

/** The bytes hold, for each row of the vocabulary, a count, then as many pairs of a section and a signed weight. */
export interface StoredSections {
  step: number;
  bytes: Int8Array;
}

export interface SectionModel extends StoredSections {
  /** Where each row's count stands. */
  starts: Int32Array;
}

const MOST = 3;
/** A section that is this much less likely than the first would only be noise. */
const LEAST_ODDS = Math.log(1 / 200);

export function sectionModelOf({ step, bytes }: StoredSections): SectionModel {
  const starts: number[] = [];
  for (let at = 0; at < bytes.length; at += 1 + 2 * (bytes[at] ?? 0)) starts.push(at);
  return { step, bytes, starts: Int32Array.from(starts) };
}

const SCORES = new Float64Array(TESTABLE_SECTIONS.length);

function highest(scores: Float64Array): number {
  let best = 0;
  for (let at = 1; at < scores.length; at++) if ((scores[at] ?? 0) > (scores[best] ?? 0)) best = at;
  return best;
}

/** Apart from its caller, so that this loop is compiled early and stays so. */
function addRow(scores: Float64Array, bytes: Int8Array, start: number, value: number): void {
  const end = start + 2 * (bytes[start] ?? 0);
  for (let at = start + 1; at < end; at += 2) {
    const section = bytes[at] ?? 0;
    scores[section] = (scores[section] ?? 0) + value * (bytes[at + 1] ?? 0);
  }
}

export function chooseSections({ step, bytes, starts }: SectionModel, { rows, values }: Input): string[] {
  const scores = SCORES.fill(0);
  for (let index = 0; index < rows.length; index++)
    addRow(scores, bytes, starts[rows[index] ?? 0] ?? 0, values[index] ?? 0);
  const chosen: string[] = [];
  const least = (scores[highest(scores)] ?? 0) + LEAST_ODDS / step;
  while (chosen.length < MOST) {
    const best = highest(scores);
    if ((scores[best] ?? 0) < least) break;
    chosen.push(TESTABLE_SECTIONS[best] ?? '');
    scores[best] = -Infinity;
  }
  return chosen;
}

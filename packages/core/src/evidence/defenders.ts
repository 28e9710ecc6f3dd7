/** A test that defends a guard is a security test with real checks, whatever it reads like. */
import type { Entry, Evidence } from '../model/atlas.ts';
import type { Verdict } from '../model/classification.ts';
import { append, unique } from '../support/collections.ts';
import { SECURITY_TAG } from '../vocabulary/tags.ts';
import { verdictOf } from './entry.ts';
import { statusOf } from './status.ts';
import { type GuardRow, guardRows, topicOfGuard } from './survey.ts';

const MOST_SECTIONS = 4;

export function withDefenders<T extends Evidence>(evidence: T): T {
  if (!evidence.experiments) return evidence;
  const reached = new Map<string, GuardRow[]>();
  const defended = new Map<string, GuardRow[]>();
  for (const row of guardRows(evidence)) {
    for (const id of row.experiment?.reachedBy ?? []) append(reached, id, row);
    for (const id of row.defendedBy) append(defended, id, row);
  }
  const entries = evidence.entries.map((entry): Entry => {
    const { id } = entry.test;
    const guards = defended.get(id) ?? [];
    const [guard] = guards;
    const mutants =
      statusOf(entry) === 'passed' ? { reached: reached.get(id)?.length ?? 0, killed: guards.length } : undefined;
    const said = verdictOf(entry);
    if (!guard || statusOf(entry) !== 'passed') return { ...entry, mutants };
    const reason = `It fails when the guard at ${guard.file}:${guard.line} lets through${guards.length > 1 ? `, and so for ${guards.length - 1} more` : ''}.`;
    const classification: Verdict = {
      ...said,
      kind: 'security',
      origin: 'experiment',
      by: 'experiment',
      tags: unique([SECURITY_TAG, ...(said?.tags ?? [])]),
      reason,
      sections: unique([
        ...guards.flatMap((each) => topicOfGuard(each)?.sections ?? []),
        ...(said?.kind === 'security' ? (said.sections ?? []) : []),
      ]).slice(0, MOST_SECTIONS),
      confidence: 1,
      modelScore: undefined,
    };
    return { ...entry, mutants, isDefender: true, classification: said?.origin === 'person' ? said : classification };
  });
  return { ...evidence, entries };
}

/** What experiments say of a control. */

import type { Entry, Evidence } from '../model/atlas.ts';
import type { GuardCounts, Proof } from '../model/control.ts';
import type { Guard } from '../model/guard.ts';
import type { Place } from '../model/test-case.ts';
import { append, unique } from '../support/collections.ts';
import { codeTest } from '../support/globs.ts';
import { type Defence, defenceOf } from './defence.ts';
import { isUndefended } from './experiment.ts';
import { acceptanceTest, allGuards, type GuardRow, guardRows } from './survey.ts';
import { acceptsByName } from './test.ts';

export interface Experiments {
  /** Absent where none of its guards was tried. */
  proof?: Proof;
  /** The guards that speak against the control. */
  against: Place[];
  /** Any test may defend a guard in its `code`. Without that, only its own tests count. */
  hasCode?: boolean;
  /** How many guards it has, and how many of those are defended or unknown. */
  counts?: GuardCounts;
  guardIds?: string[];
}

type Reader = (code: readonly string[], tests: readonly Entry[]) => Experiments;

function verdictOn<T extends Place>(
  own: readonly T[],
  defences: readonly Defence[],
  hasCode: boolean,
  isAccepted: (guard: T) => boolean,
): Experiments {
  const defended = defences.filter((each) => each === 'defended').length;
  const undefended = own.filter((_, at) => defences[at] === 'unproven');
  const counts =
    own.length > 0 ? { all: own.length, defended, unknown: own.length - defended - undefended.length } : undefined;
  if (defended + undefended.length === 0) return { against: [], counts };
  return {
    counts,
    hasCode,
    proof: defended === own.length ? 'proven' : defended > 0 ? 'partial' : 'none',
    against: hasCode || defended === 0 ? undefended.filter((guard) => !isAccepted(guard)) : [],
  };
}

/** The tests in which a guard refused or was shadowed. */
export const testsMetBy = ({ experiment }: Pick<GuardRow, 'experiment'>): string[] =>
  experiment ? unique([...experiment.refused, ...experiment.shadowed.map(({ test }) => test)]) : [];

function trialReader(rows: readonly GuardRow[], entries: readonly Entry[]): Reader {
  const metBy = new Map<string, GuardRow[]>();
  for (const row of rows) for (const id of testsMetBy(row)) append(metBy, id, row);
  const isAccepted = acceptanceTest(entries);
  return (code, tests) => {
    const ids = new Set(tests.map(({ test }) => test.id));
    const isInCode = code.length > 0 ? codeTest(code) : undefined;
    const own = isInCode
      ? rows.filter(({ file }) => isInCode(file))
      : unique([...ids].flatMap((id) => metBy.get(id) ?? []));
    const defences = own.map(({ state, defendedBy, experiment }): Defence => {
      if (isInCode) return isUndefended(state) ? 'unproven' : state === 'defended' ? 'defended' : 'unknown';
      if (defendedBy.some((id) => ids.has(id))) return 'defended';
      return experiment?.refused.every((id) => !ids.has(id) || experiment.unnoticed.includes(id))
        ? 'unproven'
        : 'unknown';
    });
    return { ...verdictOn(own, defences, !!isInCode, isAccepted), guardIds: own.map(({ id }) => id) };
  };
}

/** Our own trials say more than another tool's mutants. */
export function experimentReader(evidence: Pick<Evidence, 'survey' | 'guards' | 'experiments' | 'entries'>): Reader {
  const { experiments, guards, entries } = evidence;
  return experiments
    ? trialReader(guardRows(evidence), entries)
    : mutantReader(guards ? allGuards(evidence) : [], entries);
}

function mutantReader(guards: readonly Guard[], entries: readonly Entry[]): Reader {
  if (guards.length === 0) return () => ({ against: [] });
  const byId = new Map(entries.map((entry) => [entry.test.id, entry]));
  const isOfSecurity = (id: string): boolean => byId.get(id)?.classification.kind === 'security';
  const metBy = new Map<string, Guard[]>();
  for (const guard of guards)
    for (const id of unique(guard.trials.flatMap(({ reachedBy, killedBy }) => [...reachedBy, ...killedBy])))
      append(metBy, id, guard);

  const defenceByAll = (guard: Guard): Defence => {
    const isUnreached = guard.trials.some(({ isComplete, killedBy }) => isComplete && killedBy.length === 0);
    return defenceOf(guard, isOfSecurity) ?? defenceOf(guard, () => true) ?? (isUnreached ? 'unproven' : 'unknown');
  };
  const isAccepted = ({ trials }: Guard): boolean => {
    const tests = trials.flatMap(({ reachedBy }) => reachedBy.filter(isOfSecurity)).flatMap((id) => byId.get(id) ?? []);
    return tests.length > 0 && tests.every((entry) => acceptsByName(entry, 'guard/unproven'));
  };

  return (code, tests) => {
    const ids = new Set(tests.map(({ test }) => test.id));
    const isInCode = code.length > 0 ? codeTest(code) : undefined;
    const own = isInCode
      ? guards.filter(({ file }) => isInCode(file))
      : unique([...ids].flatMap((id) => metBy.get(id) ?? []));
    const defences = own.map((guard) =>
      isInCode ? defenceByAll(guard) : (defenceOf(guard, (id) => ids.has(id)) ?? 'unknown'),
    );
    return verdictOn(own, defences, !!isInCode, isAccepted);
  };
}

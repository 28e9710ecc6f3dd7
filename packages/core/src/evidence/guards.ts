/** What experiments say of a control. */

import type { Entry } from '../model/atlas.ts';
import type { Proof } from '../model/control.ts';
import type { Guard } from '../model/guard.ts';
import { append, unique } from '../support/collections.ts';
import { codeTest } from '../support/globs.ts';
import { type Defence, defenceOf } from './defence.ts';
import { acceptsByName } from './test.ts';

export interface Experiments {
  /** Absent where none of its guards was tried. */
  proof?: Proof;
  /** The guards that speak against the control. */
  against: Guard[];
}

export function experimentReader(
  guards: readonly Guard[],
  entries: readonly Entry[],
): (code: readonly string[], tests: readonly Entry[]) => Experiments {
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
    const defended = defences.filter((each) => each === 'defended').length;
    const undefended = own.filter((_, at) => defences[at] === 'unproven');
    if (defended + undefended.length === 0) return { against: [] };
    return {
      proof: defended === own.length ? 'proven' : defended > 0 ? 'partial' : 'none',
      against: isInCode || defended === 0 ? undefended.filter((guard) => !isAccepted(guard)) : [],
    };
  };
}

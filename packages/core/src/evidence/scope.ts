import type { Diagnostic, Evidence } from '../model/atlas.ts';

export const TRUST_REMEDY = 'Run the tests as "methodatlas run -- COMMAND".';

/** The scope names what the diagnostics say could not be used. */
export function withGapsInScope<T extends Evidence>(evidence: T): T {
  const filesOf = (...kinds: Diagnostic['kind'][]): string[] =>
    [...new Set(evidence.diagnostics.flatMap(({ kind, file }) => (kinds.includes(kind) ? file : [])))].sort();
  return {
    ...evidence,
    scope: { ...evidence.scope, unreadable: filesOf('source', 'results'), staleResults: filesOf('stale') },
  };
}

import type { Entry, OverrideUse } from '../model/atlas.ts';
import type { Decision } from '../model/decision.ts';
import type { Resolver } from '../model/reference.ts';
import type { TestCase } from '../model/test-case.ts';
import { append } from '../support/collections.ts';
import { hasExpired, keyOfUse } from '../support/decisions.ts';
import type { Override } from './file.ts';
import { decided, type Layer } from './layers.ts';

export interface Overrides {
  /** Relative to the project root. */
  file: string;
  entries: Override[];
  /** Those that name a guard, and no test. */
  ofGuards: Override[];
  /** Those that name a control. */
  ofControls: Override[];
  /** An entry that lowers scrutiny must say who decided and why. */
  requireApproval?: boolean;
}

function stillHolds({ testHash, method }: Override, test: TestCase): boolean {
  const hash = testHash?.toLowerCase();
  return (
    hash === undefined ||
    hash === test.testHash ||
    test.earlierHashes?.includes(hash) === true ||
    (method === undefined && hash === test.contentHash)
  );
}

export const isApproved = ({ by, justification }: Decision): boolean => !!by?.trim() && !!justification?.trim();

/** Whether its acceptances hold, whatever it matches. */
export function mayAccept(override: Override, { requireApproval }: Overrides, today: string): boolean {
  return !hasExpired(override, today) && (!requireApproval || isApproved(override));
}

const targetOf = ({ fqcn, file, method }: Override): string => [fqcn ?? file, method].filter(Boolean).join(' ');

export const decisionOf = (override: Override): Decision => {
  const { securityRelevant, tags, displayName, reason, accept, checks, controls, expires } = override;
  const { notControls, notApplicable, by, date, ticket, justification } = override;
  return {
    securityRelevant,
    tags,
    displayName,
    reason,
    accept,
    checks,
    controls,
    notControls,
    notApplicable,
    expires,
    by,
    date,
    ticket,
    justification,
  };
};

const BY_NAME = 3;

/** A method beats a class, and a name that is spelled out beats a glob. */
function exactness({ fqcn, file, method, testId }: Override, test: TestCase): number {
  const isPattern = (written: string | undefined, own: string): boolean =>
    /[*?[{]/.test(written ?? '') && written !== own.trim();
  const isSpelledOut = !isPattern(method, test.method) && !isPattern(fqcn, test.fqcn) && !isPattern(file, test.file);
  return ((method ?? testId) === undefined ? 0 : 2) + Number(isSpelledOut);
}

export function applyOverrides(
  entries: Entry[],
  overrides: Overrides,
  context: { resolver: Resolver; today: string; isOutsideScan(override: Override): boolean },
): { entries: Entry[]; uses: OverrideUse[] } {
  const { resolver } = context;
  const selections = overrides.entries.map((override) => ({ override, matched: resolver.selected(override) }));
  const mayBeSecurity = new Set([
    ...entries
      .filter(({ suggested, classification }) => (suggested ?? classification).kind !== 'not-security')
      .map(({ test }) => test),
    ...selections.flatMap(({ override, matched }) => (override.securityRelevant ? matched : [])),
  ]);
  const lowersScrutiny = (
    { accept, checks, notControls, securityRelevant }: Override,
    tests: readonly TestCase[],
  ): boolean =>
    !!accept?.length ||
    checks === 'sound' ||
    !!notControls?.length ||
    (securityRelevant === false && tests.some((test) => mayBeSecurity.has(test)));

  const applying = new Map<TestCase, Override[]>();

  const uses = selections.map(({ override, matched }): OverrideUse => {
    const { fqcn, file, line } = override;
    const current = matched.filter((test) => stillHolds(override, test));
    let state: OverrideUse['state'] = 'applied';
    if (overrides.requireApproval && !isApproved(override) && lowersScrutiny(override, matched)) state = 'unapproved';
    else if (matched.length === 0)
      state =
        resolver.selected({ fqcn, file }).length === 0 && context.isOutsideScan(override) ? 'elsewhere' : 'unmatched';
    else if (hasExpired(override, context.today)) state = 'expired';
    else if (current.length === 0) state = 'changed';
    else for (const test of current) append(applying, test, override);
    return {
      file: overrides.file,
      line,
      target: targetOf(override),
      state,
      decision: decisionOf(override),
      isHashed: override.testHash ? true : undefined,
    };
  });

  const overridden = entries.map((entry): Entry => {
    const layers = applying.get(entry.test)?.sort((a, b) => exactness(a, entry.test) - exactness(b, entry.test));
    const layerOf = (override: Override): Layer => ({
      ...override,
      place: keyOfUse({ file: overrides.file, line: override.line, target: targetOf(override) }),
      isByName: exactness(override, entry.test) === BY_NAME,
    });
    return layers ? decided(entry, layers.map(layerOf)) : entry;
  });
  return { entries: overridden, uses };
}

import { type Entry, keyOfUse, type OverrideUse } from '../model/atlas.ts';
import { type Classification, SECURITY_TAG, securityName, securityTags } from '../model/classification.ts';
import type { Decision } from '../model/decision.ts';
import type { Resolver } from '../model/reference.ts';
import type { TestCase } from '../model/test-case.ts';
import { append, unique } from '../support/collections.ts';
import { compareText } from '../support/text.ts';
import type { Override } from './file.ts';

export interface Overrides {
  /** Relative to the project root. */
  file: string;
  entries: Override[];
  /** An entry that lowers scrutiny must say who decided and why. */
  requireApproval?: boolean;
}

/** An entry holds through the day on which it expires. */
function hasExpired({ expires }: Override, timestamp: string): boolean {
  return expires !== undefined && expires < timestamp.slice(0, 10);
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

const isApproved = ({ by, justification }: Decision): boolean => !!by?.trim() && !!justification?.trim();

/** Whether its acceptances hold, whatever it matches. */
export function mayAccept(override: Override, { requireApproval }: Overrides, timestamp: string): boolean {
  return !hasExpired(override, timestamp) && (!requireApproval || isApproved(override));
}

const targetOf = ({ fqcn, file, method }: Override): string => [fqcn ?? file, method].filter(Boolean).join(' ');

const publicPart = (override: Override): Decision => {
  const { securityRelevant, tags, displayName, reason, accept, checks, controls, expires } = override;
  const { by, date, ticket, justification } = override;
  return {
    securityRelevant,
    tags,
    displayName,
    reason,
    accept,
    checks,
    controls,
    expires,
    by,
    date,
    ticket,
    justification,
  };
};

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
  context: { resolver: Resolver; timestamp: string; isOutsideScan(override: Override): boolean },
): { entries: Entry[]; uses: OverrideUse[] } {
  const { resolver } = context;
  const selections = overrides.entries.map((override) => ({ override, matched: resolver.selected(override) }));
  const mayBeSecurity = new Set([
    ...entries
      .filter(({ suggested, classification }) => (suggested ?? classification).kind !== 'not-security')
      .map(({ test }) => test),
    ...selections.flatMap(({ override, matched }) => (override.securityRelevant ? matched : [])),
  ]);
  const lowersScrutiny = ({ accept, checks, securityRelevant }: Override, tests: readonly TestCase[]): boolean =>
    !!accept?.length || !!checks || (securityRelevant === false && tests.some((test) => mayBeSecurity.has(test)));

  const applying = new Map<TestCase, Override[]>();
  const refused = new Set<TestCase>();
  const uses = selections.map(({ override, matched }): OverrideUse => {
    const { fqcn, file, line } = override;
    const current = matched.filter((test) => stillHolds(override, test));
    let state: OverrideUse['state'] = 'applied';
    if (overrides.requireApproval && !isApproved(override) && lowersScrutiny(override, matched)) {
      state = 'unapproved';
      for (const test of matched) refused.add(test);
    } else if (matched.length === 0)
      state =
        resolver.selected({ fqcn, file }).length === 0 && context.isOutsideScan(override) ? 'elsewhere' : 'unmatched';
    else if (hasExpired(override, context.timestamp)) state = 'expired';
    else if (current.length === 0) state = 'changed';
    else for (const test of current) append(applying, test, override);
    return { file: overrides.file, line, target: targetOf(override), state, decision: publicPart(override) };
  });

  const overridden = entries.map((given): Entry => {
    // The parts of a merge may have applied what is refused here.
    const entry = refused.has(given.test) ? undecided(given) : given;
    const layers = applying.get(entry.test)?.sort((a, b) => exactness(a, entry.test) - exactness(b, entry.test));
    return layers ? decided(entry, layers, overrides.file) : entry;
  });
  return { entries: overridden, uses };
}

function undecided(entry: Entry): Entry {
  const classification = entry.suggested ?? entry.classification;
  return {
    ...entry,
    classification,
    suggested: undefined,
    accepted: undefined,
    isSound: undefined,
    decidedAt: undefined,
  };
}

/** Later layers win. */
function decided(entry: Entry, layers: Override[], file: string): Entry {
  const accepted = unique([...(entry.accepted ?? []), ...layers.flatMap(({ accept }) => accept ?? [])]);
  const classification = decide(entry, layers);
  return {
    ...entry,
    classification,
    suggested: entry.suggested ?? (classification === entry.classification ? undefined : entry.classification),
    accepted: accepted.length > 0 ? accepted : undefined,
    isSound: layers.some(({ checks }) => checks) || entry.isSound,
    decidedAt: unique([
      ...(entry.decidedAt ?? []),
      ...layers.map((layer) => keyOfUse({ file, line: layer.line, target: targetOf(layer) })),
    ]).sort(compareText),
  };
}

function decide({ test, classification }: Entry, layers: Override[]): Classification {
  // What an earlier layer said of the opposite verdict does not describe this one.
  const verdict = layers.findLast(({ securityRelevant }) => securityRelevant !== undefined)?.securityRelevant;
  const agreeing = layers.filter(
    ({ securityRelevant }) => securityRelevant === undefined || securityRelevant === verdict,
  );
  const last = <K extends keyof Override>(key: K): Override[K] | undefined =>
    agreeing.findLast((layer) => layer[key] !== undefined)?.[key];
  const [tags, displayName, reason] = [last('tags'), last('displayName'), last('reason')];

  const earlier = classification.kind === 'unclassified' ? undefined : classification;
  const kind = verdict === undefined ? earlier?.kind : verdict ? 'security' : 'not-security';
  if (!kind || [verdict, tags, displayName, reason].every((field) => field === undefined)) return classification;

  const kept = earlier?.kind === kind ? earlier : undefined;
  const categories = (tags ?? kept?.tags ?? []).filter((tag) => tag !== SECURITY_TAG);
  const isSecurity = kind === 'security';
  return {
    kind,
    origin: 'person',
    by: 'override',
    tags: isSecurity ? securityTags(categories) : categories,
    displayName:
      displayName ??
      kept?.displayName ??
      (isSecurity ? securityName(categories[0] ?? SECURITY_TAG, test.method) : undefined),
    reason:
      reason ??
      kept?.reason ??
      `Decided in the override file.${earlier ? ` The classifier disagreed: ${earlier.reason}` : ''}`,
    confidence: 1,
    sections: earlier?.sections,
    modelScore: earlier?.modelScore,
  };
}

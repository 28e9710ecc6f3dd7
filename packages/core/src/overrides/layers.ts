/** What several decisions on one test come to, and taking them back. */
import { rulingOf } from '../decisions/ruling.ts';
import type { Entry, Evidence, OverrideUse } from '../model/atlas.ts';
import type { Classification } from '../model/classification.ts';
import type { Decision } from '../model/decision.ts';
import type { RuleName } from '../model/finding.ts';
import { unique } from '../support/collections.ts';
import { hasExpired, keyOfUse } from '../support/decisions.ts';
import { SECURITY_TAG, securityName, securityTags } from '../vocabulary/tags.ts';

export interface Layer extends Decision {
  /** As `keyOfUse` gives it. */
  place: string;
  /** It names this very test. */
  isByName: boolean;
}

const acceptedIn = (earlier: RuleName[] = [], layers: readonly Layer[]): RuleName[] | undefined => {
  const rules = unique([...earlier, ...layers.flatMap(({ accept }) => accept ?? [])]);
  return rules.length > 0 ? rules : undefined;
};

/** Later layers win. */
export function decided(entry: Entry, layers: Layer[]): Entry {
  const classification = decide(entry, layers);
  const { checks } = rulingOf(layers);
  return {
    ...entry,
    classification,
    suggested: entry.suggested ?? (classification === entry.classification ? undefined : entry.classification),
    accepted: acceptedIn(entry.accepted, layers),
    acceptedByName: acceptedIn(
      entry.acceptedByName,
      layers.filter(({ isByName }) => isByName),
    ),
    isSound: checks ? checks === 'sound' || undefined : entry.isSound,
    decidedAt: unique([...(entry.decidedAt ?? []), ...layers.map(({ place }) => place)]),
  };
}

function decide({ test, classification }: Entry, layers: Layer[]): Classification {
  // What an earlier layer said of the opposite verdict does not describe this one.
  const { securityRelevant: verdict, tags } = rulingOf(layers);
  const agreeing = layers.filter(
    ({ securityRelevant }) => securityRelevant === undefined || securityRelevant === verdict,
  );
  const last = <K extends keyof Decision>(key: K): Decision[K] | undefined =>
    agreeing.findLast((layer) => layer[key] !== undefined)?.[key];
  const displayName = last('displayName');
  const reason = last('reason');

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

/**
 * A stored report without the decisions that have expired by `today`, or that come from `replaced`, the
 * override file that is about to be applied as it stands now.
 */
export function withoutLapsed(evidence: Evidence, today: string, replaced?: string): Evidence {
  const uses = evidence.overrides.map((use): OverrideUse =>
    use.state === 'applied' && hasExpired(use.decision ?? {}, today) ? { ...use, state: 'expired' } : use,
  );
  const byPlace = new Map(uses.map((use) => [keyOfUse(use), use]));
  const stands = (use: OverrideUse): boolean => use.state === 'applied' && use.file !== replaced;
  const entries = evidence.entries.map((entry): Entry => {
    const own = (entry.decidedAt ?? []).flatMap((place) => byPlace.get(place) ?? []);
    if (own.every(stands)) return entry;
    const undecided: Entry = {
      ...entry,
      classification: entry.suggested ?? entry.classification,
      suggested: undefined,
      accepted: undefined,
      acceptedByName: undefined,
      isSound: undefined,
      decidedAt: undefined,
    };
    const layers = own
      .filter(stands)
      .sort((a, b) => a.line - b.line)
      .map((use): Layer => ({
        ...use.decision,
        place: keyOfUse(use),
        isByName: use.target.endsWith(` ${entry.test.method}`),
      }));
    return layers.length > 0
      ? decided(
          undecided,
          layers.sort((a, b) => Number(a.isByName) - Number(b.isByName)),
        )
      : undecided;
  });
  return { ...evidence, entries, overrides: uses };
}

import type { Entry, OverrideUse } from '../model/atlas.ts';
import { type Classification, SECURITY_TAG, securityName, securityTags } from '../model/classification.ts';
import type { Resolver } from '../model/reference.ts';
import type { TestCase } from '../model/test-case.ts';
import { append, unique } from '../support/collections.ts';
import type { Override } from './file.ts';

export interface Overrides {
  /** Relative to the project root. */
  file: string;
  entries: Override[];
}

/** An entry holds through the day on which it expires. */
export function hasExpired({ expires }: Override, timestamp: string): boolean {
  return expires !== undefined && expires < timestamp.slice(0, 10);
}

function stillHolds({ testHash, method }: Override, test: TestCase): boolean {
  const hash = testHash?.toLowerCase();
  return (
    hash === undefined ||
    hash === test.testHash ||
    hash === test.untaggedHash ||
    (method === undefined && hash === test.contentHash)
  );
}

export function applyOverrides(
  entries: Entry[],
  overrides: Overrides,
  context: { resolver: Resolver; timestamp: string; isOutsideScan(override: Override): boolean },
): { entries: Entry[]; uses: OverrideUse[] } {
  const { resolver } = context;
  const applying = new Map<TestCase, Override[]>();

  const uses = overrides.entries.map((override): OverrideUse => {
    const { fqcn, file = '', method, line } = override;
    const matched = resolver.selected(override);
    const current = matched.filter((test) => stillHolds(override, test));
    let state: OverrideUse['state'] = 'applied';
    if (matched.length === 0)
      state =
        resolver.selected({ ...override, method: undefined }).length === 0 && context.isOutsideScan(override)
          ? 'elsewhere'
          : 'unmatched';
    else if (hasExpired(override, context.timestamp)) state = 'expired';
    else if (current.length === 0) state = 'changed';
    else for (const test of current) append(applying, test, override);
    return { file: overrides.file, line, target: [fqcn ?? file, method].filter(Boolean).join(' '), state };
  });

  const overridden = entries.map((entry): Entry => {
    // Later ones win, so those for a method go after those for its class.
    const layers = applying
      .get(entry.test)
      ?.sort((a, b) => Number(a.method !== undefined) - Number(b.method !== undefined));
    if (!layers) return entry;
    const accepted = unique([...(entry.accepted ?? []), ...layers.flatMap(({ accept }) => accept ?? [])]);
    return { ...entry, classification: decide(entry, layers), accepted: accepted.length > 0 ? accepted : undefined };
  });
  return { entries: overridden, uses };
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
    modelScore: earlier?.modelScore,
  };
}

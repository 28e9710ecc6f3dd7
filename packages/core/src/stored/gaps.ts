/** Why parts do not add up to one run. */
import type { Evidence, Provenance } from '../model/atlas.ts';
import { groupBy, unique } from '../support/collections.ts';
import { compareText, plural } from '../support/text.ts';

export function missingShards(parts: readonly Evidence[]): string[] {
  const gaps: string[] = [];
  const sharded = parts.flatMap(({ provenance: { shard, paths } }) =>
    shard ? [{ ...shard, paths: paths.join(', ') }] : [],
  );
  for (const shards of groupBy(sharded, ({ count, paths }) => `${count} ${paths}`).values()) {
    const { count = 0, paths = '.' } = shards[0] ?? {};
    for (let index = 1; index <= count; index++)
      if (!shards.some((shard) => shard.index === index))
        gaps.push(`Shard ${index} of ${count}${paths === '.' ? '' : ` for ${paths}`} is missing.`);
  }
  return gaps;
}

type State = Pick<Provenance, 'revision' | 'dirty' | 'changes' | 'content'>;

/** Only a watched run knows all of the content. Format 1 says only whether there were changes. */
export function isSameCode(a: State, b: State): boolean {
  if (a.content && b.content) return a.revision === b.revision && a.content === b.content;
  return a.revision === b.revision && (a.changes && b.changes ? a.changes === b.changes : a.dirty === b.dirty);
}

function otherCode(parts: readonly Evidence[]): string[] {
  const states = parts.map(({ provenance }) => provenance);
  const revisions = unique(states.map(({ revision }) => revision ?? 'none')).sort(compareText);
  if (revisions.length > 1) return [`The parts come from different revisions: ${revisions.join(', ')}.`];
  const versions = groupBy(
    parts.flatMap(({ entries }) => entries),
    ({ test }) => test.id,
  );
  const changed = [...versions.values()].filter(
    (entries) => unique(entries.map(({ test }) => test.testHash)).length > 1,
  );
  if (changed.length > 0)
    return [
      `The parts come from different revisions: they disagree on the source of ${plural(changed.length, 'test')}.`,
    ];
  const isOneTree = states.every((state) => states.every((other) => isSameCode(state, other)));
  return isOneTree ? [] : ['The parts come from different work trees: their uncommitted changes to the code differ.'];
}

export function gapsBetween(parts: readonly Evidence[]): string[] {
  return [...missingShards(parts), ...otherCode(parts)].sort(compareText);
}

/** The parts that are of other code than `current`. Where that is another revision, or none, the latest part sets the code. */
export function staleParts(parts: readonly Evidence[], current: State): Set<Evidence> {
  const states = parts
    .map(({ provenance }) => provenance)
    .sort((a, b) => compareText(b.timestamp + JSON.stringify(b), a.timestamp + JSON.stringify(a)));
  const isCheckout =
    current.changes !== undefined &&
    states.some(({ revision, changes }) => revision && changes && revision === current.revision);
  const reference = states.find((state) => isSameCode(state, current)) ?? (isCheckout ? current : states[0]) ?? current;
  return new Set(parts.filter(({ provenance }) => !isSameCode(provenance, reference)));
}

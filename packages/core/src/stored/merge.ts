import type { Entry, Evidence, OverrideUse, Provenance } from '../model/atlas.ts';
import { compareExecutions, type RunOutcome } from '../model/results.ts';
import { groupBy, unique } from '../support/collections.ts';
import { compareText, plural } from '../support/text.ts';

const sorted = (values: Iterable<string>): string[] => unique(values).sort(compareText);
const byJson = (a: unknown, b: unknown): number => compareText(JSON.stringify(a), JSON.stringify(b));

/** Why the parts do not add up to one run. */
export function gapsBetween(parts: readonly Evidence[]): string[] {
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
  const revisions = sorted(parts.map(({ provenance }) => provenance.revision ?? 'none'));
  const versions = groupBy(
    parts.flatMap(({ entries }) => entries),
    ({ test }) => test.id,
  );
  const changed = [...versions.values()].filter(
    (entries) => unique(entries.map(({ test }) => test.testHash)).length > 1,
  );
  if (revisions.length > 1) gaps.push(`The parts come from different revisions: ${revisions.join(', ')}.`);
  else if (changed.length > 0)
    gaps.push(
      `The parts come from different revisions: they disagree on the source of ${plural(changed.length, 'test')}.`,
    );
  return gaps.sort(compareText);
}

/** What one run would have given, whatever the order of the parts. */
export function mergeEvidence(parts: readonly Evidence[], toolVersion: string): Evidence {
  const entries = [
    ...groupBy(
      parts.flatMap((part) => part.entries),
      ({ test }) => test.id,
    ).values(),
  ].flatMap(mergeEntries);
  const diagnostics = new Map(
    parts.flatMap((part) => part.diagnostics).map((diagnostic) => [JSON.stringify(diagnostic), diagnostic]),
  );
  return {
    formatVersion: 1,
    provenance: mergeProvenance(parts, toolVersion),
    files: sorted(parts.flatMap(({ files }) => files)),
    entries: entries.sort(
      ({ test: a }, { test: b }) =>
        compareText(a.file, b.file) ||
        a.startLine - b.startLine ||
        a.startColumn - b.startColumn ||
        compareText(a.id, b.id),
    ),
    unmatched: parts.flatMap(({ unmatched }) => unmatched).sort(compareExecutions),
    diagnostics: [...diagnostics.values()].sort((a, b) => compareText(a.file, b.file) || byJson(a, b)),
    overrides: mergeOverrides(parts.flatMap(({ overrides }) => overrides)),
  };
}

function mergeProvenance(parts: readonly Evidence[], toolVersion: string): Provenance {
  const all = parts.map(({ provenance }) => provenance).sort(byJson);
  const revisions = sorted(all.flatMap(({ revision }) => revision ?? []));
  return {
    toolVersion,
    timestamp: sorted(all.map(({ timestamp }) => timestamp)).at(-1) ?? '',
    project: all[0]?.project ?? '',
    revision: revisions.length > 0 ? revisions.join(', ') : undefined,
    dirty: all.some(({ dirty }) => dirty !== undefined) ? all.some(({ dirty }) => dirty) : undefined,
    taxonomy: sorted(all.map(({ taxonomy }) => taxonomy)).join(', '),
    categories: unique(all.flatMap(({ categories }) => categories)),
    paths: sorted(all.flatMap(({ paths }) => paths)),
    caveats: sorted([...all.flatMap(({ caveats }) => caveats), ...gapsBetween(parts)]),
  };
}

/** A person's word beats a model's, which beats the built-in classifier's, which beats none. */
function authority({ classification }: Entry): number {
  if (classification.kind === 'unclassified') return 0;
  return classification.by === 'override' ? 3 : classification.by.startsWith('builtin@') ? 1 : 2;
}

function mergeEntries(versions: Entry[]): Entry[] {
  const [best] = versions.sort((a, b) => authority(b) - authority(a) || byJson(a, b));
  return best ? [{ ...best, outcome: mergeOutcomes(versions.map(({ outcome }) => outcome)) }] : [];
}

function mergeOutcomes(outcomes: RunOutcome[]): RunOutcome {
  const executions = outcomes
    .flatMap((outcome) => (outcome.kind === 'matched' ? outcome.executions : []))
    .sort(compareExecutions);
  const has = (kind: RunOutcome['kind']): boolean => outcomes.some((outcome) => outcome.kind === kind);
  // A pass in one part does not settle what is unknown in another; a failure does.
  if (has('ambiguous') && !executions.some(({ status }) => status === 'failed')) return { kind: 'ambiguous' };
  if (executions.length > 0) return { kind: 'matched', executions };
  return { kind: has('no-results') ? 'no-results' : 'not-run' };
}

const MOST_TELLING: OverrideUse['state'][] = ['applied', 'expired', 'changed', 'unmatched', 'elsewhere'];

function mergeOverrides(uses: OverrideUse[]): OverrideUse[] {
  return [...groupBy(uses, ({ file, line, target }) => `${file}:${line} ${target}`).values()]
    .flatMap((same) => same.sort((a, b) => MOST_TELLING.indexOf(a.state) - MOST_TELLING.indexOf(b.state)).slice(0, 1))
    .sort((a, b) => compareText(a.file, b.file) || a.line - b.line || compareText(a.target, b.target));
}

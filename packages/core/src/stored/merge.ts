import { compareExecutions } from '../evidence/status.ts';
import {
  type Diagnostic,
  type Entry,
  type Evidence,
  type OverrideUse,
  type Provenance,
  REPORT_FORMAT,
  type Scope,
} from '../model/atlas.ts';
import { ORIGINS } from '../model/classification.ts';
import type { RunOutcome } from '../model/results.ts';
import { mergeGuards } from '../mutation/trials.ts';
import { groupBy, unique } from '../support/collections.ts';
import { keyOfUse } from '../support/decisions.ts';
import { ancestors } from '../support/paths.ts';
import { compareText } from '../support/text.ts';
import { mergeExperiments } from './experiments.ts';
import { gapsBetween, missingShards, staleParts } from './gaps.ts';
import { mergeGuardChanges, mergeSurveys } from './survey.ts';

const sorted = (values: Iterable<string>): string[] => unique(values).sort(compareText);
const byJson = (a: unknown, b: unknown): number => compareText(JSON.stringify(a), JSON.stringify(b));

const distinct = <T>(values: T[]): T[] => [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];

/** What one run would have given, whatever the order of the parts. `current` is the code that stands here. */
export function mergeEvidence(
  given: readonly Evidence[],
  toolVersion: string,
  current: Parameters<typeof staleParts>[1] = {},
): Evidence {
  const stale = staleParts(given, current);
  const parts = given.map((part) => (stale.has(part) ? withoutResults(part) : part));
  const hasAllShards = missingShards(parts).length === 0;
  const versions = groupBy(
    parts.flatMap((part) => part.entries),
    ({ test }) => test.id,
  );
  const entries = [...versions.values()].map((same) => mergeEntries(same, hasAllShards));
  const diagnostics = distinct(parts.flatMap((part) => part.diagnostics));
  return {
    formatVersion: REPORT_FORMAT,
    provenance: mergeProvenance(parts, toolVersion),
    scope: mergeScopes(parts.map(({ scope }) => scope)),
    files: sorted(parts.flatMap(({ files }) => files)),
    entries: entries.sort(
      ({ test: a }, { test: b }) =>
        compareText(a.file, b.file) ||
        a.startLine - b.startLine ||
        a.startColumn - b.startColumn ||
        compareText(a.id, b.id),
    ),
    unmatched: parts.flatMap(({ unmatched }) => unmatched).sort(compareExecutions),
    diagnostics: diagnostics.sort((a, b) => compareText(a.file, b.file) || byJson(a, b)),
    guards: parts.some(({ guards }) => guards) ? mergeGuards(parts.flatMap(({ guards = [] }) => guards)) : undefined,
    experiments: mergeExperiments(parts.map(({ experiments }) => experiments)),
    survey: mergeSurveys(
      given.flatMap((part) => (stale.has(part) && stale.size < given.length ? [] : (part.survey ?? []))),
    ),
    guardChanges: mergeGuardChanges(parts.map(({ guardChanges }) => guardChanges)),
    controlPlan: parts.flatMap(({ controlPlan }) => controlPlan ?? []).sort(byJson)[0],
    overrides: mergeOverrides(parts.flatMap(({ overrides }) => overrides)),
  };
}

function withoutResults(part: Evidence): Evidence {
  const { shard, paths, timestamp } = part.provenance;
  const name = shard ? `shard ${shard.index} of ${shard.count}` : `the report of ${paths.join(', ')}`;
  const message = `The results of ${name} (${timestamp}) are of other code than the checkout or the other parts, so their tests are unknown. Run that part again.`;
  const hasResults = part.entries.some(({ outcome }) => outcome.kind === 'matched');
  const notice: Diagnostic[] = hasResults ? [{ kind: 'stale', file: paths[0] ?? '.', message }] : [];
  return {
    ...part,
    entries: part.entries.map((entry) => ({
      ...entry,
      mutants: undefined,
      isDefender: undefined,
      inFailedRun: undefined,
      outcome: entry.outcome.kind === 'matched' ? { kind: 'stale' } : entry.outcome,
    })),
    unmatched: [],
    guards: undefined,
    experiments: undefined,
    diagnostics: [...part.diagnostics, ...notice],
  };
}

/** The files and folders that lie within both lists. */
function inBoth(a: string[], b: string[]): string[] {
  const within = (paths: string[], others: Set<string>): string[] =>
    paths.filter((path) => ancestors(path).some((each) => others.has(each)));
  return unique([...within(a, new Set(b)), ...within(b, new Set(a))]);
}

function mergeScopes(scopes: Scope[]): Scope {
  const all = (
    list:
      | 'runs'
      | 'exclude'
      | 'filters'
      | 'nestedWorkTrees'
      | 'ciRuns'
      | 'linkedFolders'
      | 'uncommitted'
      | 'unreadable'
      | 'staleResults',
  ): string[] => sorted(scopes.flatMap((scope) => scope[list]));
  const unread = groupBy(
    scopes.flatMap((scope) => scope.unread),
    ({ language }) => language,
  );
  // Shards leave out the same files, and modules each their own.
  const excluded = distinct(scopes.map(({ runs, exclude, excludedFiles }) => ({ runs, exclude, excludedFiles })));
  return {
    runs: all('runs'),
    watched: distinct(scopes.flatMap(({ watched = [] }) => watched)).sort(byJson),
    onTrust: sorted(scopes.flatMap(({ onTrust = [] }) => onTrust)),
    exclude: all('exclude'),
    excludedFiles: excluded.reduce((total, { excludedFiles }) => total + excludedFiles, 0),
    filters: all('filters'),
    unread: [...unread]
      .map(([language, lists]) => ({ language, files: sorted(lists.flatMap(({ files }) => files)) }))
      .sort(byJson),
    nestedWorkTrees: all('nestedWorkTrees'),
    leftOut: sorted(scopes.map(({ leftOut }) => leftOut).reduce(inBoth)),
    linkedFolders: all('linkedFolders'),
    unreadable: all('unreadable'),
    staleResults: all('staleResults'),
    uncommitted: all('uncommitted'),
    ciRuns: all('ciRuns'),
    inputs: distinct(scopes.flatMap(({ inputs }) => inputs)).sort(byJson),
  };
}

function mergeProvenance(parts: readonly Evidence[], toolVersion: string): Provenance {
  const all = parts.map(({ provenance }) => provenance).sort(byJson);
  const revisions = sorted(all.flatMap(({ revision }) => revision ?? []));
  const changes = sorted(all.flatMap((each) => each.changes ?? []));
  return {
    toolVersion,
    timestamp: sorted(all.map(({ timestamp }) => timestamp)).at(-1) ?? '',
    project: all[0]?.project ?? '',
    revision: revisions.length > 0 ? revisions.join(', ') : undefined,
    dirty: all.some(({ dirty }) => dirty !== undefined) ? all.some(({ dirty }) => dirty) : undefined,
    changes: changes.length > 0 ? changes.join(', ') : undefined,
    content: sorted(all.flatMap(({ content }) => content ?? [])).join(', ') || undefined,
    taxonomy: sorted(all.map(({ taxonomy }) => taxonomy)).join(', '),
    categories: unique(all.flatMap(({ categories }) => categories)),
    paths: sorted(all.flatMap(({ paths }) => paths)),
    caveats: sorted([...all.flatMap(({ caveats }) => caveats), ...gapsBetween(parts)]),
  };
}

const authority = ({ classification }: Entry): number =>
  classification.kind === 'unclassified' ? -1 : ORIGINS.indexOf(classification.origin);

/** It names every field, so that the compiler asks how a new kind of evidence is merged. */
function mergeEntries(versions: Entry[], hasAllShards: boolean): Entry {
  const isStale = ({ outcome }: Entry): number => Number(outcome.kind === 'stale');
  const order = (a: Entry, b: Entry): number => authority(b) - authority(a) || isStale(a) - isStale(b) || byJson(a, b);
  const { test, classification, suggested, source } = versions.reduce((first, other) =>
    order(other, first) < 0 ? other : first,
  );
  const union = (list: 'runs' | 'accepted' | 'acceptedByName' | 'suggestedTags' | 'controls'): string[] | undefined =>
    versions.some((entry) => entry[list]) ? sorted(versions.flatMap((entry) => entry[list] ?? [])) : undefined;
  const decided = versions.flatMap(({ decidedAt }) => (decidedAt ? [decidedAt] : []));
  const [mutants] = versions
    .flatMap((entry) => entry.mutants ?? [])
    .sort((a, b) => (b.reached ?? 0) - (a.reached ?? 0) || byJson(a, b));
  const outcome = mergeOutcomes(
    versions.map((entry) => entry.outcome),
    hasAllShards,
  );
  return {
    test,
    classification,
    outcome,
    runs: union('runs'),
    suggested,
    accepted: union('accepted'),
    isDefender: versions.some(({ isDefender }) => isDefender) || undefined,
    isSound: versions.some(({ isSound }) => isSound) || undefined,
    acceptedByName: union('acceptedByName'),
    inFailedRun: versions.some(({ inFailedRun }) => inFailedRun) || undefined,
    suggestedTags: union('suggestedTags'),
    decidedAt:
      decided.length > 0 ? unique(decided.sort((a, b) => b.length - a.length || byJson(a, b)).flat()) : undefined,
    controls: union('controls'),
    mutants,
    source,
  } satisfies Record<keyof Entry, unknown>;
}

function mergeOutcomes(outcomes: RunOutcome[], hasAllShards: boolean): RunOutcome {
  const executions = outcomes
    .flatMap((outcome) => (outcome.kind === 'matched' ? outcome.executions : []))
    .sort(compareExecutions);
  const has = (kind: RunOutcome['kind']): boolean => outcomes.some((outcome) => outcome.kind === kind);
  // A pass in one part does not settle what is unknown in another; a failure does.
  if (has('ambiguous') && !executions.some(({ status }) => status === 'failed')) return { kind: 'ambiguous' };
  const matched = outcomes.filter((outcome) => outcome.kind === 'matched');
  if (executions.length > 0) {
    const expected = Math.max(...matched.map((each) => each.expected ?? 0)) || undefined;
    const isFiltered = matched.every((each) => each.leftOut === 'filter');
    return {
      kind: 'matched',
      executions,
      expected,
      leftOut: isFiltered ? 'filter' : hasAllShards ? undefined : 'shard',
    };
  }
  if (has('stale')) return { kind: 'stale' };
  const causes = outcomes.flatMap((outcome) => (outcome.kind === 'not-run' ? [outcome.leftOut] : []));
  if (has('no-results')) return { kind: 'no-results' };
  // All the shards together are meant to include every test.
  const leftOut = causes.includes('filter') ? 'filter' : hasAllShards ? undefined : 'shard';
  return { kind: 'not-run', leftOut: causes.includes(undefined) ? undefined : leftOut };
}

const MOST_TELLING: OverrideUse['state'][] = ['applied', 'unapproved', 'expired', 'changed', 'unmatched', 'elsewhere'];

function mergeOverrides(uses: OverrideUse[]): OverrideUse[] {
  return [...groupBy(uses, keyOfUse).values()]
    .flatMap((same) => same.sort((a, b) => MOST_TELLING.indexOf(a.state) - MOST_TELLING.indexOf(b.state)).slice(0, 1))
    .sort((a, b) => compareText(a.file, b.file) || a.line - b.line || compareText(a.target, b.target));
}

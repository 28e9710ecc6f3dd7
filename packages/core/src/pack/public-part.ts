/**
 * What of a report may leave the project. Every field is named, so that the compiler asks about a new one, and
 * the findings are made again from what is kept.
 */

import { isDoubtful, isSecurity } from '../evidence/entry.ts';
import { withoutMessages } from '../evidence/experiment.ts';
import { withoutGuardExcerpts, withoutGuardText } from '../evidence/survey.ts';
import type { Atlas, Diagnostic, Entry, Evidence, OverrideUse, Regression, Scope } from '../model/atlas.ts';
import type { Classification, Verdict } from '../model/classification.ts';
import type { Finding } from '../model/finding.ts';
import type { Execution } from '../model/results.ts';
import type { TestCase } from '../model/test-case.ts';
import { withoutCode } from '../mutation/trials.ts';
import { findAll, ruleOf } from '../rules/index.ts';
import { groupBy } from '../support/collections.ts';
import { keyOfUse } from '../support/decisions.ts';

/** A runner's or a parser's own words may quote anything: source, a password, a path of the machine. */
const DIAGNOSTICS: Record<Diagnostic['kind'], string> = {
  source: 'The file could not be read whole, so tests may be missing.',
  results: 'The results could not be used in whole.',
  stale: 'The results are of other code, so their tests are unknown.',
  failure: 'Something failed outside the tests.',
};

const REGRESSIONS: Partial<Record<Regression['kind'], string>> = {
  changed: 'The values are left out',
  'lost-strength': 'has weaker ones now',
};

const ABSOLUTE = /^(?:\/|[a-z]:[\\/]|\\\\|~\/)/i;
const lastName = (path: string): string => `…/${path.split(/[\\/]/).at(-1) ?? ''}`;

/** Outside the project, the way to a file tells of the machine. */
export const publicPath = (path: string): string =>
  ABSOLUTE.test(path) || /^\.\.(?:[\\/]|$)/.test(path) ? lastName(path) : path;
const placed = <T extends { file: string }>(item: T): T => ({ ...item, file: publicPath(item.file) });
const publicUse = (use: OverrideUse): OverrideUse => ({
  ...placed(use),
  target: use.target.replace(/^\S+/, publicPath),
});
/** From the first word that may be a path on, a filter is left out. */
const publicFilter = (filter: string): string => filter.replace(/(?<=^|\s)\S*[\\/][^]*/, '…');

/** A runner spells a case with its values. Equal names stay equal, as they are counted. */
function executionReader(hasSource: boolean): (executions: readonly Execution[]) => Execution[] {
  return (executions) => {
    const numbers = new Map<string, number>();
    return executions.map(({ name, status, file, wasExpectedToFail, count }) => {
      numbers.set(name, numbers.get(name) ?? numbers.size + 1);
      return {
        name: hasSource ? name : `case ${numbers.get(name) ?? 0}`,
        status,
        file: publicPath(file),
        wasExpectedToFail,
        count,
        message: undefined,
      } satisfies Record<keyof Execution, unknown>;
    });
  };
}

/** A model's words, and the built-in classifier's, are taken from the source. */
function bareVerdict(classification: Classification): Classification {
  if (classification.kind === 'unclassified')
    return { kind: 'unclassified', reason: classification.reason && 'The cause is left out.' };
  const { kind, origin, by, tags, confidence, sections, modelScore } = classification;
  return {
    kind,
    origin,
    by,
    tags,
    displayName: undefined,
    reason: 'The reason is left out with the source.',
    confidence,
    sections,
    modelScore,
  } satisfies Record<keyof Verdict, unknown>;
}

/** A runner whose root lies above the project spells the way there with dots. */
const fromProject = (fqcn: string, project: string): string => fqcn.split(`.${project}.`).at(-1) ?? fqcn;

function bareTest(test: TestCase, project: string): TestCase {
  const { id, language, file, line, sourceRoot, fqcn, method, startLine, startColumn, endLine, endColumn, tags } = test;
  const {
    displayName,
    declaredSkip,
    expectsFailure,
    heirs,
    contentHash,
    testHash,
    earlierHashes,
    bodyHash,
    shapeHash,
    knownFrom,
  } = test;
  return {
    id,
    language,
    file,
    line,
    sourceRoot,
    method,
    startLine,
    startColumn,
    endLine,
    endColumn,
    tags,
    displayName,
    declaredSkip,
    expectsFailure,
    heirs,
    contentHash,
    testHash,
    earlierHashes,
    bodyHash,
    shapeHash,
    knownFrom,
    fqcn: knownFrom ? fromProject(publicPath(fqcn), project) : fqcn,
    // A short value can be guessed from its digest.
    rows: undefined,
    checks: test.checks.map(({ kind, library, line: at, never, isGuarded, needsEnvironment, shows, isProven }) => ({
      kind,
      library,
      line: at,
      never,
      isGuarded,
      needsEnvironment,
      shows,
      isProven,
    })),
    hasRoughChecks: test.hasRoughChecks,
    unresolvedHelpers: test.unresolvedHelpers && ['a helper'],
  } satisfies Record<keyof TestCase, unknown>;
}

function publicEntry(entry: Entry, hasSource: boolean, places: ReadonlyMap<string, string>, project: string): Entry {
  const { outcome, runs, accepted, acceptedByName, inFailedRun, suggestedTags, isSound, controls, mutants, suggested } =
    entry;
  return {
    test: placed(hasSource ? entry.test : bareTest(entry.test, project)),
    classification: hasSource ? entry.classification : bareVerdict(entry.classification),
    outcome:
      outcome.kind === 'matched' ? { ...outcome, executions: executionReader(hasSource)(outcome.executions) } : outcome,
    runs: runs?.map(publicFilter),
    accepted,
    acceptedByName,
    inFailedRun,
    suggestedTags,
    isSound,
    isDefender: entry.isDefender,
    controls,
    mutants,
    suggested: suggested && (hasSource ? suggested : bareVerdict(suggested)),
    decidedAt: entry.decidedAt?.map((place) => places.get(place) ?? ''),
    source: hasSource && (isSecurity(entry) || isDoubtful(entry)) ? entry.source : undefined,
  } satisfies Record<keyof Entry, unknown>;
}

function publicScope(scope: Scope): Scope {
  const { excludedFiles, nestedWorkTrees, leftOut, linkedFolders, ciRuns } = scope;
  return {
    runs: scope.runs.map(publicFilter),
    watched: scope.watched,
    onTrust: scope.onTrust?.map(publicPath),
    exclude: scope.exclude.map((glob) => (/^\/.*\/.*\//.test(glob) ? lastName(glob) : glob)),
    excludedFiles,
    filters: scope.filters.map(publicFilter),
    unread: scope.unread.map(({ language, files }) => ({ language, files: files.map(publicPath) })),
    nestedWorkTrees,
    leftOut,
    linkedFolders,
    unreadable: scope.unreadable.map(publicPath),
    staleResults: scope.staleResults.map(publicPath),
    uncommitted: scope.uncommitted.map(publicPath),
    ciRuns,
    inputs: scope.inputs.map(placed),
  } satisfies Record<keyof Scope, unknown>;
}

export function publicPart(atlas: Atlas, hasSource: boolean): Atlas {
  const { formatVersion, provenance, controlPlan, matrix, guards, gate } = atlas;
  const { survey, guardChanges } = hasSource ? atlas : withoutGuardText(atlas);
  const places = new Map(atlas.overrides.map((use) => [keyOfUse(use), keyOfUse(publicUse(use))]));
  const evidence = {
    formatVersion,
    provenance: { ...provenance, taxonomy: publicFilter(provenance.taxonomy), paths: provenance.paths.map(publicPath) },
    scope: publicScope(atlas.scope),
    files: atlas.files.map(publicPath),
    entries: atlas.entries.map((entry) => publicEntry(entry, hasSource, places, provenance.project)),
    unmatched: executionReader(hasSource)(atlas.unmatched),
    diagnostics: atlas.diagnostics.map(({ kind, file, line }) => ({
      kind,
      file: publicPath(file),
      line,
      message: DIAGNOSTICS[kind],
    })),
    overrides: atlas.overrides.map(publicUse),
    controlPlan: controlPlan && placed(controlPlan),
    survey: survey && withoutGuardExcerpts(survey),
    guardChanges,
    experiments: atlas.experiments && withoutMessages(atlas.experiments),
    guards: hasSource ? guards : guards && withoutCode(guards),
    regressions: atlas.regressions?.map((each) =>
      hasSource ? each : { ...each, detail: REGRESSIONS[each.kind] ?? each.detail },
    ),
    matrix: matrix && { ...matrix, loose: matrix.loose.map(placed) },
  } satisfies Record<keyof Evidence, unknown>;

  // Only the words are new. Which findings there are, and whether they were known, was settled with all the evidence.
  const keyOf = ({ rule, file, line, testId }: Finding): string => [rule, file, line, testId].join('\n');
  const reworded = groupBy(findAll(evidence).reverse(), keyOf);
  const findings = atlas.findings.map(placed).map((finding): Finding => {
    const { message = ruleOf(finding.rule).meaning, evidence: lines } = reworded.get(keyOf(finding))?.pop() ?? {};
    return { ...finding, message, evidence: lines };
  });
  return { ...evidence, findings, gate };
}

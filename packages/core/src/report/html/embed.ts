/** The data for the page's script. */
import { layerReader, rulingOf } from '../../decisions/ruling.ts';
import { categoriesOf, isDoubtful, isSecurity, suggestedSections, verdictOf } from '../../evidence/entry.ts';
import { isListing, needsAttention } from '../../evidence/findings.ts';
import { statusOf } from '../../evidence/status.ts';
import { countChecks, isReal, strengthOf } from '../../evidence/strength.ts';
import { isVouchedFor } from '../../evidence/test.ts';
import type { Atlas, Entry } from '../../model/atlas.ts';
import type { Decision } from '../../model/decision.ts';
import { PRIORITIES } from '../../model/finding.ts';
import type { TestCase } from '../../model/test-case.ts';
import { ruleOf } from '../../rules/index.ts';
import { groupBy, memoize, slicesOf, unique } from '../../support/collections.ts';
import { keyOfUse } from '../../support/decisions.ts';
import { sha256 } from '../../support/text.ts';
import { type Metrics, STANDING_NAMES, standingOf } from '../metrics.ts';
import { REGISTER_HEADS, registerOf } from '../register.ts';
import { targetsAmong } from '../targets.ts';
import type { FindingRow, PageData, TestDetail, TestRow } from './data.ts';
import { PageGuards } from './embed-guards.ts';
import { caveatsOf } from './overview.ts';

const MOST_EXECUTIONS = 20;

/** `<` is escaped so that no text can end the script element. */
const embed = (data: unknown): string => JSON.stringify(data).replaceAll('<', '\\u003c');

/** The same text, of which little is in memory at a time. */
function* embedInPieces(data: object): Generator<string> {
  let before = '{';
  for (const [key, value] of Object.entries(data).filter(([, each]) => each !== undefined)) {
    yield `${before}"${key}":`;
    before = ',';
    if (Array.isArray(value)) {
      yield '[';
      for (const [at, slice] of [...slicesOf(value)].entries()) yield (at > 0 ? ',' : '') + embed(slice).slice(1, -1);
      yield ']';
    } else yield embed(value);
  }
  yield '}';
}

function whyNoChecks(test: TestCase): string | undefined {
  if (test.knownFrom) return 'it is known only from results';
  return countChecks(test)
    ? undefined
    : `it calls ${test.unresolvedHelpers?.join(', ') ?? ''}, whose source was not scanned`;
}

function checksText({ test, isSound, isDefender }: Entry): string {
  const { outcome = 0, interaction = 0 } = countChecks(test) ?? {};
  const strength = strengthOf(test);
  const parts = [outcome > 0 && `${outcome} outcome`, interaction > 0 && `${interaction} interaction`];
  const counts = countChecks(test) ? parts.filter(Boolean).join(', ') || 'None' : 'Unknown';
  const note = isSound
    ? 'called sound'
    : isDefender
      ? 'defends a guard'
      : strength !== 'outcome' && strength !== 'none' && strength;
  return note ? `${counts} (${note})` : counts;
}

function strengthText(entry: Entry): string {
  return entry.isDefender ? 'defends' : entry.isSound ? 'sound' : (strengthOf(entry.test) ?? 'unknown');
}

/** `layers` are people's decisions on it. */
function isWeak(entry: Entry, layers: readonly Decision[]): boolean {
  const strength = strengthOf(entry.test);
  const isSettled =
    isVouchedFor(entry) ||
    (layers.length > 0 && rulingOf(layers).checks) ||
    entry.accepted?.some((rule) => /placebo|no-checks/.test(rule));
  return isSecurity(entry) && !!strength && !isReal(strength) && !isSettled && statusOf(entry) !== 'todo';
}

function executionsOf({ outcome }: Entry): string[] | undefined {
  if (outcome.kind !== 'matched' || outcome.executions.length < 2) return undefined;
  const worstFirst = outcome.executions.toSorted(
    (a, b) => Number(a.status === 'passed') - Number(b.status === 'passed'),
  );
  const more = worstFirst.length - MOST_EXECUTIONS;
  return [
    ...worstFirst.slice(0, MOST_EXECUTIONS).map(({ name, status }) => `${status}: ${name}`),
    ...(more > 0 ? [`and ${more} more`] : []),
  ];
}

function detailReader({ entries, overrides }: Atlas, guards: PageGuards): (entry: Entry) => TestDetail {
  const targetOf = targetsAmong(entries);
  const register = new Map(overrides.map((use, at) => [keyOfUse(use), at]));
  return (entry) => {
    const { test, classification, source, decidedAt } = entry;
    const { file, testId } = targetOf(test);
    return {
      reason: classification.reason ?? 'No classifier was asked.',
      by: verdictOf(entry)?.by,
      decisions: decidedAt?.flatMap((place) => register.get(place) ?? []),
      failure:
        entry.outcome.kind === 'matched' ? entry.outcome.executions.find(({ message }) => message)?.message : undefined,
      guards: guards.guardsOf(test.id),
      executions: executionsOf(entry),
      startLine: source === undefined ? undefined : test.startLine,
      source,
      // What a check expects is a piece of the source.
      checks: source === undefined ? test.checks.map((check) => ({ ...check, expects: undefined })) : test.checks,
      mutants: entry.mutants,
      whyNoChecks: whyNoChecks(test),
      testHash: test.testHash || undefined,
      target: (file ?? testId) ? { file, testId } : undefined,
    };
  };
}

function pageData(atlas: Atlas, metrics: Metrics, indexOf: ReadonlyMap<string, number>, guards: PageGuards): PageData {
  const { entries, findings, provenance, matrix, controlPlan } = atlas;
  const texts: string[] = [];
  const text = memoize((value: string) => texts.push(value) - 1);
  const layersOf = layerReader(atlas.overrides);
  const listed = findings.filter((finding) => !isListing(finding));
  const open = groupBy(listed.filter(needsAttention), ({ testId }) => testId);

  const tests = entries.map((entry): TestRow => {
    const { id, method, displayName = '', fqcn, file, line, tags } = entry.test;
    const worst = open.get(id)?.[0];
    const confidence = verdictOf(entry)?.confidence;
    return [
      id,
      method,
      displayName,
      text(fqcn),
      text(file),
      line,
      text(entry.classification.kind),
      text(categoriesOf(entry).join(', ')),
      text(statusOf(entry)),
      text(standingOf(entry)),
      text(checksText(entry)),
      worst ? PRIORITIES.indexOf(worst.priority) : PRIORITIES.length,
      confidence === undefined ? -1 : Math.round(confidence * 100),
      text(`${isDoubtful(entry) ? 'doubtful' : ''} ${isWeak(entry, layersOf(entry)) ? 'weak' : ''}`.trim()),
      text(suggestedSections(entry).join(' ')),
      text(tags.join(' ')),
      text(strengthText(entry)),
    ];
  });
  return {
    project: provenance.project,
    warnings: caveatsOf(atlas, metrics),
    hasSource: entries.some(({ source }) => source !== undefined),
    tests,
    findings: listed.map(
      ({ rule, priority, message, file, line, testId = '', accepted, inBaseline, subject = '' }): FindingRow => [
        text(rule),
        priority,
        message,
        text(file),
        line,
        indexOf.get(testId) ?? -1,
        accepted ? 'accepted' : inBaseline ? 'in the baseline' : '',
        subject,
      ],
    ),
    rules: Object.fromEntries(
      unique(listed.map(({ rule }) => rule)).map((id) => {
        const { title, meaning, remedy } = ruleOf(id);
        return [id, { title, meaning, remedy }];
      }),
    ),
    categories: metrics.coverage.map(({ category }) => category),
    standings: STANDING_NAMES,
    controls: (matrix?.rows ?? []).map((row) => ({ ...row, tests: row.tests.flatMap((id) => indexOf.get(id) ?? []) })),
    ...guards.data(text),
    mutated: atlas.guards ?? [],
    register: registerOf(atlas).map(({ use: { target, state, isHashed, decision = {} }, entries: [first], cells }) => {
      const [, kind, id = ''] = /^(guard|control) (.*)/.exec(first ? '' : target) ?? [];
      return {
        cells,
        decision,
        isHashed,
        isApplied: state === 'applied',
        test: first && indexOf.get(first.test.id),
        guard: kind === 'guard' ? guards.indexOf.get(id) : undefined,
        control: kind === 'control' ? id : undefined,
      };
    }),
    registerHeads: REGISTER_HEADS,
    id: sha256(JSON.stringify([provenance.timestamp, atlas.overrides])).slice(0, 16),
    hasControlsFile: controlPlan !== undefined,
    texts,
  };
}

/** The rows, which the script parses at once, and the details, of which it parses only those that are opened. */
export function* embeddedData(atlas: Atlas, metrics: Metrics): Generator<string> {
  const indexOf = new Map(atlas.entries.map(({ test }, index) => [test.id, index]));
  const guards = new PageGuards(atlas, indexOf);
  const detailOf = detailReader(atlas, guards);
  yield '<script type="application/json" id="data">';
  yield* embedInPieces(pageData(atlas, metrics, indexOf, guards));
  yield '</script>\n';
  yield '<script type="application/x-ndjson" id="details">';
  for (const slice of slicesOf(atlas.entries)) yield slice.map((entry) => `${embed(detailOf(entry))}\n`).join('');
  yield '</script>\n<script type="application/x-ndjson" id="guard-details">';
  yield `${guards.details().map(embed).join('\n')}</script>\n`;
}

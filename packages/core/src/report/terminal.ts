import { needsAttention } from '../evidence/findings.ts';
import { TRUST_REMEDY } from '../evidence/scope.ts';
import type { Atlas, Entry } from '../model/atlas.ts';
import type { Finding } from '../model/finding.ts';
import { ruleOf } from '../rules/index.ts';
import { groupBy } from '../support/collections.ts';
import { overridesText } from '../support/decisions.ts';
import { oneLine, plural, shorten } from '../support/text.ts';
import { guardsHeadline, surveyHeadline } from './guards.ts';
import { matrixHeadline } from './matrix.ts';
import { metricsOf } from './metrics.ts';
import { hasResults, scopeWarnings } from './scope.ts';
import { targetsAmong } from './targets.ts';

const MOST_IN_SUMMARY = 5;
const MOST_IN_GATE = 10;
const MOST_SOURCE_LINES = 25;

/** Spells a project path so that it opens from where the user stands. */
type ShowPath = (path: string) => string;

const placeOf = ({ file, line }: Finding, show: ShowPath): string => oneLine(`${show(file)}:${line}`);

/** The uses of one guard are one thing to mend, and the more there are, the more it matters. */
function mostTelling({ survey }: Atlas, findings: readonly Finding[]): Finding[][] {
  const spellings = new Map(survey?.guards.map(({ id, spelling }) => [id, spelling]));
  const groups = groupBy(findings, (finding) => {
    const spelling = finding.rule.startsWith('guard/un') && spellings.get(finding.subject ?? '');
    return spelling ? `${finding.rule} ${spelling}` : finding;
  });
  return [...groupBy(groups.values(), ([first]) => `${first?.priority ?? ''} ${first?.rule ?? ''}`).values()].flatMap(
    (same) => same.sort((a, b) => b.length - a.length),
  );
}

/** The few lines that end a run. */
export function renderSummary(atlas: Atlas, folder: string, show: ShowPath): string {
  const { tests, security, unclassified, standings } = metricsOf(atlas);
  // The controls have a line of their own, and dozens without evidence would hide every test.
  const isOfControl = ({ rule }: Finding): number => Number(rule === 'control/unverified');
  const all = atlas.findings.filter(needsAttention);
  const open = all.filter(({ inBaseline }) => !inBaseline).sort((a, b) => isOfControl(a) - isOfControl(b));
  const shown = mostTelling(atlas, open).slice(0, MOST_IN_SUMMARY);
  const unshown = open.length - shown.flat().length;
  const accepted = atlas.findings.filter((finding) => finding.accepted).length;
  const counts: [number, string][] = [
    [standings.unread, 'passed with unknown checks'],
    [standings.weak, 'passed but weak'],
    [standings.failed, 'failed'],
    [standings.skipped, 'skipped'],
    [standings.unknown, 'not run or unknown'],
  ];
  const rest = counts.filter(([count]) => count > 0).map(([count, what]) => `, ${count} ${what}`);
  const results = hasResults(atlas)
    ? `${standings.proven} passed with real checks${rest.join('')}`
    : `results unknown${standings.skipped > 0 ? `, ${standings.skipped} skipped` : ''}`;
  const notes = [
    unshown > 0 && plural(unshown, 'more finding'),
    all.length > open.length && `${plural(all.length - open.length, 'finding')} that the baseline knows`,
    unclassified > 0 && `${unclassified} unclassified`,
    atlas.unmatched.length > 0 && `${plural(atlas.unmatched.length, 'result')} without a declaration`,
    accepted > 0 && plural(accepted, 'accepted risk'),
  ].filter(Boolean);
  return [
    `MethodAtlas: ${plural(tests, 'test')}, ${plural(security, 'security test')}: ${results}`,
    ...[matrixHeadline(atlas) ?? [], surveyHeadline(atlas) ?? [], guardsHeadline(atlas) ?? []]
      .flat()
      .map((headline) => `  ${headline}`),
    ...[...atlas.provenance.caveats, ...scopeWarnings(atlas)].map((caveat) => `  Incomplete: ${oneLine(caveat)}`),
    ...(atlas.scope.onTrust?.length
      ? [`  Results were taken on trust, so their pack cannot be PASSED. ${TRUST_REMEDY}`]
      : []),
    ...shown.map(([finding, ...others]) => {
      if (!finding) return '';
      const more = others.length > 0 ? ` The same in ${plural(others.length, 'more place')}.` : '';
      return `  ${finding.priority.padEnd(8)}  ${placeOf(finding, show)}  ${shorten(finding.message, 500)}${more} [${finding.rule}]`;
    }),
    ...(notes.length > 0 ? [`  and ${notes.join('; ')}`] : []),
    `Reports: ${oneLine(show(`${folder}/methodatlas.html`))} (and .csv, .sarif, .json, .md, .sha256, -controls.csv, -guards.csv)`,
  ].join('\n');
}

export function renderGateFailure(atlas: Atlas, failures: Finding[], show: ShowPath): string {
  const entries = new Map(atlas.entries.map((entry) => [entry.test.id, entry]));
  const targetOf = targetsAmong(atlas.entries);
  const hasBaseline = atlas.regressions !== undefined;
  const blocks = failures.slice(0, MOST_IN_GATE).map((finding) => {
    const entry = entries.get(finding.testId ?? '');

    const guardId = finding.rule.startsWith('guard/') ? finding.subject : undefined;
    const target = entry ? targetOf(entry.test) : guardId && { guardId };
    const acceptance = target && overridesText([{ ...target, accept: [finding.rule], by: '', justification: '' }]);
    return [
      `${finding.rule} (${finding.priority}): ${finding.message}`,
      `  --> ${placeOf(finding, show)}`,
      ...(entry ? annotatedSource(entry, finding) : []),
      `  To fix: ${ruleOf(finding.rule).remedy}`,
      ...(finding.subject && !/^(?:control\/|guard\/un)/.test(finding.rule)
        ? [`  If the change is meant: methodatlas baseline -update ${finding.subject}`]
        : []),
      ...(acceptance
        ? [
            '  To accept, add this under "overrides:" in the override file (.methodatlas-overrides.yaml):',
            ...acceptance
              .split('\n')
              .slice(1, -1)
              .map((line) => `  ${line}`),
          ]
        : []),
    ].join('\n');
  });
  return [
    `\nMethodAtlas gate failed: ${plural(failures.length, hasBaseline ? 'new finding' : 'finding')}.`,
    ...blocks,
    ...(failures.length > MOST_IN_GATE ? [`${failures.length - MOST_IN_GATE} more are not shown.`] : []),
    hasBaseline
      ? 'To accept all of today\'s findings, run "methodatlas baseline -update".'
      : 'To accept all of today\'s findings, run "methodatlas baseline", and give its file to -baseline.',
  ].join('\n\n');
}

function annotatedSource({ test, source }: Entry, { evidence = [] }: Finding): string[] {
  const labels = new Map(evidence.map(({ line, label }) => [line, label]));
  const width = String(test.endLine).length + 2;
  return (source?.split('\n') ?? []).flatMap((written, index) => {
    const line = test.startLine + index;
    const label = labels.get(line);
    if (index >= MOST_SOURCE_LINES && !label) return [];
    const text = shorten(oneLine(written.replaceAll('\t', '  ')).trimEnd(), 160);
    const indent = text.length - text.trimStart().length;
    const shown = `${String(line).padStart(width)} | ${text}`;
    return label
      ? [shown, `${' '.repeat(width)} | ${' '.repeat(indent)}${'^'.repeat(text.length - indent)} ${oneLine(label)}`]
      : [shown];
  });
}

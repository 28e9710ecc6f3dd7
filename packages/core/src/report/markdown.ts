import { needsAttention } from '../evidence/findings.ts';
import { routeName, unguarded } from '../evidence/survey.ts';
import { proofText, STATE_NAMES } from '../evidence/wording.ts';
import type { Atlas } from '../model/atlas.ts';
import { CONTROL_STATES } from '../model/control.ts';
import { type Finding, PRIORITIES } from '../model/finding.ts';
import { groupBy } from '../support/collections.ts';
import { oneLine, plural, shorten } from '../support/text.ts';
import { defenceOfControl, guardsHeadline, surveyHeadline } from './guards.ts';
import { countsByState, matrixHeadline } from './matrix.ts';
import { metricsOf, revisionText, STANDING_NAMES, standingsShown } from './metrics.ts';
import { REGISTER_HEADS, registerRows } from './register.ts';
import { hasResults, scopeFacts, scopeWarnings } from './scope.ts';

/** These keep the file far below the 1 MiB that GitHub allows a step summary. */
const MOST_ROWS = 100;
const MOST_CONTROLS = 500;
const LONGEST_CELL = 400;

/** Also breaks what GitHub would turn into a link, a mention or an emoji. */
function text(value: string): string {
  return shorten(oneLine(value), LONGEST_CELL)
    .replace(/[&<>]/g, (character) => ({ '&': '&amp;', '<': '&lt;' })[character] ?? '&gt;')
    .replace(/[\\`*_[\]|~$#!]|:(?=\/\/|[a-z+]\w*:)|(?<=www)\./g, '\\$&')
    .replace(/(?<!builtin)@/g, '@&#8203;');
}

function table(head: string[], rows: (string | number)[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** A table of users' text, cut to a length that a summary can bear. */
function longTable(head: string[], rows: string[][], most = MOST_ROWS): string {
  const shown = rows.slice(0, most).map((cells) => cells.map(text));
  const rest = rows.length - shown.length;
  return table(head, shown) + (rest > 0 ? `\n\n${rest} more are in the HTML and JSON reports.` : '');
}

function findingsTable(findings: Finding[]): string {
  const rows = findings.map(({ priority, rule, file, line, message }) => [priority, rule, `${file}:${line}`, message]);
  return longTable(['Priority', 'Rule', 'Place', 'Finding'], rows);
}

function matrixSection(atlas: Atlas): string[] {
  const headline = matrixHeadline(atlas);
  const rows = atlas.matrix?.rows ?? [];
  if (!headline) return [];
  const groups = [...groupBy(rows, ({ group }) => group)].map(([group, members]) => [
    group,
    ...countsByState(members).map(String),
  ]);
  const lines = rows.map(
    ({ id, state, proof, title, owner = '', tests, suggested, notApplicable, gap, guardCounts }) => [
      id,
      state === 'verified' ? `${state} (${proofText(proof)})` : state,
      title,
      owner,
      String(tests.length),
      String(suggested),
      [notApplicable ?? gap, defenceOfControl(atlas, { tests, guardCounts })].filter(Boolean).join(' '),
    ],
  );
  return [
    '## Controls',
    `**${headline}.** One is verified if all its confirmed tests passed, one of them with real checks, and no experiment speaks against it.`,
    longTable(['Group', ...CONTROL_STATES.map((state) => STATE_NAMES[state])], groups),
    longTable(['Control', 'State', 'Title', 'Owner', 'Confirmed tests', 'Suggested', 'Note'], lines, MOST_CONTROLS),
  ];
}

/** The executive summary. `artefacts` are the other report files' names and hashes. */
export function renderMarkdown(atlas: Atlas, artefacts: [name: string, hash: string][]): string {
  const { provenance, findings } = atlas;
  const metrics = metricsOf(atlas);
  const open = findings.filter(needsAttention);
  // The table of controls has said which are not verified.
  const urgent = open.filter(
    ({ priority, rule }) => (priority === 'critical' || priority === 'high') && rule !== 'control/unverified',
  );
  const accepted = findings.filter((finding) => finding.accepted);
  const uncovered = metrics.coverage.filter(({ total }) => total === 0).map(({ category }) => text(category));
  const { shard } = provenance;
  const isKnown = hasResults(atlas);
  const ifKnown = (count: number): number | string => (isKnown ? count : 'unknown');
  const shown = standingsShown(atlas);
  const { inputs } = atlas.scope;
  const caveats = [
    ...provenance.caveats,
    ...scopeWarnings(atlas),
    ...(shard ? [`This is shard ${shard.index} of ${shard.count}. Merge all shards for the whole result.`] : []),
    ...(metrics.unclassified > 0
      ? [`${plural(metrics.unclassified, 'test')} could not be classified, so there may be more security tests.`]
      : []),
  ];

  return `${[
    `# Security test summary: ${text(provenance.project)}`,
    (isKnown
      ? `**${metrics.standings.proven} of ${plural(metrics.security, 'security test')} passed with real checks.** `
      : `**${plural(metrics.security, 'security test')} found. Their results are unknown.** `) +
      `Open findings: ${PRIORITIES.map((level) => `${open.filter(({ priority }) => priority === level).length} ${level}`).join(', ')}.`,
    ...[surveyHeadline(atlas) ?? [], guardsHeadline(atlas) ?? []].flat().map((headline) => `${headline}.`),
    ...caveats.map((caveat) => `> **Incomplete:** ${text(caveat)}`),
    [
      `- Date: ${text(provenance.timestamp)}`,
      `- Source revision: ${text(revisionText(atlas))}`,
      `- Tool: MethodAtlas ${text(provenance.toolVersion)}`,
      `- Classified by: ${metrics.classifiers.map(text).join(', ') || 'nothing'}`,
    ].join('\n'),
    table(
      ['Metric', 'Value'],
      [
        ['Total test methods scanned', metrics.tests],
        ['Security-relevant test methods', metrics.security],
        ['Unclassified test methods', metrics.unclassified],
        ['High-confidence classifications (≥ 0.8)', metrics.highConfidence],
        ['Placebo tests (interaction score ≥ 0.8)', metrics.placebos],
        ['Hollow tests (they only show that mocks were called)', metrics.hollow],
        ['Overrides in force', metrics.overridesInForce],
        ['Drift findings (tag and verdict disagree)', metrics.drift],
        ['Security tests passed', ifKnown(metrics.withStatus('passed'))],
        ['Security tests passed after a retry', ifKnown(metrics.withStatus('flaky'))],
        ['Security tests failed', ifKnown(metrics.withStatus('failed'))],
        ['Security tests skipped or todo', metrics.standings.skipped],
        ['Security tests not run', ifKnown(metrics.withStatus('not-run'))],
        ['Security tests with an unknown result', metrics.withStatus('unknown')],
      ],
    ),
    ...matrixSection(atlas),
    ...unguardedSection(atlas),
    '## Taxonomy coverage',
    table(
      ['Tag', 'Tests', ...shown.map((standing) => STANDING_NAMES[standing])],
      metrics.coverage
        .slice(0, MOST_ROWS)
        .map(({ category, total, standings }) => [
          text(category),
          total,
          ...shown.map((standing) => standings[standing]),
        ]),
    ),
    `Without any test: ${uncovered.slice(0, MOST_ROWS).join(', ') || 'none'}.`,
    '## Open findings',
    urgent.length > 0
      ? findingsTable(urgent)
      : `None of critical or high priority${atlas.controlPlan ? ', besides any control above that is not verified' : ''}.`,
    ...(accepted.length > 0 ? ['## Accepted risks', findingsTable(accepted)] : []),
    ...(atlas.overrides.length > 0 ? ['## Register of decisions', longTable(REGISTER_HEADS, registerRows(atlas))] : []),
    '## Scope',
    scopeFacts(atlas)
      .map(([term, value]) => `- ${text(term)}: ${text(value)}`)
      .join('\n'),
    ...(inputs.length > 0
      ? [
          longTable(
            ['Input', 'File', 'SHA-256'],
            inputs.map(({ role, file, sha256 }) => [role, file, sha256]),
          ),
        ]
      : []),
    '## Artefacts',
    table(
      ['File', 'SHA-256'],
      artefacts.map(([name, hash]) => [name, `\`${hash}\``]),
    ),
  ].join('\n\n')}\n`;
}

function unguardedSection({ survey }: Atlas): string[] {
  const open = survey ? unguarded(survey) : [];
  if (open.length === 0) return [];
  const rows = open.slice(0, MOST_ROWS).map((entry) => [text(routeName(entry)), text(`${entry.file}:${entry.line}`)]);
  const rest = open.length > MOST_ROWS ? [`And ${open.length - MOST_ROWS} more, in methodatlas.json.`] : [];
  return ['## Entry points without a guard', table(['Entry point', 'Place'], rows), ...rest];
}

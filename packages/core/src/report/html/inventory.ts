import type { Atlas, Entry } from '../../model/atlas.ts';
import { categoriesOf, isSecurity, verdictOf } from '../../model/entry.ts';
import { type Finding, isListing, needsAttention, PRIORITIES } from '../../model/finding.ts';
import { statusOf } from '../../model/results.ts';
import { countChecks, type TestCase } from '../../model/test-case.ts';
import { groupBy, memoize, slicesOf } from '../../support/collections.ts';
import { type Metrics, STANDING_NAMES, standingOf, STANDINGS } from '../metrics.ts';
import type { PageData, TestDetail, TestRow } from './data.ts';
import { type Markup, markup } from './markup.ts';

const MOST_EXECUTIONS = 20;

/** `<` is escaped so that no text can end the script element. */
const embed = (data: unknown): string => JSON.stringify(data).replaceAll('<', '\\u003c');

function whyNoChecks(test: TestCase): string | undefined {
  if (test.knownFrom) return 'it is known only from results';
  return countChecks(test)
    ? undefined
    : `it calls ${test.unresolvedHelpers?.join(', ') ?? ''}, whose source was not scanned`;
}

function detailOf(entry: Entry, findings: Finding[]): TestDetail {
  const { test, classification, outcome, source } = entry;
  const detail: TestDetail = { reason: classification.reason ?? 'No classifier was asked.', by: verdictOf(entry)?.by };
  if (findings.length > 0)
    detail.findings = findings.map(({ message, accepted }) => `${accepted ? 'Accepted risk: ' : ''}${message}`);
  if (!isSecurity(entry)) return detail;
  const executions = outcome.kind === 'matched' && outcome.executions.length > 1 ? outcome.executions : [];
  const worstFirst = executions.toSorted((a, b) => Number(a.status === 'passed') - Number(b.status === 'passed'));
  const more = executions.length > MOST_EXECUTIONS ? [`and ${executions.length - MOST_EXECUTIONS} more`] : [];
  return {
    ...detail,
    executions: [...worstFirst.slice(0, MOST_EXECUTIONS).map(({ name, status }) => `${status}: ${name}`), ...more],
    startLine: test.startLine,
    source,
    checks: test.checks.map(({ line, kind, via }) => (via ? [line, kind, via] : [line, kind])),
    whyNoChecks: whyNoChecks(test),
    testHash: test.testHash,
    rules: findings.filter(needsAttention).map(({ rule }) => rule),
  };
}

/** The rows, which the script parses at once, and the details, of which it parses only those that are opened. */
export function* inventoryData({ entries, findings }: Atlas): Generator<string> {
  const texts: string[] = [];
  const text = memoize((value: string) => texts.push(value) - 1);
  const byTest = groupBy(
    findings.filter((finding) => !isListing(finding)),
    ({ testId }) => testId,
  );
  const rows = entries.map((entry): TestRow => {
    const { test, classification } = entry;
    const counts = countChecks(test);
    const worst = byTest.get(test.id)?.find(needsAttention);
    const confidence = verdictOf(entry)?.confidence;
    return [
      test.method,
      text(test.fqcn),
      text(test.file),
      test.line,
      text(classification.kind),
      text(categoriesOf(entry).join(', ')),
      text(statusOf(entry)),
      counts?.outcome ?? -1,
      counts?.interaction ?? -1,
      worst ? PRIORITIES.indexOf(worst.priority) : PRIORITIES.length,
      text(isSecurity(entry) ? standingOf(entry) : ''),
      confidence === undefined ? -1 : Math.round(confidence * 100),
    ];
  });
  yield `<script type="application/json" id="rows">${embed({ texts, rows } satisfies PageData)}</script>\n`;
  yield '<script type="application/x-ndjson" id="details">';
  for (const slice of slicesOf(entries))
    yield slice.map((entry) => `${embed(detailOf(entry, byTest.get(entry.test.id) ?? []))}\n`).join('');
  yield '</script>\n';
}

function select(id: string, label: string, options: [value: string, label: string][]): Markup {
  return markup`<div class="field"><label for="${id}">${label}</label><select id="${id}">${options.map(([value, name]) => markup`<option value="${value}">${name}</option>`)}</select></div>`;
}

const HEADINGS: [key: string, label: string][] = [
  ['name', 'Test'],
  ['category', 'Security area'],
  ['status', 'Result'],
  ['checks', 'Checks'],
  ['confidence', 'Certainty'],
  ['priority', 'Finding'],
];

export function inventorySection({ coverage, security }: Metrics): Markup {
  const kinds: [string, string][] = [
    ['security', 'Security tests'],
    ['', 'All tests'],
    ['not-security', 'Other tests'],
    ['unclassified', 'Unclassified tests'],
  ];
  return markup`<section aria-labelledby="inventory">
<h2 id="inventory" tabindex="-1">Test inventory</h2>
<form id="filters" role="search" aria-label="Filter the tests">
<div class="field wide"><label for="search">Search names and files</label><input id="search" type="search" autocomplete="off"></div>
${select('verdict', 'Show', security > 0 ? kinds : kinds.slice(1))}
${select('category', 'Security area', [['', 'Any'], ...coverage.map(({ category }): [string, string] => [category, category])])}
${select('standing', 'Result', [['', 'Any'], ...STANDINGS.map((standing): [string, string] => [standing, STANDING_NAMES[standing]])])}
${select('priority', 'Finding', [['', 'Any or none'], ...PRIORITIES.map((priority, index): [string, string] => [String(index), priority])])}
</form>
<p id="count" role="status"></p>
<noscript><p>The inventory needs JavaScript. The same rows are in methodatlas.csv.</p></noscript>
<div class="scroll"><table id="tests"><thead><tr>${HEADINGS.map(([key, label]) => markup`<th scope="col"><button type="button" data-sort="${key}">${label}</button></th>`)}</tr></thead><tbody></tbody></table></div>
<p><button type="button" id="more" class="action" hidden>Show more</button></p>
</section>
<dialog id="detail" aria-labelledby="detail-title"></dialog>`;
}

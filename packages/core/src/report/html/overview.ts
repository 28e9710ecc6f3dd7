import type { Atlas } from '../../model/atlas.ts';
import { TAXONOMY_MEANINGS } from '../../model/classification.ts';
import { type Finding, needsAttention } from '../../model/finding.ts';
import { ruleOf } from '../../rules/index.ts';
import { groupBy } from '../../support/collections.ts';
import { type Coverage, type Metrics, STANDING_NAMES, STANDINGS, standingsShown } from '../metrics.ts';
import { hasResults, scopeFacts, scopeWarnings } from '../scope.ts';
import { type Markup, markup } from './markup.ts';

const SHOWN_AT_ONCE = 5;
const MOST_IN_A_GROUP = 200;

const counted = (count: number, noun: string): Markup => markup`${count} ${noun}${count === 1 ? '' : 's'}`;

export function answerSection(atlas: Atlas, metrics: Metrics): Markup {
  const { findings, provenance } = atlas;
  const { security, tests, standings, unclassified } = metrics;
  const open = findings.filter(needsAttention);
  const urgent = open.filter(({ priority }) => priority === 'critical' || priority === 'high').length;
  const isKnown = hasResults(atlas);
  const { shard } = provenance;
  const caveats = [
    ...provenance.caveats,
    ...scopeWarnings(atlas),
    shard && `This is part ${shard.index} of ${shard.count} of a test run. Tests of the other parts show as not run.`,
    !isKnown && 'There are no test results for this code. This report shows which tests exist, not whether they pass.',
    unclassified > 0 &&
      markup`${counted(unclassified, 'test')} could not be classified, so there may be more security tests than are counted here.`,
  ].filter(Boolean);
  const card = (value: number | string, label: string, note: Markup | string, tone = ''): Markup =>
    markup`<div class="card ${tone}"><dt>${label}</dt><dd><span class="figure">${value}</span><span class="note">${note}</span></dd></div>`;

  return markup`<section aria-labelledby="answer">
<h2 id="answer" class="lead">${
    isKnown
      ? markup`${standings.proven} of ${counted(security, 'security test')} passed with real checks.`
      : markup`${counted(security, 'security test')} found. Their results are unknown.`
  } ${open.length > 0 ? markup`${counted(open.length, 'finding')} ${open.length === 1 ? 'needs' : 'need'} attention.` : 'There are no open findings.'}</h2>
${caveats.map((caveat) => markup`<p class="caveat"><strong>Incomplete.</strong> ${caveat}</p>`)}
<dl class="cards">
${card(security, 'Security tests', markup`among ${counted(tests, 'test')} in all`)}
${card(isKnown ? standings.proven : 'Unknown', 'Passed with real checks', 'they check what the code did, and it held', isKnown && standings.proven > 0 ? 'good' : '')}
${card(
  security - standings.proven,
  'Not shown to hold',
  STANDINGS.slice(1)
    .filter((standing) => standings[standing] > 0)
    .map((standing) => `${standings[standing].toLocaleString('en-US')} ${SHORT_NAMES[standing]}`)
    .join(', ') || 'none',
)}
${card(open.length, 'Open findings', markup`${urgent} of critical or high priority`, urgent > 0 ? 'bad' : '')}
</dl>
</section>`;
}

const SHORT_NAMES = {
  proven: 'passed',
  unread: 'with unknown checks',
  weak: 'weak or flaky',
  failed: 'failed',
  skipped: 'skipped',
  unknown: 'without a result',
};

function bar({ standings, total }: Coverage, widest: number): Markup {
  if (total === 0) return markup`<span class="uncovered">No test covers this</span>`;
  let x = 0;
  const parts = STANDINGS.filter((standing) => standings[standing] > 0).map((standing) => {
    // A single failure among thousands must still be seen.
    const width = Math.max(1, (96 * standings[standing]) / widest);
    x += width;
    return markup`<rect class="${standing}" x="${(x - width).toFixed(2)}%" width="${width.toFixed(2)}%" height="100%"/>`;
  });
  return markup`<svg class="bar" aria-hidden="true">${parts}</svg>`;
}

export function coverageSection(atlas: Atlas, { coverage }: Metrics): Markup {
  const shown = standingsShown(atlas);
  const widest = Math.max(1, ...coverage.map(({ total }) => total));
  const rows = coverage.map((row) => {
    const meaning = TAXONOMY_MEANINGS.get(row.category);
    return markup`<tr><th scope="row">${row.category}${meaning && markup`<span class="note">${meaning}</span>`}</th><td class="chart">${bar(row, widest)}</td>${shown.map(
      (standing) =>
        markup`<td class="number${row.standings[standing] === 0 && ' zero'}">${row.standings[standing]}</td>`,
    )}</tr>\n`;
  });
  return markup`<section aria-labelledby="coverage">
<h2 id="coverage">What the security tests cover</h2>
<p class="note">A test counts under each area that it belongs to.</p>
<div class="scroll" tabindex="0" role="group" aria-label="Security areas against results"><table class="coverage"><thead><tr><th scope="col">Security area</th><th scope="col">Tests</th>${shown.map(
    (standing) =>
      markup`<th scope="col" class="number"><span class="key ${standing}"></span>${STANDING_NAMES[standing]}</th>`,
  )}</tr></thead><tbody>${rows}</tbody></table></div>
</section>`;
}

function findingGroups(findings: Finding[], rowOf: Map<string, number>, withRemedy: boolean): Markup[] {
  const item = ({ message, file, line, testId, inBaseline }: Finding): Markup => {
    const row = rowOf.get(testId ?? '');
    const place = `${file}:${line}`;
    return markup`<li>${message}${inBaseline && markup` <span class="pill">in the baseline</span>`} ${
      row === undefined
        ? markup`<span class="place">${place}</span>`
        : markup`<button type="button" class="link place" data-test="${String(row)}">${place}</button>`
    }</li>\n`;
  };
  return [...groupBy(findings, ({ rule, priority }) => `${rule} ${priority}`).values()].map((members) => {
    const { rule = '', priority = 'low' } = members[0] ?? {};
    const { title, meaning, remedy } = ruleOf(rule);
    const rest = members.slice(SHOWN_AT_ONCE, MOST_IN_A_GROUP);
    const beyond = members.length - MOST_IN_A_GROUP;
    return markup`<div class="group ${withRemedy && priority}"><h3><span class="pill ${priority}">${priority}</span> ${title} <span class="note">(${members.length})</span></h3>
<p>${meaning}${withRemedy && markup` <strong>What to do:</strong> ${remedy}`}</p>
<ul>${members.slice(0, SHOWN_AT_ONCE).map(item)}</ul>
${rest.length > 0 && markup`<details><summary>${members.length - SHOWN_AT_ONCE} more</summary><ul>${rest.map(item)}</ul>${beyond > 0 && markup`<p>The other ${beyond} are in methodatlas.json.</p>`}</details>`}
</div>`;
  });
}

export function findingsSections({ findings, entries }: Atlas): Markup {
  const rowOf = new Map(entries.map(({ test }, index) => [test.id, index]));
  const open = findings.filter(needsAttention);
  const accepted = findings.filter((finding) => finding.accepted);
  return markup`<section aria-labelledby="findings">
<h2 id="findings">What needs attention</h2>
${open.length > 0 ? findingGroups(open, rowOf, true) : markup`<p>There are no open findings.</p>`}
</section>
${
  accepted.length > 0 &&
  markup`<section aria-labelledby="accepted">
<h2 id="accepted">Accepted risks</h2>
<p>Someone recorded in the override file that these are acceptable. They are not counted as open.</p>
${findingGroups(accepted, rowOf, false)}
</section>`
}`;
}

export function scopeSection(atlas: Atlas): Markup {
  const { inputs } = atlas.scope;
  const rows = inputs.map(
    ({ role, file, sha256 }) => markup`<li>${role}: ${file} <span class="place">${sha256}</span></li>\n`,
  );
  return markup`<section aria-labelledby="scope">
<h2 id="scope">Scope: what this report saw, and what it did not</h2>
<dl class="glossary">${scopeFacts(atlas).map(([term, text]) => markup`<div><dt>${term}</dt><dd>${text}</dd></div>`)}</dl>
${inputs.length > 0 && markup`<details${inputs.length <= 20 && ' open'}><summary>${counted(inputs.length, 'input')}, with SHA-256</summary><ul>${rows}</ul></details>`}
</section>`;
}

import { isDoubtful } from '../../evidence/entry.ts';
import { needsAttention } from '../../evidence/findings.ts';
import { countsByGuardState, guardRows } from '../../evidence/survey.ts';
import { GUARD_STATE_NAMES } from '../../evidence/wording.ts';
import type { Atlas } from '../../model/atlas.ts';
import { ruleOf } from '../../rules/index.ts';
import { groupBy } from '../../support/collections.ts';
import { withCommas } from '../../support/text.ts';
import { TAXONOMY_MEANINGS } from '../../vocabulary/tags.ts';
import { guardsHeadline, surveyHeadline } from '../guards.ts';
import { matrixHeadline } from '../matrix.ts';
import { type Coverage, type Metrics, STANDING_NAMES, STANDINGS, standingsShown } from '../metrics.ts';
import { hasResults, scopeFacts, scopeWarnings } from '../scope.ts';
import { markup, type Markup } from './markup.ts';

const counted = (count: number, noun: string): Markup => markup`${count} ${noun}${count === 1 ? '' : 's'}`;

export function caveatsOf(atlas: Atlas, { unclassified }: Metrics): string[] {
  const { shard, caveats } = atlas.provenance;
  return [
    ...caveats,
    ...scopeWarnings(atlas),
    shard
      ? `This is part ${shard.index} of ${shard.count} of a test run. Tests of the other parts show as not run.`
      : '',
    hasResults(atlas)
      ? ''
      : 'There are no test results for this code. This report shows which tests exist, not whether they pass.',
    unclassified > 0
      ? `${counted(unclassified, 'test').text} could not be classified, so there may be more security tests than are counted here.`
      : '',
  ].filter(Boolean);
}

export function guardsAndControls(atlas: Atlas, metrics: Metrics): Markup {
  const toReview = atlas.entries.filter(isDoubtful).length;
  const states = countsByGuardState(guardRows(atlas)).map(
    ([state, count]) =>
      markup`<li><span class="key ${state}"></span><a href="#/guards?state=${state}">${count} ${GUARD_STATE_NAMES[state].toLowerCase()}</a></li>`,
  );
  const tried = guardsHeadline(atlas)?.replace(/;.*/, '');
  return markup`${caveatsOf(atlas, metrics).map((caveat) => markup`<p class="caveat"><strong>Incomplete.</strong> ${caveat}</p>`)}
<div class="cards wide">
<div class="card"><h2><a href="#/guards">Guards</a></h2>
<p class="lead">${tried ?? surveyHeadline(atlas) ?? 'No guard was found'}.</p>
${tried && markup`<ul class="plain legend">${states}</ul>`}
<p>A guard is a place in the production code that can refuse someone, such as a check of a login or a role. It is defended if a test fails when it lets everybody through.${!tried && markup` None has been tried: run <code>methodatlas prove</code>.`}</p></div>
<div class="card"><h2><a href="#/controls">Controls</a></h2>
<p class="lead">${matrixHeadline(atlas) ?? 'No control is in scope yet'}.</p>
<p>A control is a security requirement. It is verified if all the tests that are confirmed for it passed, and proven if they also defend its guards. It is weak if they fall short, and failing if one failed. A suggestion verifies nothing.</p></div>
</div>
<p>${toReview > 0 ? markup`${counted(toReview, 'verdict')} of the classifier ${toReview === 1 ? 'is' : 'are'} doubtful. Settle ${toReview === 1 ? 'it' : 'them'}` : 'Record decisions'} under <a href="#/review">Review</a>.</p>`;
}

export function answerSection(atlas: Atlas, metrics: Metrics): Markup {
  const { findings } = atlas;
  const { security, tests, standings } = metrics;
  const open = findings.filter(needsAttention);
  const urgent = open.filter(({ priority }) => priority === 'critical' || priority === 'high').length;
  const isKnown = hasResults(atlas);
  const card = (value: number | string, label: string, note: Markup | string, tone = ''): Markup =>
    markup`<div class="card ${tone}"><dt>${label}</dt><dd><span class="figure">${value}</span><span class="note">${note}</span></dd></div>`;

  return markup`<h2 class="lead">${
    isKnown
      ? markup`${standings.proven} of ${counted(security, 'security test')} passed with real checks.`
      : markup`${counted(security, 'security test')} found. Their results are unknown.`
  } ${open.length > 0 ? markup`${counted(open.length, 'finding')} ${open.length === 1 ? 'needs' : 'need'} attention.` : 'There are no open findings.'}</h2>
<dl class="cards">
${card(security, 'Security tests', markup`among ${counted(tests, 'test')} in all`)}
${card(isKnown ? standings.proven : 'Unknown', 'Passed with real checks', 'they check what the code did, and it held', isKnown && standings.proven > 0 ? 'good' : '')}
${card(
  security - standings.proven,
  'Not shown to hold',
  STANDINGS.slice(1)
    .filter((standing) => standings[standing] > 0)
    .map((standing) => `${withCommas(standings[standing])} ${SHORT_NAMES[standing]}`)
    .join(', ') || 'none',
)}
${card(open.length, 'Open findings', markup`${urgent} of critical or high priority`, urgent > 0 ? 'bad' : '')}
</dl>
`;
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
  return markup`<h2>What the security tests cover</h2>
<p class="note">A test counts under each area that it belongs to.</p>
<div class="scroll" tabindex="0" role="group" aria-label="Security areas against results"><table class="coverage"><thead><tr><th scope="col">Security area</th><th scope="col">Tests</th>${shown.map(
    (standing) =>
      markup`<th scope="col" class="number"><span class="key ${standing}"></span>${STANDING_NAMES[standing]}</th>`,
  )}</tr></thead><tbody>${rows}</tbody></table></div>`;
}

export function findingsSummary({ findings }: Atlas): Markup {
  const groups = groupBy(findings.filter(needsAttention), ({ rule, priority }) => `${rule} ${priority}`);
  const items = [...groups.values()].map((members) => {
    const { rule = '', priority = 'low' } = members[0] ?? {};
    const address = `#/findings?${new URLSearchParams({ rule, priority }).toString()}`;
    return markup`<li><span class="pill ${priority}">${priority}</span> <a href="${address}">${ruleOf(rule).title}</a> (${members.length})</li>\n`;
  });
  return markup`<h2>What needs attention</h2>
${items.length > 0 ? markup`<ul class="plain">${items}</ul>` : markup`<p>There are no open findings.</p>`}`;
}

export function scopeSection(atlas: Atlas): Markup {
  const { inputs } = atlas.scope;
  const rows = inputs.map(
    ({ role, file, sha256 }) => markup`<li>${role}: ${file} <span class="place">${sha256}</span></li>\n`,
  );
  return markup`<h2>Scope: what this report saw, and what it did not</h2>
<dl class="glossary">${scopeFacts(atlas).map(([term, text]) => markup`<div><dt>${term}</dt><dd>${text}</dd></div>`)}</dl>
${inputs.length > 0 && markup`<details${inputs.length <= 20 && ' open'}><summary>${counted(inputs.length, 'input')}, with SHA-256</summary><ul>${rows}</ul></details>`}`;
}

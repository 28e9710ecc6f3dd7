import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Atlas } from '../../model/atlas.ts';
import { metricsOf, revisionText } from '../metrics.ts';
import { embeddedData } from './embed.ts';
import { markup, Markup } from './markup.ts';
import { answerSection, coverageSection, findingsSummary, guardsAndControls, scopeSection } from './overview.ts';

const asset = (name: string): string => readFileSync(createRequire(import.meta.url).resolve(`#page/${name}`), 'utf8');

const GLOSSARY = [
  [
    'Security test',
    'A test whose failure could mean that a security control no longer holds. A classifier suggests which tests these are, and can be wrong; a person can overrule it.',
  ],
  ['Outcome check', 'A check on what the code did: a returned value, a stored record, a response or an error.'],
  [
    'Interaction check',
    'A check that a stand-in (a mock) was called. It is pinned if it fixes what the code decided, such as a status or a call that must not happen, and else hollow.',
  ],
  [
    'Weak or flaky',
    'The test passed, but only after a retry, or without a real check: one on an outcome, or a pinned one. Showing that something exists is not enough.',
  ],
  ['Unknown', 'No result could be tied to the test for certain. It is never counted as passed.'],
];

/** One file that needs nothing else. Its policy lets it run its own script and load nothing. */
export function* htmlPieces(atlas: Atlas): Generator<string> {
  const { project, timestamp, toolVersion } = atlas.provenance;
  const metrics = metricsOf(atlas);
  const script = asset('main.js');
  const style = asset('style.css');
  const allow = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;
  const fact = (name: string, value: string): Markup => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`;
  // What does not change is there without the script, which draws the other views.
  const fixed: Partial<Record<string, Markup>> = {
    overview: markup`${guardsAndControls(atlas, metrics)}
${answerSection(atlas, metrics)}
${findingsSummary(atlas)}
${coverageSection(atlas, metrics)}
<h2>How to read this report</h2>
<dl class="glossary">${GLOSSARY.map(([term = '', meaning = '']) => fact(term, meaning))}</dl>`,
    scope: scopeSection(atlas),
  };
  const views = [
    ...(atlas.controlPlan ? ['controls', 'overview'] : ['overview', 'controls']),
    'guards',
    'findings',
    'tests',
    'review',
    'decisions',
    'scope',
  ];

  yield markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${allow(script)}; style-src ${allow(style)}; img-src data:">
<link rel="icon" href="data:,">
<title>Security tests of ${project}</title>
<style>${new Markup(style)}</style>
</head>
<body>
<header>
<h1>Security tests of ${project}</h1>
<dl class="facts">
${fact('Date', timestamp.replace('T', ' ').replace('Z', ' UTC'))}
${fact('Revision', revisionText(atlas))}
${fact('Classified by', metrics.classifiers.join(', ') || 'nothing')}
${fact('Tool', `MethodAtlas ${toolVersion}`)}
</dl>
<nav aria-label="Views">${views.map((name) => markup`<a href="#/${name}">${name.charAt(0).toUpperCase()}${name.slice(1)}</a>`)}</nav>
</header>
<main>
<noscript><p class="caveat">The lists of controls, guards, findings, tests and decisions need JavaScript. They are also in the CSV, SARIF and JSON files.</p></noscript>
${views.map((name) => markup`<section class="view" id="view-${name}" tabindex="-1">${fixed[name]}</section>\n`)}
<div id="dialog"></div>
</main>
`.text;
  yield* embeddedData(atlas, metrics);
  yield `<script>${script}</script>\n</body>\n</html>\n`;
}

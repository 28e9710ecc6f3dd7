/** The page that an auditor opens first. It has no script, and prints on a sheet or two. */
import type { Atlas } from '../model/atlas.ts';
import { type Markup, markup } from '../report/html/markup.ts';
import { metricsOf, revisionText } from '../report/metrics.ts';
import { scopeFacts, scopeWarnings } from '../report/scope.ts';
import { hashText, plural } from '../support/text.ts';
import { ATTESTATION, BUNDLE, type Manifest, MANIFEST, PREDICATE_TYPE } from './attestation.ts';
import { countLines } from './counts.ts';
import type { PackedInput } from './inputs.ts';

const MEANINGS = {
  PASSED:
    'Every security test passed with real checks, every control in scope is verified or does not apply, and no high finding is open.',
  WARNED: 'No test is known to have failed, but the evidence has gaps.',
  FAILED: 'Something failed.',
};

const FILES: [string, string][] = [
  ['methodatlas.html', 'The report: controls, findings, tests, the register of decisions and the scope'],
  ['methodatlas-controls.csv', 'Each control and its state, for a spreadsheet'],
  ['methodatlas-guards.csv', 'Each guard and the entry points that it protects, for a spreadsheet'],
  ['methodatlas.csv', 'Each test, for a spreadsheet'],
  ['methodatlas.md', 'The summary'],
  ['methodatlas.json', 'All of it as data; methodatlas.sarif holds the findings'],
  [MANIFEST, 'What this pack is, as data'],
  [ATTESTATION, 'The hash of every other file, the commit, the result and any signature'],
];

const list = (items: readonly (string | undefined)[]): Markup =>
  markup`<ul>${items.map((item) => item && markup`<li>${item}</li>`)}</ul>`;
const table = (rows: [Markup | string, string][]): Markup =>
  markup`<table>${rows.map(([term, text]) => markup`<tr><th scope="row">${term}</th><td>${text}</td></tr>\n`)}</table>`;
const link = (name: string): Markup => markup`<a href="${name}">${name}</a>`;

export function coverPage(atlas: Atlas, manifest: Manifest, inputs: readonly PackedInput[]): string {
  const { project, date, key, limitedTo, reservations, counts, predicate } = manifest;
  const { security, standings } = metricsOf(atlas);
  const described = ({ role, content, sha256: original }: PackedInput): string =>
    `The ${role} that shaped the report${hashText(content) === original ? '' : ', without its private parts'}`;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Evidence of security tests: ${project}</title>
<style>
body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.4rem 0.5rem; border-bottom: 1px solid #bbb; text-align: left; vertical-align: top; }
th { width: 35%; }
pre { white-space: pre-wrap; }
.notice { padding: 0.6rem 1rem; border: 2px solid; }
.sign-off { break-inside: avoid; }
.sign-off td { height: 3rem; }
</style>
</head>
<body>
<main>
<h1>Evidence of security tests: ${project}</h1>
${!key && markup`<p class="notice"><strong>This pack is unsigned.</strong> Anyone could have made or remade it. It can be checked only for wholeness.</p>`}
${limitedTo && markup`<p class="notice"><strong>This pack is limited to ${limitedTo}.</strong> It lists only the tests that are confirmed for that, and says nothing of other controls.</p>`}
${table([
  ['Commit', revisionText(atlas)],
  ['Date of the report', date],
  ['Result', `${predicate.result}. ${MEANINGS[predicate.result]}`],
  ['Signing key (SHA-256)', key ?? 'none'],
  ['Made with', `MethodAtlas ${atlas.provenance.toolVersion}`],
])}
<h2>What this shows</h2>
<p>Which automated tests verify security controls in this code, and how they ended. Start with ${link('methodatlas.html')}; it needs no network.</p>
${list([`${standings.proven} of ${plural(security, 'security test')} passed with real checks`, ...(counts ? countLines(counts) : [])])}
${reservations.length > 0 && markup`<p>Why the result is not PASSED:</p>${list(reservations)}`}
<h2>What it does not show</h2>
${list([
  'That the product is secure, or that what is deployed is this commit.',
  'That a verified control is fully tested. A person linked its tests, and all of them passed, one with a real check.',
  'That every security test was found. Unless a person has decided, a classifier suggests which they are, and it errs.',
  'Who wrote a decision. The names in the register are as people typed them.',
  'That the tests were run honestly. A signature shows only that the holder of the key made this pack.',
  ...scopeWarnings(atlas),
])}
<h2>How to check it</h2>
${
  key
    ? markup`<p>Get the public key from the project's owner by another way than this pack, and save it as key.pub beside this folder, not in it. Then, in this folder, run one of these:</p>
<pre>methodatlas verify . -key ../key.pub</pre>
<pre>cosign verify-blob-attestation --key ../key.pub --bundle ${BUNDLE} --type ${PREDICATE_TYPE} --insecure-ignore-tlog methodatlas.html</pre>
<p>The first checks every file. The second needs nothing from MethodAtlas and checks the one file that it names, so repeat it for each that you rely on.</p>`
    : markup`<p>In this folder, run:</p><pre>methodatlas verify .</pre>`
}
<h2>Files</h2>
${table([...FILES, ...inputs.map((input): [string, string] => [input.name, described(input)])].map(([name, text]) => [link(name), text]))}
<h2>Scope</h2>
${table(scopeFacts(atlas))}
<div class="sign-off">
<h2>Sign-off</h2>
<p>Sign a printed copy, and keep it outside this folder: any change here fails the check.</p>
${table(['Name and role', 'Conclusion', 'Date', 'Signature'].map((term) => [term, '']))}
</div>
</main>
</body>
</html>
`.text;
}

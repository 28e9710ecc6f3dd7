import type { TestDetail } from '../src/report/html/data.ts';
import { overrideSnippet } from '../src/report/override-snippet.ts';
import { button, byId, element } from './dom.ts';
import { areaText, checksText, detailOf, STATUS_NAMES, type Test } from './tests.ts';

const CHECK_NAMES = { outcome: 'outcome check', interaction: 'interaction check', vacuous: 'cannot fail' };

function decidedBy(by: string | undefined): string {
  if (by === undefined) return 'Nobody: it is unclassified';
  if (by === 'override') return 'A person, in the override file';
  return by.startsWith('builtin@') ? `The built-in classifier (${by})` : `A language model (${by})`;
}

function sourceView({ source, startLine = 1, checks = [] }: TestDetail): HTMLElement {
  if (source === undefined) return element('p', 'note', 'The source is left out of this report.');
  const lines = source.split('\n');
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const view = element('div', 'source');
  lines.forEach((text, index) => {
    const here = checks.filter(([line]) => line === startLine + index);
    const labels = new Map(here.map(([, kind, via]) => [`${CHECK_NAMES[kind]}${via ? ` in ${via}` : ''}`, kind]));
    const marks = [...labels].map(([label, kind]) => element('span', `mark ${kind}`, label));
    view.append(
      element(
        'div',
        `line ${here[0]?.[1] ?? ''}`,
        element('span', 'number', String(startLine + index)),
        element('code', '', text.slice(indent)),
        ...marks,
      ),
    );
  });
  return view;
}

function snippetView(test: Test, { rules = [], testHash }: TestDetail): HTMLElement[] {
  const isSecurity = test.verdict === 'security';
  const fields = [
    `securityRelevant: ${String(test.verdict !== 'not-security')}`,
    ...(isSecurity && test.categories ? [`tags: ${JSON.stringify(['security', ...test.categories.split(', ')])}`] : []),
    ...(rules.length > 0 ? [`# accept: [${rules.join(', ')}]`] : []),
    ...(testHash ? [`testHash: "${testHash}"`] : []),
    'note: who decided, when and why',
  ];
  const snippet = element('pre', '', overrideSnippet(test, fields).join('\n'));
  const copy = button('action', 'Copy');
  copy.addEventListener('click', () => {
    // Selected as well, for browsers that keep a local file from the clipboard.
    getSelection()?.selectAllChildren(snippet);
    navigator.clipboard.writeText(`${snippet.textContent}\n`).then(
      () => (copy.textContent = 'Copied'),
      () => (copy.textContent = 'Selected: press Ctrl+C'),
    );
  });
  const accepting = rules.length > 0 ? ' To accept its findings as risks, remove the # sign.' : '';
  const help = `To confirm or correct the verdict, put this under “overrides:” in the file .methodatlas-overrides.yaml, and edit it.${accepting}`;
  return [element('h3', '', 'Record your decision'), element('p', '', help), snippet, copy];
}

export function openDetail(test: Test): void {
  const detail = detailOf(test);
  const dialog = byId('detail', HTMLDialogElement);
  const close = button('action', 'Close');
  close.addEventListener('click', () => {
    dialog.close();
  });
  const fact = (name: string, value: string): HTMLElement =>
    element('div', '', element('dt', '', name), element('dd', '', value));
  const list = (title: string, items: string[] = []): HTMLElement[] =>
    items.length > 0
      ? [element('h3', '', title), element('ul', '', ...items.map((item) => element('li', '', item)))]
      : [];
  const unresolved = detail.whyNoChecks ? `: ${detail.whyNoChecks}` : '';

  dialog.replaceChildren(
    element('div', 'top', Object.assign(element('h2', '', test.method), { id: 'detail-title' }), close),
    element('p', 'place', `${test.file}:${test.line}`),
    element(
      'dl',
      'glossary',
      fact('Result', STATUS_NAMES[test.status] ?? test.status),
      fact('Security area', areaText(test)),
      fact('Why', detail.reason),
      fact(
        'Decided by',
        `${decidedBy(detail.by)}${test.confidence < 0 || detail.by === 'override' ? '' : `, ${test.confidence}% certain`}`,
      ),
      fact('Checks', checksText(test) + unresolved),
    ),
    ...list('Findings', detail.findings),
    ...list('Executions', detail.executions),
    ...(test.verdict === 'security' ? [element('h3', '', 'Source'), sourceView(detail)] : []),
    ...snippetView(test, detail),
  );
  dialog.showModal();
}

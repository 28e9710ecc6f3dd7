import { PRIORITIES } from '../src/model/finding.ts';
import { openDetail } from './detail.ts';
import { button, byId, element } from './dom.ts';
import { areaText, checksText, loadTests, STATUS_NAMES, type Test } from './tests.ts';

/** Only this many rows are in the document at first, which keeps filtering instant at any size. */
const PAGE = 50;
const MOST_PRINTED = 1000;

const SORT_KEYS: Record<string, (test: Test) => string | number> = {
  name: ({ haystack }) => haystack,
  category: areaText,
  status: ({ status }) => Object.keys(STATUS_NAMES).indexOf(status),
  checks: ({ outcome, interaction }) => outcome * 1e4 + interaction,
  confidence: ({ confidence }) => confidence,
  priority: ({ priority }) => priority,
};

const tests = loadTests();
const table = byId('tests', HTMLTableElement);
const more = byId('more', HTMLButtonElement);
let ordered = tests;
let matching = tests;
let shown = PAGE;

function rowOf(test: Test): HTMLElement {
  const open = button('link', test.method);
  open.dataset.test = String(test.index);
  const priority = PRIORITIES[test.priority];
  return element(
    'tr',
    '',
    element('td', '', open, element('span', 'place', `${test.file}:${test.line}`)),
    element('td', '', areaText(test)),
    element(
      'td',
      'nowrap',
      element('span', `key ${test.standing || 'plain'}`),
      STATUS_NAMES[test.status] ?? test.status,
    ),
    element('td', '', checksText(test)),
    element('td', '', test.confidence < 0 ? 'Unknown' : `${test.confidence}%`),
    element('td', '', priority ? element('span', `pill ${priority}`, priority) : ''),
  );
}

function draw(limit = shown): void {
  const visible = matching.slice(0, limit);
  table.tBodies[0]?.replaceChildren(...visible.map(rowOf));
  more.hidden = visible.length === matching.length;
  const count = (items: Test[]): string => items.length.toLocaleString('en-US');
  const part = more.hidden ? '' : ` The first ${count(visible)} are shown.`;
  byId('count', HTMLElement).textContent = `${count(matching)} of ${count(tests)} tests match.${part}`;
}

function filter(): void {
  const words = byId('search', HTMLInputElement).value.toLowerCase().split(/\s+/).filter(Boolean);
  const [verdict, category, standing, priority] = ['verdict', 'category', 'standing', 'priority'].map(
    (id) => byId(id, HTMLSelectElement).value,
  );
  matching = ordered.filter(
    (test) =>
      (!verdict || test.verdict === verdict) &&
      (!standing || test.standing === standing) &&
      (!priority || test.priority === Number(priority)) &&
      (!category || areaText(test).split(', ').includes(category)) &&
      words.every((word) => test.haystack.includes(word)),
  );
  shown = PAGE;
  draw();
}

function sortBy(key: string): void {
  const heading = table.querySelector(`[data-sort="${key}"]`)?.parentElement;
  const direction = heading?.ariaSort === 'ascending' ? -1 : 1;
  for (const each of table.querySelectorAll('th'))
    each.ariaSort = each !== heading ? null : direction > 0 ? 'ascending' : 'descending';
  const keys = tests.map(SORT_KEYS[key] ?? (() => 0));
  ordered = tests.toSorted((a, b) => {
    const [first = 0, second = 0] = [keys[a.index], keys[b.index]];
    return first === second ? 0 : first < second ? -direction : direction;
  });
  filter();
}

const filters = byId('filters', HTMLFormElement);
filters.addEventListener('input', filter);
filters.addEventListener('submit', (event) => {
  event.preventDefault();
});
more.addEventListener('click', () => {
  const firstNew = shown;
  shown += 4 * PAGE;
  draw();
  table.tBodies[0]?.rows[firstNew]?.querySelector('button')?.focus();
});
document.addEventListener('click', ({ target }) => {
  const { sort, test } = target instanceof HTMLElement ? target.dataset : {};
  const opened = tests[Number(test)];
  if (sort) sortBy(sort);
  else if (opened) openDetail(opened);
});
addEventListener('beforeprint', () => {
  for (const folded of document.querySelectorAll('details')) folded.open = true;
  draw(Math.max(shown, MOST_PRINTED));
});
addEventListener('afterprint', () => {
  draw();
});
sortBy('priority');

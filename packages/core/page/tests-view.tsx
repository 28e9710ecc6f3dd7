import type { JSX } from 'preact';
import { PRIORITIES } from '../src/model/finding.ts';
import { change, linkWith, type Settings, type ViewProps } from './address.ts';
import { type Choices, chosen, Filter, Filters, Result, rowsShown, ShowMore, TestLink, Why } from './parts.tsx';
import { controlById, report, suggestedFor, type Test, tests } from './report.ts';
import { hiddenOfTest, searchFor, shownOfTest, whyFound, wordsOfTest } from './search.ts';
import { areaText, number, resultText } from './words.ts';

const COLUMNS: { key: string; label: string; sortKey: (test: Test) => string | number }[] = [
  { key: 'name', label: 'Test', sortKey: ({ method }) => method.toLowerCase() },
  { key: 'area', label: 'Security area', sortKey: areaText },
  { key: 'result', label: 'Result', sortKey: resultText },
  { key: 'checks', label: 'Checks', sortKey: ({ checks }) => checks.replace(/\d+/g, (count) => count.padStart(5)) },
  { key: 'certainty', label: 'Certainty', sortKey: ({ confidence }) => confidence },
  { key: 'finding', label: 'Finding', sortKey: ({ priority }) => priority },
];

const KINDS: Choices = [
  ['security', 'Security tests'],
  ['all', 'All tests'],
  ['not-security', 'Other tests'],
  ['unclassified', 'Unclassified tests'],
];
const SHOW = tests.some(({ verdict }) => verdict === 'security') ? KINDS : KINDS.slice(1);
const AREAS: Choices = [['', 'Any'], ...report.categories.map((category): [string, string] => [category, category])];
const RESULTS: Choices = [['', 'Any'], ...Object.entries(report.standings)];
const FINDINGS: Choices = [
  ['', 'Any or none'],
  ...PRIORITIES.map((priority): [string, string] => [priority, priority]),
];

const STRENGTHS: Choices = [
  ['', 'Any'],
  ['defends', 'Defends a guard'],
  ['outcome', 'Checks an outcome'],
  ['pinned', 'Pinned'],
  ['sound', 'Called sound'],
  ['hollow', 'Hollow'],
  ['trivial', 'Trivial'],
  ['none', 'No checks'],
  ['unknown', 'Unknown'],
];

function matching(settings: Settings): Test[] {
  const show = chosen(SHOW, settings.show);
  const area = chosen(AREAS, settings.area);
  const result = chosen(RESULTS, settings.result);
  const priority = chosen(FINDINGS, settings.priority);
  const isFound = searchFor(settings.q ?? '');
  const control = controlById.get(settings.control ?? '');
  const strength = chosen(STRENGTHS, settings.strength);
  const confirmed = settings.link === 'suggested' ? [] : (control?.tests.flatMap((index) => tests[index] ?? []) ?? []);
  const among = control ? [...confirmed, ...(settings.link === 'confirmed' ? [] : suggestedFor(control))] : tests;
  return among.filter(
    (test) =>
      (show === 'all' || test.verdict === show) &&
      (!strength || test.strength === strength) &&
      (!result || test.standing === result) &&
      (!priority || PRIORITIES[test.priority] === priority) &&
      (!area || areaText(test).split(', ').includes(area)) &&
      (!settings.q || isFound(wordsOfTest(test))),
  );
}

/** `sort` is a column's key, after a minus for the other direction. */
function sorted(some: Test[], sort: string): Test[] {
  const { sortKey = () => 0 } = COLUMNS.find(({ key }) => key === sort.replace('-', '')) ?? {};
  const direction = sort.startsWith('-') ? -1 : 1;
  return some
    .map((test) => ({ test, key: sortKey(test) }))
    .sort((a, b) => (a.key === b.key ? 0 : a.key < b.key ? -direction : direction))
    .map(({ test }) => test);
}

function Row({ test, isPrinting, settings }: ViewProps & { test: Test }): JSX.Element {
  const control = isPrinting ? undefined : controlById.get(settings.control ?? '');
  const query = isPrinting ? undefined : settings.q;
  const priority = PRIORITIES[test.priority];
  return (
    <tr>
      <td>
        {isPrinting ? test.method : <TestLink test={test} />}
        {control && (
          <>
            {' '}
            <span class="pill">{test.controls.includes(control) ? 'confirmed' : 'suggested'}</span>
          </>
        )}
        {test.displayName && <span class="place">{test.displayName}</span>}
        <span class="place">{`${test.file}:${test.line}`}</span>
        <Why text={query && whyFound(query, shownOfTest(test), hiddenOfTest(test))} />
      </td>
      <td data-label="Security area">{areaText(test)}</td>
      <td data-label="Result">
        <Result test={test} />
      </td>
      <td data-label="Checks">{test.checks}</td>
      <td data-label="Certainty">{test.confidence < 0 ? 'Unknown' : `${test.confidence}%`}</td>
      <td data-label="Finding">{priority && <span class={`pill ${priority}`}>{priority}</span>}</td>
    </tr>
  );
}

function Heading({ column: { key, label }, sort }: { column: (typeof COLUMNS)[number]; sort: string }): JSX.Element {
  const sortByIt = (): void => {
    change({ sort: sort === key ? `-${key}` : key });
  };
  return (
    <th scope="col" aria-sort={sort === key ? 'ascending' : sort === `-${key}` ? 'descending' : undefined}>
      <button type="button" onClick={sortByIt}>
        {label}
      </button>
    </th>
  );
}

export function TestsView({ settings, isPrinting }: ViewProps): JSX.Element {
  const { sort = settings.control ? '' : 'finding' } = settings;
  const found = isPrinting ? tests : sorted(matching(settings), sort);
  const shown = isPrinting ? found : found.slice(0, rowsShown(settings));
  const part = shown.length < found.length ? ` The first ${number(shown.length)} are shown.` : '';
  return (
    <>
      <h2>Test inventory</h2>
      <Filters of="tests" settings={settings}>
        <Filter label="Show" name="show" choices={SHOW} settings={settings} />
        <Filter label="Security area" name="area" choices={AREAS} settings={settings} />
        <Filter label="Result" name="result" choices={RESULTS} settings={settings} />
        <Filter label="Checks" name="strength" choices={STRENGTHS} settings={settings} />
        <Filter label="Finding" name="priority" choices={FINDINGS} settings={settings} />
      </Filters>
      {!isPrinting && controlById.has(settings.control ?? '') && (
        <p>
          The tests that are{' '}
          {settings.link === 'confirmed' || settings.link === 'suggested' ? settings.link : 'confirmed or suggested'}{' '}
          for {settings.control}. <a href={linkWith({ control: undefined, link: undefined })}>Show all</a>
        </p>
      )}
      <p class="note" role="status">
        {isPrinting
          ? `All ${number(tests.length)} tests.`
          : `${number(found.length)} of ${number(tests.length)} tests match.${part}`}
      </p>
      {!isPrinting && settings.priority === 'low' && (
        <p class="note">
          The CSV counts more: its priority is also low for each security test that has no finding, and it includes
          accepted risks.
        </p>
      )}
      <table id="inventory" class="stacks">
        <thead>
          <tr>
            {COLUMNS.map((column) =>
              isPrinting ? (
                <th key={column.key} scope="col">
                  {column.label}
                </th>
              ) : (
                <Heading key={column.key} column={column} sort={sort} />
              ),
            )}
          </tr>
        </thead>
        <tbody data-rows>
          {shown.map((test) => (
            <Row key={test.index} test={test} isPrinting={isPrinting} settings={settings} />
          ))}
        </tbody>
      </table>
      {!isPrinting && <ShowMore total={found.length} settings={settings} />}
    </>
  );
}

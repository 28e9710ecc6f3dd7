import type { JSX } from 'preact';
import { PRIORITIES } from '../src/model/finding.ts';
import { groupBy } from '../src/support/collections.ts';
import { change, linkTo, linkWith, type ViewProps } from './address.ts';
import { type Choices, chosen, Filter, Filters, focusRow, Prose, rowsShown, ShowMore, TestLink } from './parts.tsx';
import { type Finding, findings, report } from './report.ts';
import { searchFor } from './search.ts';
import { counted, number } from './words.ts';

const SHOWN_OF_EACH = 5;
const RULES: Choices = [
  ['', 'Any'],
  ...Object.entries(report.rules).map(([id, { title }]): [string, string] => [id, title]),
];
const LEVELS: Choices = [['', 'Any'], ...PRIORITIES.map((priority): [string, string] => [priority, priority])];

const grouped = (some: Finding[]): Finding[][] => [
  ...groupBy(some, ({ rule, priority }) => `${rule} ${priority}`).values(),
];

function wordsOf({ message, place, rule, priority, test }: Finding): string {
  return [message, place, rule, report.rules[rule]?.title, priority, test?.strength].join(' ');
}

function PlaceOf({ test, guard, control, place }: Finding): JSX.Element {
  if (test) return <TestLink test={test}>{place}</TestLink>;
  if (guard) return <a href={linkWith({ guard: guard.id })}>{place}</a>;
  return control ? (
    <a href={linkTo('controls', { q: control.id })}>
      {control.id}, {place}
    </a>
  ) : (
    <>{place}</>
  );
}

function Group({ members, settings, isPrinting }: ViewProps & { members: Finding[] }): JSX.Element {
  const { rule = '', priority = 'low', note } = members[0] ?? {};
  const { title, meaning, remedy } = report.rules[rule] ?? {};
  const isChosen = settings.rule === rule;
  const shown = isPrinting ? members : members.slice(0, isChosen ? rowsShown(settings) : SHOWN_OF_EACH);
  return (
    <div class={`group ${note === 'accepted' ? '' : priority}`}>
      <h3>
        <span class={`pill ${priority}`}>{priority}</span> {title} <span class="note">({number(members.length)})</span>
      </h3>
      <p>
        {meaning}{' '}
        {note !== 'accepted' && (
          <>
            <strong>What to do:</strong> {remedy}
          </>
        )}
      </p>
      <ul data-rows={isChosen || undefined}>
        {shown.map((finding, at) => (
          <li key={at}>
            <Prose text={finding.message} /> {finding.note && <span class="pill">{finding.note}</span>}
            <span class="place">{isPrinting ? finding.place : <PlaceOf {...finding} />}</span>
          </li>
        ))}
      </ul>
      {shown.length < members.length &&
        (isChosen ? (
          <ShowMore total={members.length} settings={settings} />
        ) : (
          <a
            href={linkWith({ rule, priority })}
            onClick={(event) => {
              event.preventDefault();
              change({ rule, priority });
              focusRow(shown.length);
            }}
          >
            All {number(members.length)} of these
          </a>
        ))}
    </div>
  );
}

export function FindingsView(props: ViewProps): JSX.Element {
  const { settings, isPrinting } = props;
  const rule = chosen(RULES, settings.rule);
  const priority = chosen(LEVELS, settings.priority);
  const isFound = searchFor(settings.q ?? '');
  const found = findings.filter(
    (each) =>
      isPrinting ||
      ((!rule || each.rule === rule) &&
        (!priority || each.priority === priority) &&
        (!settings.q || isFound(wordsOf(each)))),
  );
  const open = found.filter(({ note }) => note !== 'accepted');
  const accepted = found.filter(({ note }) => note === 'accepted');
  const groups = (some: Finding[]): JSX.Element[] =>
    grouped(some).map((members, at) => <Group key={at} members={members} {...props} />);
  return (
    <>
      <h2>Findings</h2>
      <Filters of="findings" settings={settings}>
        <Filter label="Rule" name="rule" choices={RULES} settings={settings} />
        <Filter label="Priority" name="priority" choices={LEVELS} settings={settings} />
      </Filters>
      <p class="note" role="status">
        {counted(open.length, 'open finding')}
        {found.length < findings.length && ' under these filters'}.
      </p>
      {groups(open)}
      {accepted.length > 0 && (
        <>
          <h2>Accepted risks</h2>
          <p>
            These are not counted as open. The <a href="#/decisions">register</a> says who accepted each.
          </p>
          {groups(accepted)}
        </>
      )}
    </>
  );
}

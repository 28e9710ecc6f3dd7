/** The entry points by the state of their guards, and then each guard. */
import type { JSX } from 'preact';
import { GUARD_STATE_NAMES } from '../src/evidence/wording.ts';
import { GUARD_STATES, type GuardState } from '../src/model/survey.ts';
import { groupBy } from '../src/support/collections.ts';
import { change, linkWith, type Settings, type ViewProps } from './address.ts';
import { GROUPINGS, guardListOf, KINDS, rankOf, STATES } from './guard-list.ts';
import {
  Filter,
  Filters,
  focusRow,
  GUARD_SIGNS,
  GuardLink,
  rowsShown,
  ShowMore,
  StateOfGuard,
  Why,
  Action,
} from './parts.tsx';
import { controlById, type EntryPoint, entryPoints, type Guard, guards, report } from './report.ts';
import { hiddenOfGuard, searchFor, shownOfGuard, whyFound } from './search.ts';
import { counted, number } from './words.ts';
import { pendingOn, textOf } from './work.ts';
import { subjectOf } from './subjects.ts';

const MOST_CELLS = 150;
const FIRST_MEMBERS = 5;
const MOST_UNGUARDED = 200;

type EntryState = GuardState | 'unguarded';

/** An entry point is as good as its worst guard. */
const stateOfEntry = ({ guards: own }: EntryPoint): EntryState =>
  GUARD_STATES[Math.min(...own.map(rankOf))] ?? 'unguarded';
const BY_STATE = groupBy(entryPoints, stateOfEntry);
const ENTRY_STATES: EntryState[] = [...GUARD_STATES, 'unguarded'];
const LISTED = guards.filter(({ note }) => note !== 'dismissed');
const INDEXES = new Map(entryPoints.map((entry, at) => [entry, String(at)]));

function Glance(): JSX.Element {
  const choose = (entry: EntryPoint): void => {
    change({ entry: INDEXES.get(entry), q: undefined, state: undefined, rows: undefined });
    focusRow(0);
  };
  return (
    <div class="picture single" role="group" aria-label="Entry points by their worst guard">
      {ENTRY_STATES.flatMap((state) => {
        const members = BY_STATE.get(state) ?? [];
        const label = `${number(members.length)} ${state === 'unguarded' ? 'without a guard' : GUARD_STATE_NAMES[state].toLowerCase()}`;
        const show = (): void => {
          if (state === 'unguarded') document.getElementById('unguarded')?.focus();
          else {
            change({ by: 'entry', state, entry: undefined, rows: undefined });
            focusRow(0);
          }
        };
        return members.length === 0 ? (
          []
        ) : (
          <div key={state}>
            <span>
              <Action onUse={show} isSmall>
                {label}
              </Action>
            </span>
            <span aria-hidden="true">
              {members.slice(0, MOST_CELLS).map((entry, at) => (
                <span
                  key={at}
                  class={`cell ${state}`}
                  data-sign={GUARD_SIGNS[state]}
                  title={entry.name}
                  onClick={() => {
                    choose(entry);
                  }}
                />
              ))}
              {members.length > MOST_CELLS && ' …'}
            </span>
          </div>
        );
      })}
    </div>
  );
}

export function GuardItem({ guard, query }: { guard: Guard; query?: string }): JSX.Element {
  const {
    file,
    line,
    state,
    note,
    entryPoints: [first, ...others],
    id,
  } = guard;
  const [decision] = pendingOn(`guard ${id}`).slice(-1);
  return (
    <li>
      <StateOfGuard state={state} /> <GuardLink guard={guard} /> {note && <span class="pill">{note}</span>}{' '}
      {decision && <span class="pill">Decided: {textOf(decision, subjectOf(`guard ${id}`))}</span>}
      <span class="place">
        {`${file}:${line}`}
        {first && ` · ${first.name}`}
        {others.length > 0 && ` and ${number(others.length)} more`}
      </span>
      <Why text={whyFound(query, shownOfGuard(guard), query ? hiddenOfGuard(guard) : [])} />
    </li>
  );
}

function Group({ name, members, settings, isPrinting }: ViewProps & { name: string; members: Guard[] }): JSX.Element {
  const isOpen = settings.open === name;
  const shown = isPrinting
    ? members
    : members.slice(0, isOpen ? Number(settings.members) || FIRST_MEMBERS : FIRST_MEMBERS);
  const counts = [...groupBy(members, ({ state }) => state)].map(
    ([state, { length }]) => `${number(length)} ${GUARD_STATE_NAMES[state].toLowerCase()}`,
  );
  const more = (event: MouseEvent & { currentTarget: HTMLElement }): void => {
    const list = event.currentTarget.previousElementSibling;
    change({ open: name, members: String(shown.length + 200) }, true);
    list?.children[shown.length]?.querySelector('a')?.focus();
  };
  return (
    <div class={`group ${members[0]?.state ?? ''}`}>
      <h3>
        {settings.by ? name : <code>{name}</code>} <span class="note">({counts.join(', ')})</span>
      </h3>
      <ul class="plain">
        {shown.map((guard) => (
          <GuardItem key={guard.id} guard={guard} query={settings.q} />
        ))}
      </ul>
      {shown.length < members.length && (
        <button type="button" class="action small" onClick={more}>
          Show more ({number(members.length - shown.length)} left)
        </button>
      )}
    </div>
  );
}

function Unguarded({ settings, isPrinting }: ViewProps): JSX.Element | null {
  const isFound = searchFor(isPrinting ? '' : settings.q);
  const found = (BY_STATE.get('unguarded') ?? []).filter(({ name, place }) => isFound(`${name} ${place}`));
  return found.length === 0 ? null : (
    <>
      <h2 id="unguarded" tabIndex={-1}>
        {counted(found.length, 'entry point')} without a guard
      </h2>
      <p>Some are meant to be open. None raises a finding.</p>
      <ul class="plain columns">
        {found.slice(0, isPrinting ? undefined : MOST_UNGUARDED).map(({ name, place }, at) => (
          <li key={at}>
            {name} <span class="place">{place}</span>
          </li>
        ))}
      </ul>
      {!isPrinting && found.length > MOST_UNGUARDED && (
        <p class="note">The first {MOST_UNGUARDED} are shown. The search finds the others.</p>
      )}
    </>
  );
}

export function GuardsView(props: ViewProps): JSX.Element {
  const { isPrinting } = props;
  const settings: Settings = isPrinting ? {} : props.settings;
  const { found, groups } = guardListOf(settings);
  const narrowedTo = entryPoints[Number(settings.entry ?? NaN)]?.name ?? controlById.get(settings.control ?? '')?.id;
  const defended = LISTED.filter(({ state }) => state === 'defended').length;
  return (
    <>
      <h2 class="lead">
        {report.isProved
          ? `The tests defend ${number(defended)} of ${counted(LISTED.length, 'guard')}.`
          : `${counted(LISTED.length, 'guard')}.`}
      </h2>
      <p>
        A guard is a place in the production code that can refuse someone. It is defended if a test fails when it lets
        everybody through.
        {!report.isProved && (
          <>
            {' '}
            To find out, run <code>methodatlas prove</code>.
          </>
        )}
      </p>
      <Filters of="guards" settings={settings}>
        <Filter label="State" name="state" choices={STATES} settings={settings} />
        <Filter label="Kind" name="kind" choices={KINDS} settings={settings} />
        <Filter label="Group by" name="by" choices={GROUPINGS} settings={settings} />
      </Filters>
      {entryPoints.length > 0 && !settings.q && (
        <>
          <h3>{counted(entryPoints.length, 'entry point')}, each by its worst guard</h3>
          <Glance />
        </>
      )}
      <p class="note" role="status">
        {number(found.length)} of {counted(LISTED.length, 'guard')}
        {narrowedTo && (
          <>
            , those of {narrowedTo}. <a href={linkWith({ entry: undefined, control: undefined })}>Show all</a>
          </>
        )}
        .
      </p>
      <div data-rows>
        {groups.slice(0, isPrinting ? undefined : rowsShown(settings)).map(([name, members]) => (
          <Group key={name} name={name} members={members} settings={settings} isPrinting={isPrinting} />
        ))}
      </div>
      {!isPrinting && <ShowMore total={groups.length} settings={settings} />}
      <Unguarded {...props} />
    </>
  );
}

/** The matrix: a picture of each group by state, then each control with its evidence. */
import type { JSX } from 'preact';
import { defenceOf } from '../src/evidence/defence.ts';
import { proofText, STATE_NAMES } from '../src/evidence/wording.ts';
import { CONTROL_STATES, type ControlState } from '../src/model/control.ts';
import type { PageControl } from '../src/report/html/data.ts';
import { groupBy } from '../src/support/collections.ts';
import { ASVS_CREDIT, asvsNumber, SECTIONS } from '../src/vocabulary/asvs.ts';
import { change, linkTo, linkWith, type ViewProps } from './address.ts';
import { GuardsOfControl, NotApplicable } from './control-parts.tsx';
import { LastWord } from './deciding.tsx';
import { Mutated } from './mutated.tsx';
import { hiddenOfControl, searchFor, shownOfControl, whyFound, wordsOfControl } from './search.ts';
import { type Choices, chosen, Filter, Filters, focusRow, Prose, Result, TestLink, Why } from './parts.tsx';
import { report, type Test, tests } from './report.ts';
import { counted, number } from './words.ts';

const MOST_TESTS = 5;
const SIGNS: Record<ControlState, string> = {
  'not-applicable': '–',
  failing: '✕',
  verified: '✓',
  weak: '!',
  suggested: '?',
  'no-evidence': '·',
};
/** Rows of other frameworks are listed because something satisfies them, and are counted nowhere. */
const IN_SCOPE = report.controls.filter((each) => !report.hasControlsFile || !each.isIncidental);
const OTHERS = report.controls.filter((each) => report.hasControlsFile && each.isIncidental);
const GROUPS = groupBy(IN_SCOPE, ({ group }) => group);
const STATES: Choices = [['', 'Any'], ...Object.entries(STATE_NAMES)];
const GROUP_NAMES: Choices = [['', 'Any'], ...[...GROUPS.keys()].map((group): [string, string] => [group, group])];

const State = ({ state }: { state: ControlState }): JSX.Element => (
  <span class="nowrap">
    <span class={`cell ${state}`} aria-hidden="true" data-sign={SIGNS[state]} /> {STATE_NAMES[state]}
  </span>
);

const tally = (some: PageControl[]): [ControlState, number][] =>
  CONTROL_STATES.map((state) => [state, some.filter((control) => control.state === state).length]);

function Picture(): JSX.Element {
  return (
    <div class="picture">
      {[...GROUPS].map(([group, members]) => (
        <div key={group}>
          <a
            href={linkWith({ group })}
            onClick={(event) => {
              event.preventDefault();
              change({ group });
              focusRow(0);
            }}
          >
            {group}
          </a>
          <span
            role="img"
            aria-label={tally(members)
              .filter(([, count]) => count > 0)
              .map(([state, count]) => `${count} ${STATE_NAMES[state]}`)
              .join(', ')}
          >
            {members.map(({ id, title, state }) => (
              <span
                key={id}
                class={`cell ${state}`}
                data-sign={SIGNS[state]}
                title={`${id} ${title}: ${STATE_NAMES[state]}`}
              />
            ))}
          </span>
        </div>
      ))}
    </div>
  );
}

function Evidence({ control, isPrinting }: { control: PageControl; isPrinting: boolean }): JSX.Element {
  const { id, gap, notApplicable, suggested, satisfiedBy } = control;
  const rankOf = ({ standing }: Test): number => ['proven', 'failed'].indexOf(standing);
  const confirmed = control.tests.flatMap((index) => tests[index] ?? []).sort((a, b) => rankOf(b) - rankOf(a));
  const ids = new Set(confirmed.map((test) => test.id));
  const isAmong = (each: string): boolean => ids.has(each);
  const isSection = SECTIONS.has(asvsNumber(id) ?? '');
  const shown = isPrinting ? confirmed : confirmed.slice(0, MOST_TESTS);
  return (
    <>
      {(notApplicable ?? gap) && (
        <span class="item">
          <Prose text={notApplicable ?? gap ?? ''} />
        </span>
      )}
      {satisfiedBy.length > 0 && <span class="place">Through {satisfiedBy.join(', ')}</span>}
      {shown.map((test) => (
        <span key={test.id} class="item">
          <Result test={test} />: <TestLink test={test} />
          {isPrinting && <span class="place">{`${test.file}:${test.line}`}</span>}
        </span>
      ))}
      {shown.length < confirmed.length && (
        <a class="item" href={linkTo('tests', { control: id, link: 'confirmed', show: 'all' })}>
          All {number(confirmed.length)} confirmed tests
        </a>
      )}
      <GuardsOfControl control={control} isPrinting={isPrinting} />
      <Mutated defenceOf={(guard) => defenceOf(guard, isAmong)} isAmong={isAmong} isOpen={isPrinting} />
      {!notApplicable && (
        <span class="item note">
          {suggested > 0 && (
            <a href={linkTo('tests', { control: id, link: 'suggested', show: 'all' })}>
              {counted(suggested, 'suggested test')}
            </a>
          )}{' '}
          {!isPrinting && !isSection && <a href={linkTo('review', { control: id })}>Link tests</a>}
          {!isPrinting && report.hasControlsFile && !control.isIncidental && confirmed.length === 0 && (
            <NotApplicable control={control} />
          )}
        </span>
      )}
    </>
  );
}

function Row({
  control,
  isPrinting,
  query,
}: {
  control: PageControl;
  isPrinting: boolean;
  query?: string;
}): JSX.Element {
  const { id, title, level, owner, satisfies = [], state, proof } = control;
  const notes = [
    level && `Level ${level}`,
    owner && `Owner: ${owner}`,
    satisfies.length > 0 && `Satisfies ${satisfies.join(', ')}`,
  ];
  return (
    <tr>
      <th scope="row">
        {id} <span class="item title">{title}</span>
        <span class="place">{notes.filter(Boolean).join(' · ')}</span>
        <Why text={query && whyFound(query, shownOfControl(control), hiddenOfControl(control))} />
      </th>
      <td>
        <State state={state} />
        {(state === 'verified' || proof) && <span class="place">{proofText(proof)}</span>}
      </td>
      <td>
        <Evidence control={control} isPrinting={isPrinting} />
      </td>
    </tr>
  );
}

function Table({
  id,
  controls,
  settings,
  isPrinting,
}: ViewProps & { id: string; controls: PageControl[] }): JSX.Element {
  return (
    <table id={id} class="stacks matrix">
      <thead>
        <tr>
          <th scope="col">Control</th>
          <th scope="col">State</th>
          <th scope="col">Evidence and gaps</th>
        </tr>
      </thead>
      <tbody data-rows>
        {controls.map((control) => (
          <Row key={control.id} control={control} isPrinting={isPrinting} query={isPrinting ? undefined : settings.q} />
        ))}
      </tbody>
    </table>
  );
}

export function ControlsView({ settings, isPrinting }: ViewProps): JSX.Element {
  const state = chosen(STATES, settings.state);
  const group = chosen(GROUP_NAMES, settings.group);
  const isFound = searchFor(settings.q ?? '');
  const matches = (each: PageControl): boolean =>
    isPrinting ||
    ((!state || each.state === state) && (!group || each.group === group) && isFound(wordsOfControl(each)));
  const found = IN_SCOPE.filter(matches);
  const others = OTHERS.filter(matches);
  const inScope = IN_SCOPE.filter((each) => each.state !== 'not-applicable');
  const proven = inScope.filter((each) => each.state === 'verified' && each.proof === 'proven').length;
  const verified = inScope.filter((each) => each.state === 'verified').length;
  return (
    <>
      <h2 class="lead">
        {report.hasControlsFile
          ? `${number(verified)} of ${counted(inScope.length, 'applicable control')} verified, ${number(proven)} of them proven.`
          : 'Suggestions by ASVS section'}
      </h2>
      {report.warnings.map((warning) => (
        <p key={warning} class="caveat">
          <strong>Incomplete.</strong> {warning}
        </p>
      ))}
      <p>
        A control is verified if every test that a person or the source links to it passed, one of them with real
        checks, and no experiment speaks against it. It is proven if tests also defend all of its guards. A suggestion
        verifies nothing.
        {!report.hasControlsFile && (
          <>
            {' '}
            To say which controls are in scope, run <code>methodatlas init controls</code>.
          </>
        )}
      </p>
      <Filters of="controls" settings={settings}>
        <Filter label="State" name="state" choices={STATES} settings={settings} />
        <Filter label="Group" name="group" choices={GROUP_NAMES} settings={settings} />
      </Filters>
      <ul class="plain legend">
        {tally(IN_SCOPE).map(([each, count]) => (
          <li key={each}>
            <State state={each} />: {number(count)}
          </li>
        ))}
      </ul>
      {(isPrinting || !settings.q) && <Picture />}
      <p class="note" role="status">
        {number(found.length)} of {counted(IN_SCOPE.length, 'row')}.
      </p>
      <LastWord />
      <Table id="matrix" controls={found} settings={settings} isPrinting={isPrinting} />
      {others.length > 0 && (
        <>
          <h2>Outside the scope</h2>
          <p>Your controls also satisfy these. They are counted nowhere above.</p>
          <Table id="others" controls={others} settings={settings} isPrinting={isPrinting} />
        </>
      )}
      <p class="note">{ASVS_CREDIT}</p>
    </>
  );
}

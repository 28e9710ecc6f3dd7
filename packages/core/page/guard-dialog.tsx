/** One guard in full: its source, its tests, what to do, and the keys to decide about it. */
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { GUARD_STATE_MEANINGS } from '../src/evidence/wording.ts';
import type { TestRef } from '../src/report/html/data.ts';
import { unique } from '../src/support/collections.ts';
import { change, currentAddress, linkTo } from './address.ts';
import { Buttons, Justification, LastWord, PendingCount, ReviewerField } from './deciding.tsx';
import { Recorded } from './dialog.tsx';
import { FindingsOn, Source } from './evidence.tsx';
import { guardListOf } from './guard-list.ts';
import { type Command, useKeys } from './keys.ts';
import { Modal } from './modal.tsx';
import { Facts, GuardLink, List, StateOfGuard, TestLink } from './parts.tsx';
import { findingsOn, type Guard, guardDetailOf, guards, report, tests } from './report.ts';
import type { Subject } from './subjects.ts';
import { number } from './words.ts';
import { accept, decide, fileNotes, pendingOn, rulingOn, textOf, undo } from './work.ts';

const QUEUE = 'guards';
const MOST_ENTRY_POINTS = 10;

function Named({ test }: { test: TestRef }): JSX.Element {
  const found = typeof test === 'number' ? tests[test] : undefined;
  return found ? (
    <>
      <TestLink test={found} /> <span class="place">{`${found.file}:${found.line}`}</span>
    </>
  ) : (
    <>{test}</>
  );
}

function commandsFor(subject: Subject, guard: Guard, askReason: () => void): Command[] {
  const { view, settings } = currentAddress();
  const list = unique(guardListOf(view === 'guards' ? settings : {}).groups.flatMap(([, members]) => members));
  const open = (other: Guard | undefined): void => {
    if (other) change({ guard: other.id }, true);
  };
  const at = list.indexOf(guard);
  const isDismissed = rulingOn(subject).securityRelevant === false;
  const rules = unique(findingsOn(guard).map(({ rule }) => rule));
  return [
    {
      key: 'd',
      label: isDismissed ? 'It is a guard' : 'Dismiss: it is no guard',
      run: () => {
        decide(QUEUE, subject, [subject], () => ({ securityRelevant: isDismissed }));
      },
    },
    ...(rules.length > 0
      ? [
          {
            key: 'a',
            label: 'Accept the risk',
            run: () => {
              if (!accept(QUEUE, subject, rules)) askReason();
            },
          },
        ]
      : []),
    {
      key: 'k',
      label: 'Previous',
      run: () => {
        open(list[at - 1]);
      },
    },
    {
      key: 'j',
      label: 'Next',
      run: () => {
        open(list[at + 1]);
      },
    },
    {
      key: 'u',
      label: 'Undo',
      run: () => {
        open(undo(QUEUE)?.guard);
      },
    },
  ];
}

export function GuardDialog({ subject, guard }: { subject: Subject; guard: Guard }): JSX.Element {
  const { id, file, line, kind, state, within, entryPoints, controls, index } = guard;
  const detail = guardDetailOf(guard);
  const { cause, about = [], noticed = [], refused = [], shadowed = [], reachedBy = [], reached = 0 } = detail;
  const why = useRef<HTMLInputElement>(null);
  const askReason = (): void => why.current?.focus();
  const commands = commandsFor(subject, guard, askReason);
  useKeys([...commands, { key: 'w', label: '', run: askReason }], true);
  useLayoutEffect(() => fileNotes, [guard]);
  const names = entryPoints
    .slice(0, MOST_ENTRY_POINTS)
    .map(({ name }) => name)
    .join(', ');
  const named = (test: TestRef): JSX.Element => <Named test={test} />;
  return (
    <Modal title={<code>{guard.code}</code>}>
      <p class="place">{`${file}:${line} · ${kind}${within && ` in ${within}`}`}</p>
      <Facts
        facts={[
          [
            'State',
            <>
              <StateOfGuard state={state} />. {GUARD_STATE_MEANINGS[state]}
            </>,
          ],
          [
            'Why',
            cause && (
              <>
                {cause.replace(/^./, (first) => first.toUpperCase())}.
                {about.map((test) => (
                  <span key={test} class="item">
                    {named(test)}
                  </span>
                ))}
              </>
            ),
          ],
          [
            'Protects',
            names +
              (entryPoints.length > MOST_ENTRY_POINTS
                ? ` and ${number(entryPoints.length - MOST_ENTRY_POINTS)} more`
                : ''),
          ],
          [
            'Controls',
            controls.length > 0 &&
              controls.map((control) => (
                <a key={control.id} class="item" href={linkTo('controls', { q: control.id })}>
                  {control.id} {control.title}
                </a>
              )),
          ],
          ['Try it again', state !== 'defended' && <code>methodatlas prove -guard {id}</code>],
        ]}
      />
      <FindingsOn subject={guard} />
      <h3>Source</h3>
      <Source detail={detail} markedLine={line} />
      <h3>Record a decision</h3>
      <div class="filters">
        <Justification subject={subject} queue={QUEUE} input={why} />
        {commands.some(({ key }) => key === 'a') && <ReviewerField name="expires" label="Accept until" type="date" />}
      </div>
      <Buttons commands={commands} />
      <LastWord />
      {pendingOn(subject.key).length > 0 && (
        <p>
          Decided: {textOf(rulingOn(subject), subject)}. <PendingCount />
        </p>
      )}
      <Recorded rows={report.register.flatMap((row, at) => (row.guard === index ? at : []))} />
      <List
        title="Tests that notice"
        items={noticed.map(([test, message]) => (
          <>
            {named(test)}
            {message && <code class="place">{message}</code>}
          </>
        ))}
      />
      <List title="Tests that it refuses" items={refused.map(named)} />
      <List
        title="Tests that an earlier guard stops"
        items={shadowed.map(([test, earlier]) => (
          <>
            {named(test)}
            {guards[earlier] && (
              <>
                Stopped by <GuardLink guard={guards[earlier]} />
              </>
            )}
          </>
        ))}
      />
      <List title={`Tests that reach it (${number(reached)})`} items={reachedBy.map(named)} />
    </Modal>
  );
}

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { decisionText } from '../src/support/decisions.ts';
import { linkWith, type ViewProps } from './address.ts';
import { Buttons, Justification, LastWord, PendingCount, ReviewerField, Signature } from './deciding.tsx';
import { FindingsOn, GuardsOfTest, Source, Verdict } from './evidence.tsx';
import { useKeys } from './keys.ts';
import { LinkChooser } from './link-chooser.tsx';
import { Filter, Filters, Prose } from './parts.tsx';
import { classOf, commandsAt, linking, type Position, positionOf, QUEUES, settle } from './queue.ts';
import { controlById, detailOf, type Test } from './report.ts';
import { keyOfTest, subjectOf } from './subjects.ts';
import { areaText, number } from './words.ts';
import { fileNotes, pendingOn, rulingOn } from './work.ts';

const NEIGHBOURS = 6;

function stateText(test: Test): string {
  const subject = pendingOn(keyOfTest(test)).length > 0 ? subjectOf(keyOfTest(test)) : undefined;
  return subject
    ? `Decided: ${decisionText(rulingOn(subject))}`
    : `${areaText(test)}${test.queues && ` (${test.queues.replace(' ', ', ')})`}`;
}

function Classmates({ queue, test }: { queue: Test[]; test: Test }): JSX.Element {
  const members = queue.filter((each) => each.file === test.file && classOf(each) === classOf(test));
  const from = Math.max(0, members.indexOf(test) - NEIGHBOURS);
  return (
    <div>
      <h3>
        {test.fqcn} <span class="note">({number(members.length)} in the queue)</span>
      </h3>
      <ol class="classmates" start={from + 1}>
        {members.slice(from, from + 2 * NEIGHBOURS + 1).map((each) => (
          <li key={each.id}>
            <a href={linkWith({ at: each.id })} aria-current={each === test}>
              {each.method || '(no title)'}
            </a>
            <span class="place">{stateText(each)}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}

function InView({ queue, test }: Position): JSX.Element {
  if (!test)
    return (
      <p class="lead">
        {queue.length > 0 ? 'The queue is done. Download your decisions.' : 'Nothing here needs review.'}
      </p>
    );
  const detail = detailOf(test);
  return (
    <div>
      <h3 id="in-view" aria-live="polite">
        {test.method || '(no title)'} <span class="place">{`${test.file}:${test.line} · ${stateText(test)}`}</span>
      </h3>
      <p class="note reason">
        <Prose text={detail.reason} />
      </p>
      <Source detail={detail} hasFailed={test.status === 'failed'} />
      <Verdict test={test} detail={detail} hasReason={false} />
      <FindingsOn subject={test} />
      <GuardsOfTest detail={detail} />
    </div>
  );
}

export function ReviewView({ settings }: ViewProps): JSX.Element {
  const position = positionOf(settings);
  const { queue, test, name } = position;
  const subject = test && subjectOf(keyOfTest(test));
  const control = controlById.get(settings.control ?? '');
  const why = useRef<HTMLInputElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const bar = useRef<HTMLDivElement>(null);
  const focus = { chooser: () => chooser.current?.focus(), justification: () => why.current?.focus() };
  const { main, more } = commandsAt(position, subject, focus);
  useKeys([...main, ...more, { key: 'w', label: '', run: focus.justification }]);
  useLayoutEffect(() => fileNotes, [test, name]);
  // Each test starts just below the keys.
  useLayoutEffect(() => {
    if (!document.activeElement?.matches('input')) bar.current?.scrollIntoView();
  }, [test]);

  const done = queue.filter(position.isSettled).length;
  return (
    <>
      <h2>Review{control && `: tests that may verify ${control.id} ${control.title}`}</h2>
      {control && <p>The search also finds tests that are not suggested.</p>}
      <Filters of="queue" settings={settings}>
        {!control && <Filter label="Queue" name="queue" choices={QUEUES} settings={settings} />}
      </Filters>
      <div ref={bar} />
      <div class="keys">
        <p role="status">
          <progress aria-label="Decided" value={done} max={queue.length || 1} /> {number(done)} of{' '}
          {number(queue.length)} decided; <PendingCount />
        </p>
        <Buttons commands={main} />
        <LastWord />
      </div>
      <div class="review">
        <InView {...position} />
        <div class="aside">
          {subject && (
            <>
              <div class="filters">
                <Justification subject={subject} queue={name} input={why} />
                {!control && (
                  <LinkChooser
                    test={test}
                    input={chooser}
                    onChoose={(id) => {
                      settle(position, subject, linking(id));
                    }}
                  />
                )}
                {more.some(({ key }) => key === 'a') && (
                  <ReviewerField name="expires" label="Accept until" type="date" />
                )}
              </div>
              <Buttons commands={more} />
            </>
          )}
          <Signature />
          {test && !control && <Classmates queue={queue} test={test} />}
        </div>
      </div>
    </>
  );
}

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { decisionText } from '../src/support/decisions.ts';
import { linkWith, type ViewProps } from './address.ts';
import { FindingsOn, Source, Verdict } from './evidence.tsx';
import { LinkChooser } from './link-chooser.tsx';
import { Action, Field, Filter, Filters } from './parts.tsx';
import { decisions, download, reviewer, type Reviewer, setReviewer, survivesReload } from './progress.ts';
import { classOf, type Command, commandsAt, linking, type Position, positionOf, QUEUES, settle } from './queue.ts';
import { controlById, detailOf, type Test } from './report.ts';
import { areaText, counted, number } from './words.ts';

const NEIGHBOURS = 6;
const REVIEWER_FIELDS: [keyof Reviewer, string][] = [
  ['by', 'Your name'],
  ['ticket', 'Ticket'],
  ['justification', 'Usual justification'],
];

function useKeys(commands: Command[]): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const { key, shiftKey, target } = event;
      if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
      if (target instanceof HTMLElement && target.matches('input, select')) {
        if (key === 'Enter' || key === 'Escape') target.blur();
        return;
      }
      // Caps Lock must not settle a class, nor a held key a whole queue.
      const meant = shiftKey ? key.toUpperCase() : key.toLowerCase();
      const command = event.repeat && !'jk'.includes(meant) ? undefined : commands.find((each) => each.key === meant);
      if (command) event.preventDefault();
      command?.run();
    };
    addEventListener('keydown', press);
    return () => {
      removeEventListener('keydown', press);
    };
  });
}

function Signature(): JSX.Element {
  return (
    <div class="filters">
      {REVIEWER_FIELDS.map(([key, label]) => (
        <Field key={key} label={label} isWide={key === 'justification'}>
          {(id) => (
            <input
              id={id}
              value={reviewer()[key] ?? ''}
              onInput={({ currentTarget }) => {
                setReviewer({ [key]: currentTarget.value });
              }}
            />
          )}
        </Field>
      ))}
      <Action onUse={download} isOff={decisions().size === 0}>
        Download decisions
      </Action>
    </div>
  );
}

function stateText(test: Test): string {
  const decision = decisions().get(test);
  return decision
    ? `Decided: ${decisionText(decision)}`
    : `${areaText(test)}${test.queues && ` (${test.queues.replace(' ', ', ')})`}`;
}

function Classmates({ queue, test }: { queue: Test[]; test: Test }): JSX.Element {
  const members = queue.filter((each) => classOf(each) === classOf(test));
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
    <div class="review">
      <div>
        <h3 id="in-view" aria-live="polite">
          {test.method || '(no title)'} <span class="place">{`${test.file}:${test.line} · ${stateText(test)}`}</span>
        </h3>
        <Source detail={detail} />
        <Verdict test={test} detail={detail} />
        <FindingsOn test={test} />
      </div>
      <Classmates queue={queue} test={test} />
    </div>
  );
}

export function ReviewView({ settings }: ViewProps): JSX.Element {
  const position = positionOf(settings);
  const { queue, test } = position;
  const control = controlById.get(settings.control ?? '');
  const why = useRef<HTMLInputElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const bar = useRef<HTMLDivElement>(null);
  const takeJustification = (): string => {
    const typed = why.current?.value ?? '';
    if (why.current) why.current.value = '';
    return typed;
  };
  const linkTo = (id: string): void => {
    if (test) settle(position, [test], linking(id), takeJustification());
  };
  const link = (): void => {
    if (control) linkTo(control.id);
    else chooser.current?.focus();
  };
  const groups = commandsAt(position, link, takeJustification);
  useKeys([...groups.flat(), { key: 'w', label: '', run: () => why.current?.focus() }]);
  // Each new test starts just below the keys.
  const shown = useRef(test);
  useLayoutEffect(() => {
    if (shown.current !== test && !document.activeElement?.matches('input, select')) bar.current?.scrollIntoView();
    shown.current = test;
  }, [test]);

  const done = queue.filter(position.isSettled).length;
  return (
    <>
      <h2>Review{control && `: tests that may verify ${control.id} ${control.title}`}</h2>
      <p>
        Decide with the keys below, download your decisions, then run{' '}
        <code>methodatlas review -import methodatlas-decisions.yaml</code>. The next report applies them.
        {control && ' The search also finds tests that are not suggested.'}
      </p>
      <Signature />
      {!survivesReload() && (
        <p class="caveat">This browser keeps nothing for the page. Download your decisions before you leave.</p>
      )}
      <Filters of="queue" settings={settings}>
        {!control && <Filter label="Queue" name="queue" choices={QUEUES} settings={settings} />}
      </Filters>
      <div class="keys" ref={bar}>
        <p role="status">
          <progress aria-label="Decided" value={done} max={queue.length || 1} /> {number(done)} of{' '}
          {number(queue.length)} decided; {counted(decisions().size, 'decision')} to download
          {decisions().size > 0 && !reviewer().by?.trim() && <strong>, without your name</strong>}.
        </p>
        {groups.map((commands, at) => (
          <div key={at}>
            {commands.map(({ key, label, run }) => (
              <Action key={key} onUse={run}>
                <kbd>{/[A-Z]/.test(key) ? `Shift+${key}` : key}</kbd> {label}
              </Action>
            ))}
          </div>
        ))}
        {test && (
          <div class="filters">
            <Field label="Justification for this test (w)" isWide>
              {(id) => <input id={id} ref={why} />}
            </Field>
            {!control && <LinkChooser test={test} input={chooser} onChoose={linkTo} />}
          </div>
        )}
      </div>
      <InView {...position} />
    </>
  );
}

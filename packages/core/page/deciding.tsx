/** The parts with which a person decides: the keys, the justification, and the list of what is pending. */
import type { JSX, RefObject } from 'preact';
import { linkTo, linkWith } from './address.ts';
import type { Command } from './keys.ts';
import { Action, Field } from './parts.tsx';
import { type Subject, subjectOf } from './subjects.ts';
import { counted, number } from './words.ts';
import {
  allPending,
  download,
  holds,
  justificationOf,
  lastWord,
  reviewer,
  setJustification,
  setReviewer,
  survivesReload,
  textOf,
  withdraw,
} from './work.ts';

const MOST_LISTED = 200;

export function Buttons({ commands }: { commands: readonly Command[] }): JSX.Element {
  const use = ({ run }: Command, event: MouseEvent & { currentTarget: HTMLElement }): void => {
    // The second click of two would decide what has only just come into view, and so would Space on this button.
    if (event.detail > 0) event.currentTarget.closest<HTMLElement>('[tabindex="-1"]')?.focus({ preventScroll: true });
    if (event.detail < 2) run();
  };
  return (
    <div class="buttons">
      {commands.map((command) => (
        <button
          key={command.key}
          type="button"
          class="action"
          onClick={(event) => {
            use(command, event);
          }}
        >
          <kbd>{/[A-Z]/.test(command.key) ? `Shift+${command.key}` : command.key}</kbd> {command.label}
        </button>
      ))}
    </div>
  );
}

export function Justification({
  subject,
  queue,
  input,
}: {
  subject: Subject;
  queue: string;
  input: RefObject<HTMLInputElement | null>;
}): JSX.Element {
  return (
    <Field label="Justification (w)" isWide>
      {(id) => (
        <input
          id={id}
          ref={input}
          autocomplete="off"
          value={justificationOf(subject, queue)}
          onInput={({ currentTarget }) => {
            setJustification(subject, queue, currentTarget.value);
          }}
        />
      )}
    </Field>
  );
}

export function ReviewerField({
  name,
  label,
  type = 'text',
}: {
  name: keyof ReturnType<typeof reviewer>;
  label: string;
  type?: 'text' | 'date';
}): JSX.Element {
  return (
    <Field label={label} isWide={name === 'justification'}>
      {(id) => (
        <input
          id={id}
          {...(type === 'date' ? { type: 'date' } : { type: 'text' })}
          value={reviewer()[name] ?? ''}
          onInput={({ currentTarget }) => {
            setReviewer({ [name]: currentTarget.value });
          }}
        />
      )}
    </Field>
  );
}

export function LastWord(): JSX.Element {
  return (
    <span class="item last-word" aria-live="polite">
      {lastWord()}
    </span>
  );
}

export function PendingCount(): JSX.Element {
  const count = allPending().filter(holds).length;
  return (
    <>
      <a href={linkTo('decisions')}>{counted(count, 'decision')} to download</a>
      {count > 0 && !reviewer().by?.trim() && <strong>, without your name</strong>}.
    </>
  );
}

export function Signature(): JSX.Element {
  return (
    <>
      <div class="filters">
        <ReviewerField name="by" label="Your name" />
        <ReviewerField name="ticket" label="Ticket, from now on" />
        <ReviewerField name="justification" label="Usual justification, from now on" />
        <Action onUse={download} isOff={!allPending().some(holds)}>
          Download decisions
        </Action>
      </div>
      <p>
        Then run <code>methodatlas review -import methodatlas-decisions.yaml</code>. The next report applies them.
      </p>
      {!survivesReload() && (
        <p class="caveat">This browser keeps nothing for the page. Download your decisions before you leave.</p>
      )}
    </>
  );
}

export function PendingList(): JSX.Element {
  const pending = allPending().reverse();
  return (
    <>
      {pending.length === 0 && <p>No decision is waiting.</p>}
      <ul id="pending" class="plain" tabIndex={-1}>
        {pending.slice(0, MOST_LISTED).map((each, at) => {
          const subject = subjectOf(each.subject);
          const { justification, notApplicable, expires } = each.entry;
          const link =
            subject?.kind === 'control'
              ? linkTo('controls', { q: subject.name })
              : linkWith({ test: subject?.test?.id, guard: subject?.guard?.id });
          const remove = (): void => {
            document.getElementById('pending')?.focus({ preventScroll: true });
            withdraw(each);
          };
          return (
            <li key={`${each.subject} ${pending.length - at}`}>
              <a href={link}>{subject?.name}</a>: {textOf(each.entry, subject)}
              {expires && ` until ${expires}`}. {justification ?? notApplicable}{' '}
              {!holds(each) && <span class="pill high">Not downloaded: the test has changed</span>}{' '}
              <Action onUse={remove} isSmall>
                Remove
              </Action>
            </li>
          );
        })}
      </ul>
      {pending.length > MOST_LISTED && (
        <p class="note">
          The latest {MOST_LISTED} of {number(pending.length)} are shown.
        </p>
      )}
    </>
  );
}

/** Small pieces that several views share. */
import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { change, linkWith, type Settings } from './address.ts';
import type { Guard, Test } from './report.ts';
import { GUARD_STATE_NAMES } from '../src/evidence/wording.ts';
import type { GuardState } from '../src/model/survey.ts';
import { number, resultText } from './words.ts';

export type Choices = [value: string, label: string][];

export function Field({
  label,
  isWide,
  children,
}: {
  label: string;
  isWide?: boolean;
  children: (id: string) => JSX.Element;
}): JSX.Element {
  const id = `field-${label.replace(/\W+/g, '-')}-${useId()}`;
  return (
    <div class={isWide ? 'field wide' : 'field'}>
      <label for={id}>{label}</label>
      {children(id)}
    </div>
  );
}

/** A setting that the address has wrong counts as the first choice, so that the box and the rows agree. */
export const chosen = (choices: Choices, value: string | undefined): string =>
  (choices.find(([each]) => each === value) ?? choices[0])?.[0] ?? '';

export function Filter({
  label,
  name,
  choices,
  settings,
}: {
  label: string;
  name: string;
  choices: Choices;
  settings: Settings;
}): JSX.Element {
  return (
    <Field label={label}>
      {(id) => (
        <select
          id={id}
          name={name}
          value={chosen(choices, settings[name])}
          onChange={({ currentTarget }) => {
            change({ [name]: currentTarget.value, rows: undefined, at: undefined });
          }}
        >
          {choices.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Filters({
  of,
  settings,
  children,
}: {
  of: string;
  settings: Settings;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="filters" role="search" aria-label={`Filter the ${of}`}>
      <Field label={`Search the ${of}`} isWide>
        {(id) => (
          <input
            id={id}
            type="search"
            autocomplete="off"
            value={settings.q ?? ''}
            onInput={({ currentTarget: { value } }) => {
              change({ q: value, rows: undefined, at: undefined }, !!settings.q && !!value);
            }}
          />
        )}
      </Field>
      {children}
    </div>
  );
}

export function Action({
  onUse,
  children,
  isOff,
  isSmall,
}: {
  onUse: () => void;
  children: ComponentChildren;
  isOff?: boolean;
  isSmall?: boolean;
}): JSX.Element {
  return (
    <button type="button" class={isSmall ? 'action small' : 'action'} disabled={isOff} onClick={onUse}>
      {children}
    </button>
  );
}

/** Only a part of a long list is in the document, which keeps filtering instant at any size. */
const FIRST_ROWS = 50;
export const rowsShown = (settings: Settings): number => Number(settings.rows) || FIRST_ROWS;

/** Puts the reader at a row of the list that has just grown. */
export function focusRow(at: number): void {
  const row = document.querySelectorAll<HTMLElement>('.view:not([hidden]) [data-rows] > *')[at];
  row?.setAttribute('tabindex', '-1');
  row?.focus();
}

export function ShowMore({ total, settings }: { total: number; settings: Settings }): JSX.Element | null {
  const shown = rowsShown(settings);
  const showMore = (): void => {
    change({ rows: String(shown + 4 * FIRST_ROWS) }, true);
    focusRow(shown);
  };
  return total <= shown ? null : <Action onUse={showMore}>Show more ({number(total - shown)} left)</Action>;
}

export function TestLink({ test, children }: { test: Test; children?: ComponentChildren }): JSX.Element {
  return <a href={linkWith({ test: test.id, guard: undefined })}>{children ?? (test.method || '(no title)')}</a>;
}

export function GuardLink({ guard }: { guard: Guard }): JSX.Element {
  return (
    <a href={linkWith({ guard: guard.id, test: undefined })}>
      <code>{guard.code}</code>
    </a>
  );
}

export const GUARD_SIGNS: Record<GuardState | 'unguarded', string> = {
  unnoticed: '!',
  shadowed: '»',
  'never-refused': '○',
  unreached: '✕',
  unknown: '?',
  defended: '✓',
  unguarded: '·',
};

export function StateOfGuard({ state }: { state: GuardState }): JSX.Element {
  return (
    <span class="nowrap">
      <span class={`cell ${state}`} aria-hidden="true" data-sign={GUARD_SIGNS[state]} /> {GUARD_STATE_NAMES[state]}
    </span>
  );
}

/** A message, whose code stands between backticks. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</>;
}

export const Why = ({ text }: { text: string | undefined }): JSX.Element | null =>
  text ? <span class="place">{text}</span> : null;

export function Result({ test }: { test: Test }): JSX.Element {
  return (
    <>
      <span class={`key ${test.standing}`} />
      {resultText(test)}
    </>
  );
}

export function Facts({ facts }: { facts: [term: string, text: ComponentChildren][] }): JSX.Element {
  return (
    <dl class="glossary">
      {facts
        .filter(([, text]) => text)
        .map(([term, text]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{text}</dd>
          </div>
        ))}
    </dl>
  );
}

export function List({ title, items = [] }: { title: string; items?: ComponentChildren[] }): JSX.Element | null {
  return items.length === 0 ? null : (
    <>
      <h3>{title}</h3>
      <ul>
        {items.map((item, at) => (
          <li key={at}>{item}</li>
        ))}
      </ul>
    </>
  );
}

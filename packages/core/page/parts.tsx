/** Small pieces that several views share. */
import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { change, linkWith, type Settings } from './address.ts';
import type { Test } from './report.ts';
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
  children: ComponentChildren;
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
              change({ q: value, rows: undefined }, !!settings.q && !!value);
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
}: {
  onUse: () => void;
  children: ComponentChildren;
  isOff?: boolean;
}): JSX.Element {
  return (
    <button type="button" class="action" disabled={isOff} onClick={onUse}>
      {children}
    </button>
  );
}

/** Only a part of a long list is in the document, which keeps filtering instant at any size. */
const FIRST_ROWS = 50;
export const rowsShown = (settings: Settings): number => Number(settings.rows) || FIRST_ROWS;

export function ShowMore({ total, settings }: { total: number; settings: Settings }): JSX.Element | null {
  const shown = rowsShown(settings);
  const showMore = (): void => {
    change({ rows: String(shown + 4 * FIRST_ROWS) }, true);
  };
  return total <= shown ? null : <Action onUse={showMore}>Show more ({number(total - shown)} left)</Action>;
}

export function TestLink({ test, children }: { test: Test; children?: ComponentChildren }): JSX.Element {
  return <a href={linkWith({ test: test.id })}>{children ?? (test.method || '(no title)')}</a>;
}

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

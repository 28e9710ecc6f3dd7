/** Picks the control that a test is linked to. The requirements of its suggested sections come first. */
import type { JSX, RefObject } from 'preact';
import { useState } from 'preact/hooks';
import { asvsId, asvsNumber, REQUIREMENTS, sectionOf } from '../src/vocabulary/asvs.ts';
import { Action, Field } from './parts.tsx';
import { report, type Test } from './report.ts';
import { type Linkable, searchFor, wordsOfControl } from './search.ts';

const MOST_SHOWN = 8;

/** A whole section verifies nothing, so it is not offered. */
const LINKABLE: Linkable[] = report.hasControlsFile
  ? report.controls.filter(({ id }) => sectionOf(id) === undefined || REQUIREMENTS.has(asvsNumber(id) ?? ''))
  : Array.from(REQUIREMENTS, ([number, { title }]) => ({ id: asvsId(number), title }));

function choicesFor({ sections }: Test, typed: string): Linkable[] {
  const isFound = searchFor(typed);
  const rankOf = ({ id, satisfies = [] }: Linkable): number => {
    const rank = sections.findIndex((section) => [id, ...satisfies].some((each) => sectionOf(each) === section));
    return rank < 0 ? sections.length : rank;
  };
  return LINKABLE.filter((each) => isFound(wordsOfControl(each)))
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, MOST_SHOWN);
}

export function LinkChooser({
  test,
  input,
  onChoose,
}: {
  test: Test;
  input: RefObject<HTMLInputElement | null>;
  onChoose: (id: string) => void;
}): JSX.Element {
  const [typed, setTyped] = useState('');
  const [marked, mark] = useState(0);
  const choices = choicesFor(test, typed);
  const choose = (choice: Linkable | undefined): void => {
    if (!choice) return;
    setTyped('');
    mark(0);
    input.current?.closest<HTMLElement>('[tabindex="-1"]')?.focus({ preventScroll: true });
    onChoose(choice.id);
  };
  const press = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) mark((marked + step + choices.length) % (choices.length || 1));
    else if (event.key === 'Enter') choose(choices[marked]);
    else return;
    event.preventDefault();
  };
  return (
    <div class="chooser">
      <Field label="Control to link (l): type, arrows, Enter" isWide>
        {(id) => (
          <input
            id={id}
            ref={input}
            autocomplete="off"
            value={typed}
            onKeyDown={press}
            onInput={({ currentTarget }) => {
              setTyped(currentTarget.value);
              mark(0);
            }}
          />
        )}
      </Field>
      <div class="choices">
        {choices.length === 0 && <p role="alert">No match</p>}
        {choices.map((choice, at) => (
          <Action
            key={choice.id}
            onUse={() => {
              choose(choice);
            }}
          >
            {at === marked && '▸ '}
            {choice.id} {choice.title}
          </Action>
        ))}
      </div>
    </div>
  );
}

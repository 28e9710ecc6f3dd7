/** What a control's row says of its guards, and how a person says that it does not apply. */
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { countsText } from '../src/evidence/defence.ts';
import type { PageControl } from '../src/report/html/data.ts';
import { asvsId, isMeantBy, sectionOf } from '../src/vocabulary/asvs.ts';
import { linkTo } from './address.ts';
import { PendingCount } from './deciding.tsx';
import { isUndefended, rankOf } from './guard-list.ts';
import { Action, Field, GuardLink, Prose, StateOfGuard } from './parts.tsx';
import { findingsOn, guardById, report } from './report.ts';
import { subjectOf } from './subjects.ts';
import { counted } from './words.ts';
import { decide, justificationOf, pendingOn, say, setJustification } from './work.ts';

const MOST_GUARDS = 3;
const QUEUE = 'controls';

/** Those that nothing defends stand out, with what to do. */
export function GuardsOfControl({
  control,
  isPrinting,
}: {
  control: PageControl;
  isPrinting: boolean;
}): JSX.Element | null {
  const { guardIds = [], guardCounts, id } = control;
  if (!report.isProved || !guardCounts) return null;
  const own = guardIds.flatMap((each) => guardById.get(each) ?? []);
  const undefended = own.filter(isUndefended).sort((a, b) => rankOf(a) - rankOf(b));
  const byOthers = own.filter(({ state }) => state === 'defended').length - guardCounts.defended;
  return (
    <>
      <span class="item">
        <a href={linkTo('guards', { control: id })}>It {countsText(guardCounts)}</a>
        {byOthers > 0 && `. Other tests defend ${counted(byOthers, 'more guard')} of these`}.
      </span>
      {undefended.slice(0, isPrinting ? undefined : MOST_GUARDS).map((guard) => (
        <span key={guard.id} class="item undefended">
          <StateOfGuard state={guard.state} /> <GuardLink guard={guard} />
          <span class="place">
            {`${guard.file}:${guard.line}`} · <Prose text={findingsOn(guard)[0]?.message ?? ''} />
          </span>
        </span>
      ))}
    </>
  );
}

export function NotApplicable({ control: { id } }: { control: PageControl }): JSX.Element | null {
  const [isOpen, setOpen] = useState(false);
  const section = sectionOf(id);
  const ids = [id, ...(section && isMeantBy(asvsId(section), id) ? [asvsId(section)] : [])];
  const [own, ofSection] = ids.map((each) => subjectOf(`control ${each}`));
  const [decided] = ids.flatMap((each) => pendingOn(`control ${each}`));
  if (decided)
    return (
      <span class="item">
        Decided: not applicable. {decided.notApplicable} <PendingCount />
      </span>
    );
  if (!own) return null;
  if (!isOpen)
    return (
      <>
        {' '}
        <Action
          isSmall
          onUse={() => {
            setOpen(true);
          }}
        >
          Not applicable…
        </Action>
      </>
    );
  const mark =
    (subject = own) =>
    (): void => {
      const reason = justificationOf(own, QUEUE).trim();
      if (reason) decide(QUEUE, own, [subject], () => ({ notApplicable: reason }));
      else say('First write why it does not apply.');
    };
  return (
    <div class="filters">
      <Field label="Why it does not apply" isWide>
        {(field) => (
          <input
            id={field}
            ref={(input) => {
              if (input && !input.value && document.activeElement === document.body) input.focus();
            }}
            value={justificationOf(own, QUEUE)}
            onInput={({ currentTarget }) => {
              setJustification(own, QUEUE, currentTarget.value);
            }}
          />
        )}
      </Field>
      <Action onUse={mark()}>This control</Action>
      {ofSection && <Action onUse={mark(ofSection)}>All of section {section}</Action>}
    </div>
  );
}

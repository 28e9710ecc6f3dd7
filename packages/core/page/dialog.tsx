/** One test in full, with an override to copy. */
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { defenceBy } from '../src/evidence/defence.ts';
import type { Decision } from '../src/model/decision.ts';
import { decisionText, overridesText } from '../src/support/decisions.ts';
import { linkTo } from './address.ts';
import { LastWord, PendingCount } from './deciding.tsx';
import { Checks, FindingsOn, GuardsOfTest, Source, Verdict } from './evidence.tsx';
import { Modal } from './modal.tsx';
import { Mutated } from './mutated.tsx';
import { Action, Field, List } from './parts.tsx';
import { asSecurity, openRulesOf, withChecks } from './queue.ts';
import { detailOf, report, type Test } from './report.ts';
import { pendingFor, type Subject } from './subjects.ts';
import { decide, pendingOn, reviewer, rulingOn } from './work.ts';

/** Each would change something. */
function offersFor(subject: Subject, test: Test): [label: string, decision: Decision][] {
  if (test.verdict !== 'security') return [['It is a security test', asSecurity(subject)]];
  const accept = openRulesOf(test);
  const offers: [string, Decision | false][] = [
    ['It is not a security test', { securityRelevant: false }],
    ['It is a security test, for certain', test.confidence < 100 && asSecurity(subject)],
    [
      'Its checks are sound',
      (test.queues.includes('weak') || test.standing === 'unread') && withChecks(subject, 'sound'),
    ],
    ['Accept its findings as risks', accept.length > 0 && { accept, expires: reviewer().expires }],
    ...test.controls.map(({ id }): [string, Decision] => [`It does not verify ${id}`, { notControls: [id] }]),
  ];
  return offers.filter((offer): offer is [string, Decision] => offer[1] !== false);
}

function Offer({ subject, test }: { subject: Subject; test: Test }): JSX.Element {
  const offers = offersFor(subject, test);
  const [choice, choose] = useState(0);
  const [copyLabel, setCopyLabel] = useState('Copy');
  const snippet = useRef<HTMLPreElement>(null);
  const text = overridesText([
    { ...pendingFor(subject, offers[choice]?.[1] ?? {}).entry, by: reviewer().by ?? '', justification: '' },
  ]);
  const copy = async (): Promise<void> => {
    // Selected as well, for browsers that keep a local file from the clipboard.
    if (snippet.current) getSelection()?.selectAllChildren(snippet.current);
    try {
      await navigator.clipboard.writeText(text);
      setCopyLabel('Copied');
    } catch {
      setCopyLabel('Selected: press Ctrl+C');
    }
  };
  const unlink = (id: string) => (): void => {
    decide(`control ${id}`, subject, [subject], () => ({ notControls: [id] }));
  };
  return (
    <>
      <h3>Record a decision</h3>
      {pendingOn(subject.key).length > 0 && (
        <p>
          Decided: {decisionText(rulingOn(subject))}. <PendingCount />
        </p>
      )}
      <div class="buttons">
        {test.controls.map(({ id }) => (
          <Action key={id} onUse={unlink(id)}>
            Remove the link to {id}
          </Action>
        ))}
      </div>
      <LastWord />
      <p>
        <a href={linkTo('review', { at: test.id })}>Decide it under Review</a>, or paste this at the end of
        .methodatlas-overrides.yaml.
      </p>
      <Field label="Your decision">
        {(id) => (
          <select
            id={id}
            onChange={({ currentTarget }) => {
              choose(currentTarget.selectedIndex);
              setCopyLabel('Copy');
            }}
          >
            {offers.map(([label]) => (
              <option key={label}>{label}</option>
            ))}
          </select>
        )}
      </Field>
      <pre ref={snippet}>{text}</pre>
      <Action onUse={() => void copy()}>{copyLabel}</Action>
    </>
  );
}

/** `rows` are indexes into the register. */
export function Recorded({ rows = [] }: { rows?: number[] }): JSX.Element {
  const items = rows.map((at) => {
    const [, what, by, date, ticket, justification, state, place] = report.register[at]?.cells ?? [];
    return (
      <>
        <a href={linkTo('decisions', { q: place })}>{[by, date, ticket].filter(Boolean).join(', ')}</a>: {what}.{' '}
        {justification} <span class="place">{state}</span>
      </>
    );
  });
  return <List title="Decisions" items={items} />;
}

export function TestDialog({ subject, test }: { subject: Subject; test: Test }): JSX.Element {
  const detail = detailOf(test);
  return (
    <Modal title={subject.name}>
      {test.displayName && <p>{test.displayName}</p>}
      <p class="place">{`${test.file}:${test.line}`}</p>
      <Verdict test={test} detail={detail} />
      <FindingsOn subject={test} />
      <GuardsOfTest detail={detail} />
      <Mutated defenceOf={(guard) => defenceBy(guard, test.id)} isAmong={(id) => id === test.id} />
      <Recorded rows={detail.decisions} />
      <List title="Executions" items={detail.executions} />
      <h3>Source</h3>
      <Source detail={detail} hasFailed={test.status === 'failed'} />
      <Checks detail={detail} />
      <Offer subject={subject} test={test} />
    </Modal>
  );
}

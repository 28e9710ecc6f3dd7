/** One test in full, with an override to copy. */
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { defenceBy } from '../src/evidence/defence.ts';
import type { Decision } from '../src/model/decision.ts';
import { unique } from '../src/support/collections.ts';
import { overridesText } from '../src/support/decisions.ts';
import { change, currentAddress, linkTo } from './address.ts';
import { asSecurity, entryFor, today } from './entries.ts';
import { Checks, FindingsOn, Source, Verdict } from './evidence.tsx';
import { Guards } from './guards.tsx';
import { Action, Field, List } from './parts.tsx';
import { reviewer } from './progress.ts';
import { detailOf, findings, type Test } from './report.ts';

/** Each would change something. */
function offersFor(test: Test): [label: string, decision: Decision][] {
  if (test.verdict !== 'security') return [['It is a security test', asSecurity(test)]];
  const open = findings.filter((finding) => finding.test === test && finding.note !== 'accepted');
  const accept = unique(open.map(({ rule }) => rule));
  const offers: [string, Decision | false][] = [
    ['It is not a security test', { securityRelevant: false }],
    ['It is a security test, for certain', test.confidence < 100 && asSecurity(test)],
    ['Its checks are sound', (test.queues.includes('weak') || test.standing === 'unread') && { checks: 'sound' }],
    ['Accept its findings as risks', accept.length > 0 && { accept }],
  ];
  return offers.filter((offer): offer is [string, Decision] => offer[1] !== false);
}

function Offer({ test }: { test: Test }): JSX.Element {
  const offers = offersFor(test);
  const [choice, choose] = useState(0);
  const [copyLabel, setCopyLabel] = useState('Copy');
  const snippet = useRef<HTMLPreElement>(null);
  const signature = { by: reviewer().by ?? '', date: today(), justification: '' };
  const text = overridesText([entryFor(test, { ...offers[choice]?.[1], ...signature })]);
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
  return (
    <>
      <h3>Record a decision</h3>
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

export function TestDialog({ test }: { test: Test }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const detail = detailOf(test);
  useLayoutEffect(() => {
    const element = dialog.current;
    const opener = document.activeElement;
    element?.showModal();
    return () => {
      element?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  const close = (): void => {
    if (currentAddress().settings.test === test.id) change({ test: undefined });
  };
  return (
    <dialog ref={dialog} aria-labelledby="detail-title" onCancel={close}>
      <div class="top">
        <h2 id="detail-title">{test.method || '(no title)'}</h2>
        <Action onUse={close}>Close</Action>
      </div>
      {test.displayName && <p>{test.displayName}</p>}
      <p class="place">{`${test.file}:${test.line}`}</p>
      <Verdict test={test} detail={detail} />
      <FindingsOn test={test} />
      <Guards defenceOf={(guard) => defenceBy(guard, test.id)} isAmong={(id) => id === test.id} />
      <List title="Decisions" items={detail.decisions} />
      <List title="Executions" items={detail.executions} />
      <h3>Source</h3>
      <Source detail={detail} />
      <Checks detail={detail} />
      <Offer test={test} />
    </dialog>
  );
}

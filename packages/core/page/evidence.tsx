/** What is known of one test. The dialog and the review both show it. */
import type { JSX } from 'preact';
import type { Check } from '../src/model/test-case.ts';
import type { Relation, TestDetail } from '../src/report/html/data.ts';
import { linkTo } from './address.ts';
import { Facts, GuardLink, List, Prose, Result, StateOfGuard } from './parts.tsx';
import { findingsOn, type Guard, guards, report, type Test } from './report.ts';
import { areaText, sectionText } from './words.ts';

interface Props {
  test: Test;
  detail: TestDetail;
}

function checkName({ kind, shows, via }: Check): string {
  const name = kind === 'vacuous' ? 'cannot fail' : `${kind} check`;
  return `${name}${shows && shows !== 'outcome' ? `, ${shows}` : ''}${via ? `, in ${via}` : ''}`;
}

interface SourceProps {
  detail: Pick<TestDetail, 'source' | 'startLine' | 'checks'>;
  /** Its checks are then not shown as holding. */
  hasFailed?: boolean;
  markedLine?: number;
}

export function Source({
  detail: { source, startLine = 1, checks = [] },
  hasFailed,
  markedLine,
}: SourceProps): JSX.Element {
  if (source === undefined)
    return (
      <p class="note">
        {report.hasSource
          ? 'This source is not in the report. A large one holds only that of security tests, and of doubtful or decided ones.'
          : 'The source is left out of this report.'}
      </p>
    );
  const lines = source.split('\n');
  const indent = lines.reduce(
    (least, line) => (/[^\s⋮]/.test(line) ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return (
    <div class={hasFailed ? 'source has-failed' : 'source'}>
      {lines.map((text, at) => {
        const here = checks.filter(({ line }) => line === startLine + at);
        // What a long test leaves out is a run of empty lines.
        if (!text && at > 0 && /^⋮?$/.test(lines[at - 1] ?? '')) return null;
        return (
          <div key={at} class={`line ${here[0]?.kind ?? (startLine + at === markedLine ? 'marked' : '')}`}>
            <span class="number">{startLine + at}</span>
            <code>{text === '⋮' ? text : text.slice(indent)}</code>
            {[...new Map(here.map((check) => [checkName(check), check.kind]))].map(([name, kind]) => (
              <span key={name} class={`mark ${kind}`}>
                {name}
              </span>
            ))}
          </div>
        );
      })}
    </div>
  );
}

function decidedBy({ test, detail: { by } }: Props): string {
  if (by === undefined) return 'Nobody: it is unclassified';
  if (by === 'override') return 'A person, in the override file';
  if (by === 'experiment') return 'An experiment: it defends a guard';
  if (by === 'controls') return 'A person, by linking it to a control';
  return `${by.startsWith('builtin@') ? 'The built-in classifier' : 'A language model'} (${by}), ${test.confidence}% certain`;
}

export function Verdict({ test, detail, hasReason = true }: Props & { hasReason?: boolean }): JSX.Element {
  const controls = test.controls.map(({ id, title }) => (
    <a key={id} class="item" href={linkTo('controls', { q: id })}>
      {id} {title}
    </a>
  ));
  return (
    <Facts
      facts={[
        ['Security area', areaText(test)],
        ['Why', hasReason && <Prose key="why" text={detail.reason} />],
        ['Decided by', decidedBy({ test, detail })],
        ['Result', <Result key="result" test={test} />],
        ['Failure', test.status === 'failed' && (detail.failure ?? "The runner's own output has the message.")],
        ['Checks', test.checks + (detail.whyNoChecks ? `: ${detail.whyNoChecks}` : '')],
        [
          'Mutants',
          !report.isProved &&
            detail.mutants &&
            `${detail.mutants.reached ?? 'unknown'} reached, ${detail.mutants.killed ?? 'unknown'} killed`,
        ],
        ['Confirmed for', controls.length > 0 && controls],
        ['Suggested for', test.sections.map(sectionText).join('; ')],
      ]}
    />
  );
}

export function FindingsOn({ subject }: { subject: Test | Guard }): JSX.Element {
  const items = findingsOn(subject).map(({ rule, priority, message, note }) => (
    <>
      <span class={`pill ${priority}`}>{priority}</span> <Prose text={message} />{' '}
      {note && <span class="pill">{note}</span>}
      {note !== 'accepted' && <span class="place">What to do: {report.rules[rule]?.remedy}</span>}
    </>
  ));
  return <List title="Findings" items={items} />;
}

export function Checks({ detail: { checks = [] } }: Pick<Props, 'detail'>): JSX.Element {
  const items = checks.map((check) => (
    <>
      Line {check.line}: {checkName(check)} ({check.library}){check.why && <Prose text={`: ${check.why}`} />}{' '}
      {check.expects && <code>{check.expects}</code>}
    </>
  ));
  return <List title="Every check" items={items} />;
}

const RELATIONS: Record<Relation, string> = {
  defends: 'It defends',
  refused: 'It is refused by, and is not shown to defend,',
  shadowed: 'It never gets to',
  reaches: 'It passes',
};

export function GuardsOfTest({ detail }: Pick<Props, 'detail'>): JSX.Element {
  const items = (detail.guards ?? []).flatMap(([index, relation, before = -1]) => {
    const guard = guards[index];
    const earlier = guards[before];
    return guard ? (
      <>
        {RELATIONS[relation]} <GuardLink guard={guard} />
        {earlier && (
          <>
            , as <GuardLink guard={earlier} /> stops it first
          </>
        )}
        <span class="place">
          {`${guard.file}:${guard.line}`} · <StateOfGuard state={guard.state} />
        </span>
      </>
    ) : (
      []
    );
  });
  return <List title="Guards" items={items} />;
}

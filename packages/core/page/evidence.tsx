/** What is known of one test. The dialog and the review both show it. */
import type { JSX } from 'preact';
import type { Check } from '../src/model/test-case.ts';
import type { TestDetail } from '../src/report/html/data.ts';
import { linkTo } from './address.ts';
import { Facts, List, Result } from './parts.tsx';
import { findings, report, type Test } from './report.ts';
import { areaText, sectionText } from './words.ts';

interface Props {
  test: Test;
  detail: TestDetail;
}

function checkName({ kind, shows, via }: Check): string {
  const name = kind === 'vacuous' ? 'cannot fail' : `${kind} check`;
  return `${name}${shows && shows !== 'outcome' ? `, ${shows}` : ''}${via ? `, in ${via}` : ''}`;
}

export function Source({ detail: { source, startLine = 1, checks = [] } }: Pick<Props, 'detail'>): JSX.Element {
  if (source === undefined)
    return (
      <p class="note">
        {report.hasSource
          ? 'The report holds the source of security tests and doubtful ones alone, where it could be read.'
          : 'The source is left out of this report.'}
      </p>
    );
  const lines = source.split('\n');
  const indent = lines.reduce(
    (least, line) => (/[^\s⋮]/.test(line) ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return (
    <div class="source">
      {lines.map((text, at) => {
        const here = checks.filter(({ line }) => line === startLine + at);
        // What a long test leaves out is a run of empty lines.
        if (!text && at > 0 && /^⋮?$/.test(lines[at - 1] ?? '')) return null;
        return (
          <div key={at} class={`line ${here[0]?.kind ?? ''}`}>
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
  if (by === 'controls') return 'A person, by linking it to a control';
  return `${by.startsWith('builtin@') ? 'The built-in classifier' : 'A language model'} (${by}), ${test.confidence}% certain`;
}

export function Verdict({ test, detail }: Props): JSX.Element {
  const controls = test.controls.map(({ id, title }) => (
    <a key={id} class="item" href={linkTo('controls', { q: id })}>
      {id} {title}
    </a>
  ));
  return (
    <Facts
      facts={[
        ['Security area', areaText(test)],
        ['Why', detail.reason],
        ['Decided by', decidedBy({ test, detail })],
        ['Result', <Result key="result" test={test} />],
        ['Checks', test.checks + (detail.whyNoChecks ? `: ${detail.whyNoChecks}` : '')],
        [
          'Mutants',
          detail.mutants &&
            `${detail.mutants.reached ?? 'unknown'} reached, ${detail.mutants.killed ?? 'unknown'} killed`,
        ],
        ['Confirmed for', controls.length > 0 && controls],
        ['Suggested for', test.sections.map(sectionText).join('; ')],
      ]}
    />
  );
}

export function FindingsOn({ test }: Pick<Props, 'test'>): JSX.Element {
  const items = findings
    .filter((finding) => finding.test === test)
    .map(({ rule, priority, message, note }) => (
      <>
        <span class={`pill ${priority}`}>{priority}</span> {message} {note && <span class="pill">{note}</span>}
        {note !== 'accepted' && <span class="place">What to do: {report.rules[rule]?.remedy}</span>}
      </>
    ));
  return <List title="Findings" items={items} />;
}

export function Checks({ detail: { checks = [] } }: Pick<Props, 'detail'>): JSX.Element {
  const items = checks.map((check) => (
    <>
      Line {check.line}: {checkName(check)} ({check.library}){check.why && `: ${check.why}`}{' '}
      {check.expects && <code>{check.expects}</code>}
    </>
  ));
  return <List title="Every check" items={items} />;
}

/** What is decided: the decisions that wait for their download, and the register of those in the override file. */
import type { JSX } from 'preact';
import type { RegisterRow } from '../src/report/html/data.ts';
import { linkTo, linkWith, type ViewProps } from './address.ts';
import { Buttons, LastWord, PendingList, Signature } from './deciding.tsx';
import { useKeys } from './keys.ts';
import { Filters, rowsShown, ShowMore } from './parts.tsx';
import { guards, report, tests } from './report.ts';
import { searchFor } from './search.ts';
import { counted, number } from './words.ts';
import { undo } from './work.ts';

function linkOf({ test = -1, guard = -1, control }: RegisterRow): string | undefined {
  if (control) return linkTo('controls', { q: control });
  return tests[test] || guards[guard] ? linkWith({ test: tests[test]?.id, guard: guards[guard]?.id }) : undefined;
}

function Waiting(): JSX.Element {
  const commands = [{ key: 'u', label: 'Undo the last removal', run: () => void undo('list') }];
  useKeys(commands);
  return (
    <>
      <h2>Waiting to be downloaded</h2>
      <Signature />
      <Buttons commands={commands} />
      <LastWord />
      <PendingList />
    </>
  );
}

export function DecisionsView({ settings, isPrinting }: ViewProps): JSX.Element {
  const { register, registerHeads: heads } = report;
  const isFound = searchFor(settings.q);
  const found = register.filter(({ cells }) => isPrinting || isFound(cells.join(' ')));
  return (
    <>
      {!isPrinting && <Waiting />}
      <h2>Register of decisions</h2>
      <p>
        What people have recorded in the override file. The names are as they typed them; version control shows who made
        each change.
      </p>
      {register.length === 0 ? (
        <p>
          No decision is recorded yet. Make some under <a href="#/review">Review</a>.
        </p>
      ) : (
        <>
          <Filters of="register" settings={settings} />
          <p class="note" role="status">
            {number(found.length)} of {counted(register.length, 'decision')}.
          </p>
          <table class="stacks register">
            <thead>
              <tr>
                {heads.map((head) => (
                  <th key={head} scope="col">
                    {head}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody data-rows>
              {found.slice(0, isPrinting ? undefined : rowsShown(settings)).map((row, index) => (
                <tr key={index}>
                  {row.cells.map((cell, at) => (
                    <td key={at} data-label={heads[at]}>
                      {at === 0 && linkOf(row) ? <a href={linkOf(row)}>{cell}</a> : cell || null}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
          {!isPrinting && <ShowMore total={found.length} settings={settings} />}
        </>
      )}
    </>
  );
}

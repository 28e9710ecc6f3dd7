/** What another tool's mutants show of a test or a control. */
import type { JSX } from 'preact';
import { changeText, type Defence, defenceText, unnoticed } from '../src/evidence/defence.ts';
import type { Guard } from '../src/model/guard.ts';
import { report } from './report.ts';

const NAMES: Record<Defence, string> = { unproven: 'Not defended', unknown: 'Unknown', defended: 'Defended' };
const ORDER = Object.keys(NAMES);

interface Props {
  defenceOf: (guard: Guard) => Defence | undefined;
  isAmong: (id: string) => boolean;
  isOpen?: boolean;
}

export function Mutated({ defenceOf, isAmong, isOpen }: Props): JSX.Element | null {
  const met = report.mutated
    .flatMap((guard) => [defenceOf(guard) ?? []].flat().map((defence) => ({ guard, defence })))
    .sort((a, b) => ORDER.indexOf(a.defence) - ORDER.indexOf(b.defence));
  return met.length === 0 ? null : (
    <details open={isOpen}>
      <summary>It {defenceText(met.map(({ defence }) => defence))}</summary>
      <ul>
        {met.map(({ guard, defence }) => (
          <li key={guard.key}>
            <strong>{NAMES[defence]}:</strong> <code>{guard.code}</code>{' '}
            {defence === 'unproven' && unnoticedText(guard, isAmong)}
            <span class="place">{`${guard.file}:${guard.line}`}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}

function unnoticedText(guard: Guard, isAmong: (id: string) => boolean): string {
  const trial = unnoticed(guard, isAmong);
  return trial ? `${changeText(trial)} unnoticed.` : '';
}

import { formerNames } from '../config/java-tool.ts';
import { decimal } from '../evidence/entry.ts';
import { groupBy, memoize, unique } from '../support/collections.ts';
import { compareText, oneLine } from '../support/text.ts';
import type { ScanTable } from './scan-csv.ts';

type Row = ScanTable['rows'][number];

export interface DeltaLine {
  kind: 'added' | 'removed' | 'changed';
  fqcn: string;
  method: string;
  /** Such as `source` or `loc: 5 → 8`. */
  changes: string[];
}

export interface Delta {
  lines: DeltaLine[];
  unchanged: number;
  /** The number of security tests, where both scans have verdicts. */
  security?: { before: number; after: number };
  /** The text that `methodatlas -diff` prints. */
  text: string;
}

/** Spreadsheets rewrite numbers and booleans, in the user's language. */
const asNumber =
  (format: (value: number) => string) =>
  (cell: string): string => {
    const value = Number(cell.replace(',', '.').replace(/\s*%$/, 'e-2'));
    return cell === '' || Number.isNaN(value) ? cell : format(value);
  };
const asBoolean = (cell: string): string =>
  /^(true|wahr|vrai|verdadero|vero|waar|pravda|yes|1)$/i.test(cell)
    ? 'true'
    : /^(false|falsch|faux|falso|onwaar|nepravda|no|0)$/i.test(cell)
      ? 'false'
      : cell;
const asSet = (cell: string): string =>
  cell
    .split(';')
    .map((tag) => tag.trim())
    .sort(compareText)
    .join(';');

const COMPARED: [column: string, label: string, normalise: (cell: string) => string][] = [
  ['loc', 'loc', asNumber(String)],
  ['tags', 'tags', asSet],
  ['display_name', 'display_name', String],
  ['ai_security_relevant', 'security', asBoolean],
  ['ai_tags', 'ai_tags', asSet],
  ['ai_interaction_score', 'ai_interaction_score', asNumber(decimal)],
  ['status', 'status', (cell) => cell.toLowerCase()],
];

const SIGNS = { added: '+', removed: '-', changed: '~' };

/** Gives the rows of the Java tool's CSV today's names. It lists a nested class's test twice. */
function renamed(olds: readonly Row[], news: readonly Row[]): Row[] {
  const byMethod = groupBy(news, ({ method }) => method);
  const namesakesOf = memoize((method: string) => new Set(byMethod.get(method)?.map(({ fqcn = '' }) => fqcn)));
  const present = new Set(olds.map(({ fqcn = '', method = '' }) => `${fqcn} ${method}`));
  const formerly = new Map<string, string>();
  return olds.flatMap((old): Row[] => {
    const { fqcn: name = '', method = '' } = old;
    if (old.test_id !== undefined || namesakesOf(method).has(name)) return [old];
    const meant = [...namesakesOf(method)].filter(
      (fqcn) => !present.has(`${fqcn} ${method}`) && (formerNames(fqcn).includes(name) || fqcn.endsWith(`.${name}`)),
    );
    const [fqcn] = meant;
    if (meant.length === 0) return [old];
    // The outer class's name may stand for several nested ones, which then have rows under their own.
    if (!fqcn || meant.length > 1) return meant.every((each) => each.startsWith(`${name}.`)) ? [] : [old];
    const key = `${fqcn} ${method}`;
    formerly.set(key, formerly.get(key) ?? name);
    return formerly.get(key) === name ? [{ ...old, fqcn }] : [];
  });
}

/** The Java tool prints scores with one decimal. */
function isRounding(from: string, to: string): boolean {
  const [a, b] = [from, to].map((cell) => Number(cell.replace(',', '.') || NaN));
  return [from, to].some((cell) => /^\d[.,]\d$/.test(cell)) && Math.abs((a ?? NaN) - (b ?? NaN)) < 0.051;
}

export function compareScans(before: ScanTable, after: ScanTable): Delta {
  const inBoth = (column: string): boolean => before.columns.includes(column) && after.columns.includes(column);
  // The class's hash changes for all of its tests when one is edited.
  const hashes = ['test_hash', 'content_hash'].filter(inBoth).slice(0, 1);
  const compared = COMPARED.filter(([column]) => inBoth(column));
  const changesBetween = (old: Row, now: Row): string[] => [
    ...(hashes.some((column) => old[column]?.toLowerCase() !== now[column]?.toLowerCase()) ? ['source'] : []),
    ...compared.flatMap(([column, label, normalise]) => {
      const from = old[column] ?? '';
      const to = now[column] ?? '';
      const show = (cell: string): string => (normalise === asSet ? cell : normalise(cell)) || '-';
      if (column === 'ai_interaction_score' && !inBoth('test_id') && isRounding(from, to)) return [];
      return normalise(from) === normalise(to) ? [] : [`${label}: ${show(from)} → ${show(to)}`];
    }),
  ];

  const keyOf = (row: Row): string => `${row.fqcn ?? ''}\0${row.method ?? ''}`;
  const olds = groupBy(renamed(before.rows, after.rows), keyOf);
  const news = groupBy(after.rows, keyOf);
  const lines: DeltaLine[] = [];
  let unchanged = 0;
  for (const key of unique([...olds.keys(), ...news.keys()]).sort(compareText)) {
    const [fqcn = '', method = ''] = key.split('\0');
    let gone = olds.get(key) ?? [];
    const added = news.get(key) ?? [];
    // Overloads and repeated titles share a name, so the most alike are paired first.
    const likenesses: ((old: Row, now: Row) => boolean)[] = [
      (old, now) => changesBetween(old, now).length === 0,
      (old, now) => inBoth('test_hash') && old.test_hash === now.test_hash,
      (old, now) => inBoth('test_id') && old.test_id === now.test_id,
      (old, now) => old.loc === now.loc,
      () => true,
    ];
    for (const isAlike of likenesses)
      gone = gone.filter((old) => {
        const at = added.findIndex((now) => isAlike(old, now));
        const [now] = at < 0 ? [] : added.splice(at, 1);
        if (!now) return true;
        const changes = changesBetween(old, now);
        if (changes.length > 0) lines.push({ kind: 'changed', fqcn, method, changes });
        else unchanged++;
        return false;
      });
    for (const [kind, rows] of [
      ['removed', gone],
      ['added', added],
    ] as const)
      lines.push(...rows.map(() => ({ kind, fqcn, method, changes: [] })));
  }

  const securityIn = ({ rows }: ScanTable): number =>
    rows.filter((row) => asBoolean(row.ai_security_relevant ?? '') === 'true').length;
  const security = inBoth('ai_security_relevant')
    ? { before: securityIn(before), after: securityIn(after) }
    : undefined;
  return { lines, unchanged, security, text: describe({ lines, unchanged, security }) };
}

function describe({ lines, unchanged, security }: Omit<Delta, 'text'>): string {
  const count = (kind: DeltaLine['kind']): string => `${lines.filter((line) => line.kind === kind).length} ${kind}`;
  const change = security ? security.after - security.before : 0;
  return [
    ...lines.map(({ kind, fqcn, method, changes }) =>
      oneLine(`${SIGNS[kind]} ${fqcn}  ${method}${changes.length > 0 ? `  [${changes.join('; ')}]` : ''}`),
    ),
    ...(lines.length > 0 ? [''] : []),
    `${count('added')}, ${count('removed')}, ${count('changed')}, ${unchanged} unchanged`,
    security
      ? `security tests: ${security.before} → ${security.after} (${change > 0 ? '+' : ''}${change})`
      : 'security tests: unknown, as a scan has no verdicts',
    '',
  ].join('\n');
}

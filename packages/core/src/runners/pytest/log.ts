/** What `hooks/python/methodatlas_pytest.py` writes, one event a line. */
import type { NamedReference } from '../../model/reference.ts';
import type { NamedResult } from '../../model/results.ts';
import type { Content } from '../../results/formats/xml.ts';
import { groupBy, memoize } from '../../support/collections.ts';
import { projectPath, resolved } from '../../support/paths.ts';
import { someOf } from '../../support/text.ts';

/** `id` is pytest's own, and `path` is absolute. */
interface Item {
  id: string;
  path: string;
}

type Report = Item & {
  phase: string;
  outcome: string;
  expectsFailure: boolean;
  isSubtest: boolean;
  message: string | null;
};

type Event =
  | {
      event: 'start';
      at: number;
      typed: string[];
      paths: string[];
      options: Record<string, string | string[] | number | boolean | null | undefined>;
    }
  | ({ event: 'made' } & Item)
  | ({ event: 'report' } & Report)
  | ({ event: 'collected'; outcome: string } & Item)
  | { event: 'attempt-failed'; id: string }
  | { event: 'end'; status: number; isStopped: boolean };

/** By the name of the option. What the configuration leaves out is no excuse at the gate, so only typed ones count. */
const FILTERS: Record<string, RegExp> = {
  keyword: /^-[a-z]*k/,
  markexpr: /^-[a-z]*m/,
  deselect: /^--deselect/,
  ignore: /^--ignore(?:=|$)/,
  ignore_glob: /^--ignore-glob/,
  lf: /^--(?:lf|last-failed)$/,
};
const FLAG_NAMES: Record<string, string> = { keyword: '-k', markexpr: '-m', ignore_glob: '--ignore-glob' };
const INTERRUPTED = 2;
const INTERNAL_ERROR = 3;

/** `tests/a.py::Login::test_x[a::b]` gives the classes, and the function with its row. */
function partsOfId(id: string): { classes: string[]; name: string } {
  const [, head = '', row = ''] = /^(.*?(?:::[^[]*)?)(\[[^]*)?$/.exec(id) ?? [];
  const [, ...names] = head.split('::');
  return { classes: names.slice(0, -1), name: (names.at(-1) ?? '') + row };
}

export function referenceTo(id: string, file: string): NamedReference {
  const { classes, name } = partsOfId(id);
  return {
    file,
    suites: classes,
    name,
    className: [file.replace(/\.py$/, '').replaceAll('/', '.'), ...classes].join('.'),
  };
}

/** Undefined if the test's own code never ran, as under `--setup-only`. */
function statusOf(reports: readonly Report[], hasFailedAttempt: boolean): NamedResult['status'] | undefined {
  const has = (outcome: string): boolean => reports.some((report) => report.outcome === outcome);
  if (has('failed')) return 'failed';
  if (has('skipped')) return 'skipped';
  if (!reports.some(({ phase, outcome, isSubtest }) => phase === 'call' && outcome === 'passed' && !isSubtest))
    return undefined;
  return hasFailedAttempt || has('rerun') ? 'flaky' : 'passed';
}

function filtersOf({ typed, paths, options }: Extract<Event, { event: 'start' }>, root: string): string[] {
  const chosen = paths.map((path) => projectPath(root, path));
  return [
    ...(chosen.length > 0 && !chosen.includes('.') ? [`paths ${someOf(chosen)}`] : []),
    ...Object.entries(FILTERS).flatMap(([option, flag]) => {
      const value = options[option];
      if (!value || !typed.some((argument) => flag.test(argument))) return [];
      return `${FLAG_NAMES[option] ?? `--${option}`} ${value === true ? '' : [value].flat().join(' ')}`.trim();
    }),
  ];
}

export function readPytestLog(lines: readonly string[], root: string): Content {
  const events = lines.map((line) => JSON.parse(line) as Event);
  const all = <Name extends Event['event']>(name: Name): Extract<Event, { event: Name }>[] =>
    events.filter((each): each is Extract<Event, { event: Name }> => each.event === name);
  const [start] = all('start');
  const [end] = all('end');
  const failedOnce = new Set(all('attempt-failed').map(({ id }) => id));
  const fileOf = memoize((path: string) => projectPath(root, resolved(path)));
  const reference = ({ id, path }: Item): NamedReference => referenceTo(id, fileOf(path));

  const results: NamedResult[] = [];
  // Plugins rename rows, so those that were left out are told by their number.
  const ran = new Map<string, number>();
  const functionOf = ({ className, name }: NamedReference): string => `${className} ${name.replace(/[[@][^]*/, '')}`;
  for (const [id, reports] of groupBy(all('report'), ({ id, path }) => `${id}\n${path}`)) {
    const [first] = reports;
    const status = statusOf(reports, failedOnce.has(id.slice(0, id.lastIndexOf('\n'))));
    if (!first || !status) continue;
    const result = {
      ...reference(first),
      status,
      message: reports.find(({ outcome }) => outcome === 'failed')?.message ?? undefined,
      expectsFailure: reports.some((each) => each.expectsFailure),
    };
    results.push(result);
    ran.set(functionOf(result), (ran.get(functionOf(result)) ?? 0) + 1);
  }
  const made = new Map(all('made').map((item) => [`${item.id}\n${item.path}`, item]));
  for (const [name, rows] of groupBy([...made.values()].map(reference), functionOf))
    for (const row of rows.slice(ran.get(name) ?? 0)) results.push({ ...row, status: 'skipped', isLeftOut: true });
  for (const item of new Map(all('collected').map((each) => [each.id, each])).values()) {
    const { file, suites, name, className } = reference(item);
    const status = item.outcome === 'failed' ? 'failed' : 'skipped';
    results.push({
      file,
      suites: name ? [...suites, name] : [],
      className: '',
      name: [className, name].filter(Boolean).join('.'),
      status,
    });
  }

  const isBrokenOff = !end || end.status === INTERNAL_ERROR || (end.status === INTERRUPTED && !end.isStopped);
  const filters = [...(start ? filtersOf(start, root) : []), ...(end?.isStopped ? ['stopped early'] : [])];
  return {
    format: 'pytest',
    results,
    failures: isBrokenOff ? ['pytest did not come to the end of its tests.'] : [],
    isBrokenOff,
    filters: filters.map((filter) => `pytest: ${filter}`),
    beganAt: start?.at,
  };
}

/** Joins a JS runner's results to declarations: by title path first, then by order and line. */
import type { DiscoveredTest } from '../../model/facts.ts';
import type { TitledResult } from '../../model/results.ts';
import { groupBy } from '../../support/collections.ts';
import type { Ledger } from '../../results/ledger.ts';
import { callOf, pathMatches, titleMatches } from './title-patterns.ts';

interface Pending {
  result: TitledResult;
  candidates: DiscoveredTest[];
}

const isLiteral = (test: DiscoveredTest): boolean => callOf(test).titles.every(({ pieces }) => !pieces);
const holds = ({ test }: DiscoveredTest, line: number | undefined): boolean =>
  line !== undefined && test.startLine <= line && line <= test.endLine;

/** `results` name their files by project path. */
export function joinTitled(tests: readonly DiscoveredTest[], results: readonly TitledResult[], ledger: Ledger): void {
  const scripts = tests.filter(({ test }) => test.language === 'javascript');
  const byFile = groupBy(scripts, ({ test }) => test.file);
  const ran = new Set(results.map(({ file }) => file));
  // Suites that a helper file declares run under the name of whichever file calls it.
  const shared = scripts.filter((test) => test.isImported || (callOf(test).detached && !ran.has(test.test.file)));

  for (const inRun of groupBy(results, ({ file, project }) => `${file}\n${project ?? ''}`).values()) {
    const declared = byFile.get(inRun[0]?.file ?? '') ?? [];
    const find = candidateFinder(declared, shared);
    const pending = inRun.map((result): Pending => ({ result, candidates: find(result.titles) }));
    const trustsLines = linesAreRight(pending);
    if (trustsLines) for (const each of pending) narrowByLine(each, declared);
    settleByOrder(pending);

    for (const { result, candidates } of pending) {
      const { status, file, titles, project } = result;
      if (status === 'filtered') continue;
      const execution = { name: `${project ? `[${project}] ` : ''}${titles.join(' > ')}`, status, file };
      const [only] = candidates;
      if (only && candidates.length === 1) ledger.credit(only, execution);
      else ledger.doubt(execution, candidates);
    }
  }
}

function candidateFinder(declared: DiscoveredTest[], shared: DiscoveredTest[]): (titles: string[]) => DiscoveredTest[] {
  const keyOf = (test: DiscoveredTest): string | undefined => {
    const own = callOf(test).titles.at(-1);
    return own?.pieces ? undefined : own?.text.trim();
  };
  const byTitle = groupBy(declared, keyOf);
  return (titles) => {
    const alike = [...(byTitle.get(titles.at(-1)?.trim()) ?? []), ...(byTitle.get(undefined) ?? [])].sort(
      (a, b) => a.facts.span.start - b.facts.span.start,
    );
    const matching = (among: DiscoveredTest[], isOpen?: boolean): DiscoveredTest[] =>
      among.filter((test) => pathMatches(callOf(test).titles, titles, isOpen ?? callOf(test).detached === true));
    const own = matching(alike);
    const elsewhere = matching(shared, true).filter(
      (test) => own.length === 0 || (isLiteral(test) && !own.some(isLiteral)),
    );
    if (own.length + elsewhere.length > 0) return [...own, ...elsewhere];
    return matching(alike, true);
  };
}

/** Transformers without source maps report lines of their output. Titles that settle alone show it. */
function linesAreRight(pending: Pending[]): boolean {
  const located = pending.filter(({ result, candidates }) => result.line !== undefined && candidates.length > 0);
  const plain = located.filter(({ candidates }) =>
    candidates.every((test) => !callOf(test).detached && !callOf(test).wrapper),
  );
  const isRight = ({ result, candidates }: Pending): boolean =>
    candidates.some((test) =>
      isLiteral(test) && !callOf(test).hasTable ? test.test.line === result.line : holds(test, result.line),
    );
  return plain.length > 0 ? plain.filter(isRight).length >= 0.9 * plain.length : located.some(isRight);
}

function narrowByLine(pending: Pending, declared: DiscoveredTest[]): void {
  const { result, candidates } = pending;
  if (candidates.length === 1 && candidates[0] && isLiteral(candidates[0]) && holds(candidates[0], result.line)) return;
  const here = (among: DiscoveredTest[]): DiscoveredTest[] =>
    among.filter((test) => test.test.file === result.file && holds(test, result.line));
  let narrowed = here(candidates);
  // A title may be formatted in a way that its pattern does not foresee.
  if (candidates.length === 0)
    narrowed = here(declared).filter((test) => {
      const own = callOf(test).titles.at(-1);
      return own?.pieces !== undefined || (own !== undefined && titleMatches(own, result.titles.at(-1) ?? ''));
    });
  if (narrowed.length > 0) pending.candidates = narrowed;
}

/** Runners report in the order of declaration, which tells equal titles apart. */
function settleByOrder(pending: Pending[]): void {
  const open = pending.filter(({ candidates }) => candidates.length > 1);
  for (const same of groupBy(open, ({ result }) => result.titles.join('\n')).values()) {
    const named = (same[0]?.candidates ?? []).filter((test) => callOf(test).titles.at(-1)?.pieces === undefined);
    const literal = named.filter(isLiteral);
    const certain = literal.length > 0 ? literal : named;
    // In a loop or a helper, a declaration can run any number of times.
    const runsOnce = certain.length === 1 || certain.every((test) => !callOf(test).detached && !callOf(test).hasTable);
    if (certain.length === same.length && runsOnce)
      same.forEach((each, index) => (each.candidates = certain.slice(index, index + 1)));
  }
}

/** Which test a runner's own result means: by title path first, then by line and order. */
import type { Finder, Resolution, TitledReference } from '../../../model/reference.ts';
import { append, groupBy, memoize, once } from '../../../support/collections.ts';
import { pathMatches, TitleIndex } from '../../shared/tests/title-patterns.ts';
import { rowsOf, type Script, type Scripts } from './scripts.ts';

interface Pending {
  reference: TitledReference;
  candidates: readonly Script[];
}

const indexOf = (scripts: readonly Script[]): TitleIndex<Script> =>
  new TitleIndex(scripts, ({ call }) => call.titles.slice(-1));
const inOrder = (scripts: Script[]): Script[] =>
  scripts.sort((a, b) => a.row.facts.span.start - b.row.facts.span.start);

export function runFinder(scripts: Scripts): Finder['titled'] {
  // A set-up file may offer shared suites as globals, so that no import leads to them.
  const unplaced = once(() => indexOf(scripts.all.filter(({ row, call }) => row.isImported || call.detached)));

  return (references) => {
    const file = references[0]?.file ?? '';
    const declared = scripts.declaredIn(file);
    const find = candidateFinder(declared, scripts.sharedWith(file));
    const pending = references.map((reference): Pending => ({
      reference,
      candidates: find(JSON.stringify(reference.titles)),
    }));
    narrowByLine(pending, declared);
    settleByOrder(pending);

    const computed = once(() => rowsOf(declared.filter(({ isLiteral, call }) => !isLiteral || call.detached)));
    const among = memoize((candidates: readonly Script[]): Resolution => {
      const [only] = candidates;
      return only && candidates.length === 1
        ? { kind: 'test', test: only.row }
        : { kind: 'doubt', suspects: rowsOf(candidates), remote: [] };
    });
    return pending.map(({ reference: { titles }, candidates }): Resolution => {
      if (candidates.length > 0) return among(candidates);
      const alike = unplaced()
        .find(titles.at(-1) ?? '')
        .filter(({ call }) => pathMatches(call.titles, titles, true));
      return { kind: 'doubt', suspects: rowsOf(alike), remote: computed() };
    });
  };
}

/** Takes the titles as JSON, so that equal ones share their answer. */
function candidateFinder(declared: Script[], shared: Script[]): (titles: string) => Script[] {
  const ownIndex = indexOf(declared);
  const sharedIndex = indexOf(shared);
  return memoize((json: string) => {
    const titles = JSON.parse(json) as string[];
    const last = titles.at(-1) ?? '';
    const alike = inOrder(ownIndex.find(last));
    const matching = (among: Script[], isOpen?: boolean): Script[] =>
      among.filter(({ call }) => pathMatches(call.titles, titles, isOpen ?? call.detached === true));
    const own = matching(alike);
    const elsewhere = matching(sharedIndex.find(last), true).filter(
      ({ isLiteral }) => own.length === 0 || (isLiteral && !own.some((script) => script.isLiteral && script.runsOnce)),
    );
    return own.length + elsewhere.length > 0 ? [...own, ...elsewhere] : matching(alike, true);
  });
}

function narrowByLine(pending: Pending[], declared: Script[]): void {
  const byLine = new Map<number | undefined, Script[]>();
  for (const script of declared)
    for (let line = script.row.test.startLine; line <= script.row.test.endLine; line++) append(byLine, line, script);
  const setOf = memoize((candidates: readonly Script[]) => new Set(candidates));
  const here = ({ reference, candidates }: Pending): Script[] =>
    byLine.get(reference.line)?.filter((script) => setOf(candidates).has(script)) ?? [];

  // Transformers without source maps report lines of their output. Titles that settle alone show it.
  const located = pending.filter(({ reference, candidates }) => reference.line !== undefined && candidates.length > 0);
  const isPlain = memoize((candidates: readonly Script[]) =>
    candidates.every(({ call }) => !call.detached && !call.wrapper),
  );
  const plain = located.filter(({ candidates }) => isPlain(candidates));
  const isRight = (each: Pending): boolean =>
    here(each).some(
      ({ isLiteral, call, row }) => !isLiteral || call.hasTable === true || row.test.line === each.reference.line,
    );
  if (plain.length > 0 ? plain.filter(isRight).length < 0.9 * plain.length : !located.some(isRight)) return;

  for (const each of pending) {
    const { line, titles } = each.reference;
    // A title may be formatted in a way that its pattern does not foresee.
    const mayBe = ({ call }: Script): boolean =>
      call.titles.at(-1)?.pieces !== undefined || pathMatches(call.titles.slice(-1), titles.slice(-1), false);
    const narrowed = each.candidates.length > 0 ? here(each) : (byLine.get(line)?.filter(mayBe) ?? []);
    if (narrowed.length > 0) each.candidates = narrowed;
  }
}

/** Runners report in the order of declaration, which tells equal titles apart. */
function settleByOrder(pending: Pending[]): void {
  const open = pending.filter(({ candidates }) => candidates.length > 1);
  for (const same of groupBy(open, ({ reference }) => reference.titles.join('\n')).values()) {
    const named = (same[0]?.candidates ?? []).filter(({ call }) => call.titles.at(-1)?.pieces === undefined);
    const literal = named.filter(({ isLiteral }) => isLiteral);
    const certain = literal.length > 0 ? literal : named;
    // Under a condition, in a loop or in a helper, a declaration can run any number of times.
    if (certain.length === same.length && certain.every(({ runsOnce }) => runsOnce))
      same.forEach((each, index) => (each.candidates = certain.slice(index, index + 1)));
  }
}

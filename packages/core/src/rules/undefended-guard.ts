/** Guards that `prove` has tried, and that no test defends. Each finding says which test is missing. */
import { isUndefended, ruleFor } from '../evidence/experiment.ts';
import { acceptanceTest, type GuardRow, guardRows, topicOfGuard } from '../evidence/survey.ts';
import { nameOf } from '../languages/index.ts';
import type { Evidence } from '../model/atlas.ts';
import { best, groupBy, ownValue, unique } from '../support/collections.ts';
import { plural, shorten, someOf } from '../support/text.ts';
import type { Draft, Rule } from './rule.ts';

const MOST_NAMED = 2;

/** A test of the same guard elsewhere is the best to copy; next, one that gets here; last, one of a neighbour. */
function nearestTest(
  row: GuardRow,
  defended: { byText: Map<string, GuardRow[]>; byFile: Map<string, GuardRow[]> },
): string | undefined {
  const nearest = (others: readonly GuardRow[] = []): string | undefined =>
    best(others, ({ file, line }) => (file === row.file ? 2 : 1) + 1 / (2 + Math.abs(line - row.line)))[0]
      ?.defendedBy[0];
  return (
    nearest(defended.byText.get(row.spelling)) ?? row.experiment?.reachedBy[0] ?? nearest(defended.byFile.get(row.file))
  );
}

export function undefendedGuards(evidence: Evidence, rule: string): Draft[] {
  if (!evidence.experiments) return [];
  const rows = guardRows(evidence);
  const byId = new Map(rows.map((row) => [row.id, row]));
  const tests = new Map(evidence.entries.map(({ test }) => [test.id, test]));
  const names = (ids: readonly string[]): string =>
    someOf(
      unique(ids).map((id) => {
        const test = tests.get(id);
        return test ? nameOf(test) : id;
      }),
      MOST_NAMED,
    );
  const codeOf = (row: GuardRow | undefined): string => (row?.text ? `\`${shorten(row.text, 80)}\`` : 'the guard');
  const defendedRows = rows.filter(({ state }) => state === 'defended');
  const defended = {
    byText: groupBy(defendedRows, ({ spelling }) => spelling),
    byFile: groupBy(defendedRows, ({ file }) => file),
  };
  const isAccepted = acceptanceTest(evidence.entries);

  return rows.flatMap((row): Draft[] => {
    const { file, line, id, state, experiment, entryPoints, within } = row;
    if (!experiment || !isUndefended(state) || ruleFor(state) !== rule) return [];
    const { refused, shadowed, reachedBy } = experiment;
    const earlier = byId.get(shadowed[0]?.by ?? '');
    const code = codeOf(row);
    const [entryPoint] = entryPoints;
    const isInFunction = row.kind === 'condition' || row.kind === 'call' || row.kind === 'annotation';
    const request = entryPoint
      ? `a request to ${entryPoint}`
      : within && isInFunction
        ? `a call of ${within}`
        : 'a request';
    const target = `${request} ${topicOfGuard(row)?.refuses ?? 'that fails this guard'}`;
    const model = tests.get(nearestTest(row, defended) ?? '');
    const add = `Add a test that it refuses ${target}${model ? `; start from ${nameOf(model)} (${model.file}:${model.line})` : ''}.`;
    const said = {
      unnoticed: `${code} can be switched off, and ${refused.length === 1 ? 'the one test that it refuses still passes' : `the ${refused.length} tests that it refuses all still pass`} (${names(refused)}). Add a test of ${target}. Let it pass every other guard, and check the exact refusal.`,
      shadowed: `${code} never gets to refuse: ${names(shadowed.map(({ test }) => test))} is stopped before it, by ${codeOf(earlier)}${earlier ? ` at ${earlier.file}:${earlier.line}` : ''}. Have that test get past the earlier guard with ${target}, so that this one must refuse.`,
      'never-refused': `${code} lets every test through${reachedBy.length > 0 ? ` (${plural(reachedBy.length, 'test')})` : ''}. ${add}`,
      unreached: `No test reaches ${code}. ${add}`,
    };
    const message = ownValue(said, state) ?? '';
    return [
      {
        file,
        line,
        identity: id,
        subject: id,
        message: message.replace(/^the/, 'The'),
        accepted: isAccepted(row) || undefined,
      },
    ];
  });
}

export const untestedGuard: Rule = {
  id: 'guard/untested',
  level: 'warning',
  priority: 'high',
  title: 'Guard that no test reaches',
  meaning: 'All the tests ran, and none came to this guard. It could be deleted and none would fail.',
  remedy: 'Add a test in which this guard must refuse, and check it with "methodatlas prove -guard ID".',
  find: (evidence) => undefendedGuards(evidence, untestedGuard.id),
};

/** `methodatlas baseline`: writes the small baseline, or renews it. */
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../config/project.ts';
import { isSecurity, plainIds, verdictOf } from '../evidence/entry.ts';
import { renewedGuards } from '../gate/guards.ts';
import { baselineOf } from '../gate/remember.ts';
import type { Atlas, Entry } from '../model/atlas.ts';
import type { Baseline, BaselineTest } from '../model/baseline.ts';
import type { TestCase } from '../model/test-case.ts';
import { readBaseline } from '../pipeline/decisions.ts';
import { scanPaths } from '../pipeline/scan-paths.ts';
import { successors, twinTest } from '../results/successors.ts';
import { renderBaseline } from '../stored/baseline.ts';
import { readStoredReport } from '../stored/report.ts';
import { best, unique } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { writeWhole } from '../support/files.ts';
import { isWithin, shownPath } from '../support/paths.ts';
import type { Log } from '../support/terminal.ts';
import { oneLine, plural } from '../support/text.ts';
import { reportFolders } from './report-folders.ts';

/** The report that a path is, or that lies directly in it. */
function reportAt(path: string): string | undefined {
  const file = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, 'methodatlas.json') : path;
  return file.endsWith('.json') && existsSync(file) ? file : undefined;
}

function lastReport(project: Project): string | undefined {
  const reports = reportFolders(project).flatMap((folder) => reportAt(folder) ?? []);
  return best(reports, (file) => statSync(file).mtimeMs)[0];
}

/** `update` names the tests to renew; none means all. Without it, the earlier file counts for nothing. */
export async function writeBaseline(project: Project, update: readonly string[] | undefined, log: Log): Promise<void> {
  const { root, cwd, paths, options } = project;
  const path = options.baseline ?? join(root, 'methodatlas-baseline.json');
  const earlier = update && (update.length > 0 || existsSync(path)) ? await readBaseline(path) : undefined;
  const named = paths.length === 1 && paths[0] !== cwd ? reportAt(paths[0] ?? '') : undefined;
  const atlas = named
    ? readStoredReport(named)
    : await scanPaths(
        { ...project, options: { ...options, baseline: earlier && path, noSource: true } },
        'report',
        log,
        { guards: 'with-text' },
      );
  const unclassified = atlas.entries.filter((entry) => !verdictOf(entry)).length;
  if (unclassified > 0)
    log.warn(`${plural(unclassified, 'test')} could not be classified, so the baseline may lack security tests.`);

  // A scan runs nothing, so what ran is taken from the last report, and from the baseline that is renewed.
  const hasOwnResults = named !== undefined || options.results !== undefined;
  const last = hasOwnResults ? undefined : lastReport(project);
  const today = todaysBaseline(atlas);
  if (earlier) recall(today, earlier.tests, atlas, !hasOwnResults);
  const lastRun = last ? readStoredReport(last) : undefined;
  if (lastRun) recallRun(today, lastRun, atlas);
  if (!hasOwnResults) {
    const memories = [lastRun && baselineOf(lastRun, isSecurity), update?.length ? undefined : earlier];
    const sourceless = memories.map((memory) => memory?.tests.filter(({ knownFrom }) => knownFrom) ?? []);
    today.tests = today.tests.concat(sourceless.find((some) => some.length > 0) ?? []);
  }
  const baseline = earlier && update ? renewed(earlier, today, atlas, update) : today;
  writeWhole(path, [renderBaseline(baseline)]);

  const tests = baseline.tests.filter(({ verdict }) => verdict);
  const ran = tests.filter((test) => test.ran).length;
  log.info(
    oneLine(
      `Wrote ${shownPath(root, path)}: ${plural(tests.length, 'security test')}, of which ${ran} are known to run, and ${plural(baseline.survey?.guards.length ?? 0, 'guard')}${last ? ` (last report: ${shownPath(root, last)})` : ''}.`,
    ),
  );
  if (!options.failOn?.length)
    log.info(
      oneLine(
        `To switch the gate on, set "failOn: [high]" and "baseline: ${shownPath(root, path)}" in methodatlas.yaml.`,
      ),
    );
  if (ran === 0 && tests.length > 0)
    log.info(
      "The gate cannot tell when a test stops running unless it ran here. Give -results, or name a test run's methodatlas.json.",
    );
}

const testsOf = (entries: readonly Entry[]): TestCase[] => entries.map(({ test }) => test);

function todaysBaseline(atlas: Atlas): Baseline {
  const { tests, known, survey } = baselineOf(atlas, isSecurity);
  const security = testsOf(atlas.entries.filter(isSecurity));
  const hasTwin = twinTest(testsOf(atlas.entries.filter((entry) => !isSecurity(entry))));
  const twins = new Set(security.filter(hasTwin).map(({ id }) => id));
  return { known, survey, tests: tests.map((test) => ({ ...test, hasTwin: twins.has(test.id) || undefined })) };
}

/** Only a run shows these. */
const isOfRun = (rule: string): boolean => /\/(failed|skipped)$/.test(rule);

/** Adds what was known of earlier runs. `takesStatus` is false where today's results say more. */
function recall(today: Baseline, memory: readonly BaselineTest[], atlas: Atlas, takesStatus: boolean): void {
  const byId = new Map(today.tests.map((test) => [test.id, test]));
  for (const [{ ran, runs, known, cases, rows, heirs }, { id }] of successors(
    memory,
    testsOf(atlas.entries),
    plainIds(atlas.entries),
  )) {
    const test = byId.get(id);
    if (!test) continue;
    test.runs = unique([...test.runs, ...runs]);
    if (!takesStatus) continue;
    test.ran = ran;
    // A count of cases holds only for the rows and subclasses that it was taken with.
    test.cases = rows?.sum === test.rows?.sum && heirs === test.heirs ? cases : undefined;
    test.known = unique([...test.known, ...known.filter(isOfRun)]);
  }
}

/** A report says nothing of a test that it had no result for, unless it should have had one. */
function recallRun(today: Baseline, report: Atlas, atlas: Atlas): void {
  const isTelling = ({ outcome }: Entry): boolean =>
    outcome.kind === 'matched' || (outcome.kind === 'not-run' && !outcome.leftOut);
  recall(today, baselineOf(report).tests, atlas, false);
  recall(today, baselineOf(report, isTelling).tests, atlas, true);
}

function renewed(earlier: Baseline, today: Baseline, atlas: Atlas, ids: readonly string[]): Baseline {
  const isScanned = ({ file }: BaselineTest): boolean => atlas.provenance.paths.some((path) => isWithin(path, file));
  if (ids.length === 0) {
    const current = new Set(today.tests.map(({ id }) => id));
    const kept = earlier.tests.filter((test) => !isScanned(test) && !current.has(test.id));
    return { tests: [...kept, ...today.tests], known: today.known, survey: today.survey };
  }

  const tests = atlas.entries.map(({ test }) => test);
  const all = new Set(
    [...earlier.tests, ...today.tests, ...tests, ...(earlier.survey?.guards ?? [])].map(({ id }) => id),
  );
  const unknown = ids.find((id) => !all.has(id));
  if (unknown !== undefined)
    throw new UsageError(
      `No test of the baseline or of today has the test_id "${unknown}", and no guard of the baseline has that id. The baseline is unchanged.`,
    );
  // A renamed test may be named by either of its ids.
  const chosen = new Set(ids);
  for (const [before, after] of successors(earlier.tests, tests, plainIds(atlas.entries)))
    if (ids.includes(before.id) || ids.includes(after.id)) chosen.add(before.id).add(after.id);
  return {
    tests: [...earlier.tests.filter(({ id }) => !chosen.has(id)), ...today.tests.filter(({ id }) => chosen.has(id))],
    known: earlier.known,
    survey: earlier.survey && today.survey && renewedGuards(earlier.survey, today.survey, chosen),
  };
}

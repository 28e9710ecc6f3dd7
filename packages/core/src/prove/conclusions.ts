/** What the observations show of each guard. No alarm is raised where a test may have noticed unseen. */
import { basename } from 'node:path';
import { isSecurity } from '../evidence/entry.ts';
import { statusOf } from '../evidence/status.ts';
import { platformOf } from '../languages/index.ts';
import type { Entry } from '../model/atlas.ts';
import type { Cause, Experiment } from '../model/experiment.ts';
import type { Finder } from '../model/reference.ts';
import type { EntryPoint } from '../model/survey.ts';
import type { TestCase } from '../model/test-case.ts';
import { failureText } from '../results/secrets.ts';
import { identify } from '../runners/journal-tests.ts';
import { append, groupBy, memoize, once, unique } from '../support/collections.ts';
import { stemOf } from '../support/paths.ts';
import { ProjectFiles } from '../support/project-files.ts';
import { isProductionCode } from '../support/test-code.ts';
import { compareText } from '../support/text.ts';
import type { Observations, SeenTest, SeenTrial } from './observations.ts';
import { Reach } from './reach.ts';
import type { Numbered } from './switches.ts';

const MOST_NAMED = 3;
const BUILT = /(?:^|\/)(?:dist|build|out|lib|\.next|\.nuxt|\.output)\//;

export interface Surroundings {
  guards: readonly Numbered[];
  entryPoints: readonly EntryPoint[];
  entries: readonly Entry[];
  resolver: Finder;
  project: ProjectFiles;
  sources: readonly string[];
  /** The files of tests that the report leaves out, though nobody has excluded them. */
  unlisted: readonly string[];
}

type Doubt = Pick<Experiment, 'cause' | 'about'>;

/** Says for a guard why its code may have run where no switch could see it. */
function blindSpots(
  { tests, switchedFiles, otherFiles, compiledFiles }: Observations,
  known: ReadonlyMap<SeenTest, TestCase>,
  sources: readonly string[],
): (file: string) => Cause | undefined {
  const isSource = new Set(sources);
  const loaded = new Set(switchedFiles);
  const built = otherFiles.filter((file) => BUILT.test(file) && !isSource.has(file));
  const withTests = new Set(tests.flatMap((test) => known.get(test) ?? []).map(({ file }) => platformOf(file)));
  const withCode = new Set(
    [...switchedFiles, ...otherFiles.filter((file) => isSource.has(file) && isProductionCode(file))].map(platformOf),
  );
  return memoize((file: string) => {
    if (compiledFiles.includes(file)) return withTests.has(platformOf(file)) ? undefined : 'unseen';
    const isCopied = built.some(
      (each) => platformOf(each) === platformOf(file) && (!loaded.has(file) || stemOf(each) === stemOf(file)),
    );
    if (isCopied || otherFiles.includes(file)) return 'unswitched';
    return withCode.has(platformOf(file)) ? undefined : 'unseen';
  });
}

/** Says for a guard which tests may reach it, and had no chance to. */
function absentees(
  observations: Observations,
  known: ReadonlyMap<SeenTest, TestCase>,
  around: Surroundings,
): (guard: Numbered) => Doubt {
  const heard = groupBy(observations.tests, (test) => known.get(test)?.id);
  const heardFiles = new Set([...known.values()].map(({ file }) => file));
  const absent = around.entries.filter((entry) => {
    const status = statusOf(entry);
    const runs = heard.get(entry.test.id) ?? [];
    // A test that is skipped notices nothing in the user's own runs either.
    if (status === 'skipped' || status === 'todo') return false;
    if (status === 'failed') return runs.every(({ reached }) => reached.length === 0);
    // One that has run in a file that was heard has only a name that could not be matched.
    return status === 'not-run' || !heardFiles.has(entry.test.file);
  });
  const reach = once(() => new Reach(around.project, around.sources));
  const paths = new Map<string, string[]>();
  for (const { path, guards } of around.entryPoints) for (const id of guards) append(paths, id, path);
  const byFile = [
    ...groupBy(absent, ({ test }) => test.file),
    ...around.unlisted.map((file): [string, Entry[]] => [file, []]),
  ];

  return ({ file, id }) => {
    const blocking = byFile.filter(([testFile, entries]) => {
      if (platformOf(testFile) !== platformOf(file)) return false;
      // A security test may come from outside, through a server.
      const isUnseenSecurity = entries.some((entry) => isSecurity(entry) && statusOf(entry) !== 'failed');
      return isUnseenSecurity || reach().from(testFile).has(file) || reach().requests(testFile, paths.get(id) ?? []);
    });
    const about = blocking
      .flatMap(([, entries]) => entries)
      .sort((a, b) => Number(isSecurity(b)) - Number(isSecurity(a)));
    const unread = blocking.flatMap(([testFile, entries]) => (entries.length === 0 ? testFile : []));
    return blocking.length > 0
      ? { cause: 'not-run', about: [...about.map(({ test }) => test.id), ...unread].slice(0, MOST_NAMED) }
      : {};
  };
}

export function experimentsOf(observations: Observations, around: Surroundings): Experiment[] {
  const { tests, watched } = observations;
  const { staleBecause, withoutSecrets = String } = watched.results;
  const known = identify(tests, around.resolver, observations.root);
  // A test that matches no declaration goes by the runner's name for it.
  const idOf = (test: SeenTest): string =>
    known.get(test)?.id ?? withoutSecrets(test.titles?.join(' > ') ?? test.name ?? basename(test.key));
  const idsOf = (some: readonly SeenTest[]): string[] => unique(some.map(idOf)).sort(compareText);
  const byKey = new Map(tests.map((test) => [`${test.launch} ${test.key}`, test]));
  const reachedBy = new Map<number, SeenTest[]>();
  for (const test of tests) for (const guard of test.reached) append(reachedBy, guard, test);
  const trialsOf = groupBy(
    observations.trials.filter(({ outcome }) => outcome?.is !== 'not-refused'),
    ({ guard }) => guard,
  );
  const testsOf = ({ tests: places }: SeenTrial): SeenTest[] => places.flatMap((at) => tests[at] ?? []);
  const shadowed = new Map<number, Experiment['shadowed']>();
  for (const trial of observations.trials)
    for (const later of trial.outcome?.is === 'unnoticed' ? trial.outcome.thenRefusedBy : [])
      for (const test of idsOf(testsOf(trial)))
        append(shadowed, later, { test, by: around.guards[trial.guard]?.id ?? '' });
  const doubts = new Map(observations.doubts);
  const wanted = new Set(observations.wanted);
  const blindSpotOf = blindSpots(observations, known, around.sources);
  const absenteesOf = absentees(observations, known, around);

  const doubtOf = (guard: Numbered, trials: readonly SeenTrial[]): Doubt => {
    const { number, file } = guard;
    const said = doubts.get(number) ?? (wanted.has(number) ? undefined : 'left-out');
    if (said) return { cause: said };
    const open = trials.filter(({ outcome }) => outcome?.is !== 'unnoticed');
    const [{ outcome } = { outcome: undefined }] = open;
    if (open.length > 0)
      return {
        cause: outcome?.is === 'unknown' ? outcome.cause : 'budget',
        about: idsOf(open.flatMap(testsOf)).slice(0, MOST_NAMED),
      };
    // The request may have failed just as before.
    if (trials.length > 0 && observations.partial.includes(number)) return { cause: 'answered' };
    const met = reachedBy.get(number) ?? [];
    const failing = met.filter(
      ({ status, refusedBy }) =>
        status === 'failed' && (refusedBy.includes(number) || met.every((each) => each.status !== 'passed')),
    );
    if (failing.length > 0) return { cause: 'failing', about: idsOf(failing).slice(0, MOST_NAMED) };
    const isMetOnlyOutside = met.length === 0 && observations.reachedOutside.includes(number);
    if (observations.refusedOutside.includes(number) && !trials.some(({ isShared }) => isShared))
      return { cause: 'answered' };
    const blindSpot = blindSpotOf(file);
    return blindSpot && !(blindSpot === 'unseen' && (met.length > 0 || isMetOnlyOutside))
      ? { cause: blindSpot }
      : absenteesOf(guard);
  };

  return around.guards.map((guard): Experiment => {
    const empty = { guardId: guard.id, reachedBy: [], refused: [], noticed: [], unnoticed: [], shadowed: [] };
    if (staleBecause) return { ...empty, cause: 'stale' };
    const trials = trialsOf.get(guard.number) ?? [];
    const noticed = new Map(
      trials.flatMap((trial) =>
        (trial.outcome?.is === 'noticed' ? trial.outcome.failures : []).flatMap(({ key, message }) => {
          const [first] = testsOf(trial);
          const test = byKey.get(`${first?.launch ?? ''} ${key}`) ?? first;
          return test ? [[idOf(test), failureText(message, withoutSecrets)] as const] : [];
        }),
      ),
    );
    const open = new Set(idsOf(trials.filter(({ outcome }) => outcome?.is !== 'unnoticed').flatMap(testsOf)));
    const refused = unique([...idsOf(trials.flatMap(testsOf)), ...noticed.keys()]);
    return {
      ...empty,
      reachedBy: unique([...idsOf(reachedBy.get(guard.number) ?? []), ...refused]),
      isReachedInSetUp: observations.reachedOutside.includes(guard.number) || undefined,
      refused,
      noticed: [...noticed].map(([test, message]) => ({ test, message })),
      unnoticed: refused.filter((id) => !open.has(id) && !noticed.has(id)),
      shadowed: shadowed.get(guard.number) ?? [],
      ...(noticed.size > 0 ? {} : doubtOf(guard, trials)),
    };
  });
}

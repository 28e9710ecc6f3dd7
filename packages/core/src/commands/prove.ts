/** `methodatlas prove`: disables each guard in turn, and sees whether a security test notices. */
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Project } from '../config/project.ts';
import { listAround } from '../inventory/files.ts';
import { WorkTree } from '../inventory/work-tree.ts';
import type { Atlas } from '../model/atlas.ts';
import { disablingsOf } from '../mutation/direction.ts';
import { type Mutations, noMutations, together } from '../mutation/mutant.ts';
import { scanPaths } from '../pipeline/scan-paths.ts';
import { EarlierResults } from '../prove/earlier.ts';
import { type Narrowing, type Part, plan, SUPPORTED } from '../prove/plan.ts';
import type { Job } from '../prove/tester.ts';
import { hasResults } from '../report/scope.ts';
import { isSameCode } from '../stored/gaps.ts';
import { readStoredReport } from '../stored/report.ts';
import { UsageError } from '../support/errors.ts';
import { excluder } from '../support/globs.ts';
import { ProjectFiles } from '../support/project-files.ts';
import type { Log } from '../support/terminal.ts';
import { oneLine, plural } from '../support/text.ts';
import { mergeReports } from './merge.ts';

export interface ProveRequest extends Narrowing {
  budgetSec?: number;
}

type Shared = Pick<Job, 'root' | 'project' | 'tests' | 'files' | 'signal' | 'log'>;

async function provePart(part: Part, shared: Shared, earlier: EarlierResults): Promise<Mutations> {
  const known = new Map([...part.guarded.keys()].map((file) => [file, earlier.get(file)]));
  const guarded = new Map([...part.guarded].filter(([file]) => !known.get(file)));
  const guards = (files: Part['guarded']): number =>
    [...files.values()].reduce((sum, { sites }) => sum + sites.length, 0);
  const reused = guards(part.guarded) - guards(guarded);
  shared.log.info(
    oneLine(
      `MethodAtlas: ${part.folder}: ${plural(guards(guarded), 'guard')} to try with ${plural(part.securityTests.length, 'security test')}${reused > 0 ? `; ${reused} known from earlier` : ''}`,
    ),
  );

  const scratch = mkdtempSync(join(tmpdir(), 'methodatlas-'));
  try {
    const found =
      guarded.size > 0 && !shared.signal.aborted
        ? [await part.tester.run({ ...shared, ...part, guarded, scratch })]
        : [];
    const all = together(
      [...found, ...[...known.values()].flatMap((each) => each ?? [])].map((each) => ({ ...noMutations(), ...each })),
    );
    for (const [file, guardedFile] of guarded) {
      const own = all.mutants.filter((mutant) => mutant.file === file);
      // A tester works through one file after another, so one whose last guard was tried, and that is not the latest, is done.
      const isDone =
        !shared.signal.aborted ||
        (own.length > 0 &&
          guardedFile.sites.every((site) => disablingsOf(site, own, guardedFile).length > 0) &&
          !found[0]?.mutants.slice(-1).some((last) => last.file === file));
      if (isDone) earlier.set(file, all);
    }
    return { ...all, planned: [...part.guarded.keys()] };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A mutation run says nothing of whether the tests pass, so that is taken from the last report if it is of this very code. */
function reportOfSameCode({ cwd, options }: Project, { provenance }: Atlas): string | undefined {
  const path = join(options.out ?? join(cwd, 'reports', 'methodatlas'), 'methodatlas.json');
  const last = !options.results && provenance.changes && existsSync(path) ? readStoredReport(path) : undefined;
  return last?.provenance.changes &&
    hasResults(last) &&
    isSameCode(last.provenance, provenance) &&
    last.provenance.paths.join() === provenance.paths.join()
    ? path
    : undefined;
}

export async function prove(project: Project, request: ProveRequest, log: Log): Promise<Atlas> {
  const { root, options, cacheFolder } = project;
  const stop = new AbortController();
  const timer =
    request.budgetSec === undefined
      ? undefined
      : setTimeout(() => {
          stop.abort();
        }, request.budgetSec * 1000).unref();
  const interrupt = (): void => {
    stop.abort('interrupt');
  };
  const before = await scanPaths(
    { ...project, options: { ...options, noSource: true, mutations: undefined } },
    'report',
    log,
  );
  const isExcluded = excluder(options.exclude ?? []);
  const files = listAround(root, ['.']).filter((file) => !isExcluded(file));
  const projectFiles = new ProjectFiles(root);
  const { parts, unsupported } = await plan(root, before, { project: projectFiles, files }, request);

  if (parts.length === 0) throw new UsageError(`There is no security test to run. ${SUPPORTED}`);

  const shared = {
    root,
    project: projectFiles,
    tests: before.entries.map(({ test }) => test),
    files: () => files,
    signal: stop.signal,
    log,
  };
  const inputs = (await WorkTree.open(root, () => files)).inputs(before.scope.inputs.map(({ file }) => file));
  const found: Mutations[] = [];
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, interrupt);
  try {
    for (const part of parts)
      found.push(await provePart(part, shared, new EarlierResults(cacheFolder, projectFiles, part, inputs)));
  } finally {
    clearTimeout(timer);
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.off(name, interrupt);
  }
  if (stop.signal.reason === 'interrupt')
    throw new UsageError('prove was interrupted. The next run reuses what it had finished.');

  const last = reportOfSameCode(project, before);
  const proved = together(found);
  const atlas = last
    ? await mergeReports([last], { ...project, options: { ...options, out: options.out ?? '.' } }, log, proved)
    : await scanPaths(project, 'report', log, { proved });
  const limits = [
    stop.signal.aborted && 'The time budget ended the proof. What was not tried is unknown.',
    request.control && `The proof kept to the control ${request.control}.`,
    request.since && `The proof kept to what changed since ${request.since}.`,
    unsupported.length > 0 && `The proof left out ${plural(unsupported.length, 'security test')}: ${SUPPORTED}`,
  ];
  const { provenance } = atlas;
  const others = provenance.caveats.filter((caveat) => !provenance.proofCaveats?.includes(caveat));
  provenance.proofCaveats = limits.filter((each) => typeof each === 'string');
  provenance.caveats = [...others, ...provenance.proofCaveats];
  return atlas;
}

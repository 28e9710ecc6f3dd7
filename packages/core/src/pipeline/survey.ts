/** Reads the production code, and lists its guards and entry points. */
import { posix } from 'node:path';
import type { Project } from '../config/project.ts';
import { guardChanges } from '../gate/guards.ts';
import { codeOf } from '../guards/code.ts';
import { emptyOutline } from '../guards/file/read.ts';
import { surveyOf } from '../guards/survey.ts';
import { FactsCache } from '../inventory/facts-cache.ts';
import { load } from '../inventory/facts-loader.ts';
import type { AnalysisPool } from '../inventory/pool.ts';
import { languageOf, LANGUAGES } from '../languages/index.ts';
import type { Baseline } from '../model/baseline.ts';
import type { GuardChange, Survey } from '../model/survey.ts';
import { groupBy, memoize } from '../support/collections.ts';
import { excluder } from '../support/globs.ts';
import type { ProjectFiles } from '../support/project-files.ts';
import type { Log } from '../support/terminal.ts';
import { isProductionCode } from '../support/test-code.ts';
import { enterStage } from '../support/stages.ts';
import { withThreads } from './threads.ts';
import { Derived, TracedFiles } from '../inventory/derived.ts';

export interface SurveyRequest {
  /** Those of the whole project, as a route and its guards may lie anywhere in it. */
  sources: readonly string[];
  baseline?: Baseline;
  /** Each guard says where its switch goes. */
  keepsSpots?: boolean;
}

export interface Surveyed {
  survey: Survey;
  guardChanges?: GuardChange[];
}

export const surveyProject = (project: Project, request: SurveyRequest, log: Log): Promise<Surveyed> =>
  withThreads(project.options, (pool) => surveyWith(pool, project, request, log));

export async function surveyWith(
  pool: AnalysisPool,
  { root, options, cacheFolder }: Project,
  { sources, baseline, keepsSpots }: SurveyRequest,
  log: Log,
): Promise<Surveyed> {
  const cache = cacheFolder === undefined ? undefined : new FactsCache(cacheFolder, root, 'guards');
  const { exclude = [], guards, notGuards } = options;
  const derived = new Derived<Surveyed>(cache, root, [keepsSpots, !!baseline?.survey]);
  enterStage('finding guards');
  const candidates = sources.filter(isProductionCode);
  const inputs = [candidates, exclude, guards, notGuards, baseline?.survey];
  let surveyed = await derived.find(() => inputs);
  if (!surveyed) {
    const project = new TracedFiles(root);
    const { production, clients } = await productionCode(candidates, project);
    const isExcluded = excluder(exclude);
    const outlines = await load(
      { root, settings: { findsGuards: true }, cache, pool, unreadable: emptyOutline, onRead: project.note },
      production.filter((file) => !isExcluded(file)),
      false,
    );
    enterStage('finding guards');
    const survey = await surveyOf(outlines, project, { guards, notGuards });
    if (!keepsSpots) for (const guard of survey.guards) guard.spot = undefined;
    survey.unfollowed.push(...clients.map((file) => ({ file, line: 1, cause: 'client' as const })));
    // A file that git ignores, or that has become test code, is no longer a part of the product.
    const known = new Set(production);
    const code = codeOf(outlines, (file) => known.has(file));
    surveyed = { survey, guardChanges: baseline?.survey && guardChanges(baseline.survey, survey, code) };
    derived.keep(inputs, project, surveyed);
  }
  enterStage('writing the cache');
  cache?.saveOrWarn(log);
  return surveyed;
}

/** `clients` are the build files of modules that are passed over. */
async function productionCode(
  sources: readonly string[],
  project: ProjectFiles,
): Promise<{ production: string[]; clients: string[] }> {
  const files: string[][] = [];
  const clients = new Set<string>();
  for (const [language, own] of groupBy(sources, languageOf)) {
    if (!language) continue;
    const web = await LANGUAGES[language].loadWeb();
    const buildOf = memoize((folder: string) => web.buildsClient && project.within(folder, web.buildFile)[0]);
    for (const [build, inBuild] of groupBy(own, (file) => buildOf(posix.dirname(file))))
      if (build !== undefined && web.buildsClient?.(project.read(build))) clients.add(build);
      else files.push(inBuild);
  }
  return { production: files.flat(), clients: [...clients].sort() };
}

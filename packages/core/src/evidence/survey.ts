/** What is known of each listed guard. */
import type { Entry, Evidence } from '../model/atlas.ts';
import { CAUSES, type Experiment } from '../model/experiment.ts';
import type { Guard } from '../model/guard.ts';
import { type EntryPoint, GUARD_STATES, type GuardState, type ListedGuard, type Survey } from '../model/survey.ts';
import { append, groupBy, unique } from '../support/collections.ts';
import { topicOf } from '../vocabulary/guard-topics.ts';
import { defenceOf } from './defence.ts';
import { isSecurity } from './entry.ts';
import { ruleFor, stateOf } from './experiment.ts';
import { acceptsByName } from './test.ts';

export const routeName = ({ method, path }: EntryPoint): string => `${method} ${path}`;

export interface GuardRow extends ListedGuard {
  state: GuardState;
  /** Why its state is not known. */
  cause?: string;
  entryPoints: string[];
  /** The ids of the tests that fail when it lets through. */
  defendedBy: string[];
  experiment?: Experiment;
}

type Known = Pick<GuardRow, 'state' | 'cause' | 'defendedBy' | 'experiment'>;

/** A mutant that no test noticed does not show whether its guard ever refused, and one that removes a call may only crash. */
function byMutants(listed: ListedGuard, tried: Guard | undefined): Known {
  const defence = tried && defenceOf(tried, () => true);
  if (tried && defence === 'defended' && listed.kind === 'condition')
    return { state: 'defended', defendedBy: unique(tried.trials.flatMap(({ killedBy }) => killedBy)) };
  const cause = !tried?.trials.length
    ? CAUSES.untried
    : defence === 'unproven'
      ? 'no test noticed a mutant of it'
      : 'its mutants settle nothing';
  return { state: 'unknown', cause, defendedBy: [] };
}

function byExperiment(experiment: Experiment): Known {
  const { cause, noticed } = experiment;
  return {
    experiment,
    state: stateOf(experiment),
    cause: cause && CAUSES[cause],
    defendedBy: noticed.map(({ test }) => test),
  };
}

export function guardRows({
  survey,
  guards = [],
  experiments = [],
}: Pick<Evidence, 'survey' | 'guards' | 'experiments'>): GuardRow[] {
  const routes = new Map<string, string[]>();
  for (const entry of survey?.entryPoints ?? []) for (const id of entry.guards) append(routes, id, routeName(entry));
  const mutated = new Map(guards.map((guard) => [`${guard.file}:${guard.line}`, guard]));
  const tried = new Map(experiments.map((each) => [each.guardId, each]));
  return (survey?.guards ?? []).map((guard) => {
    const experiment = tried.get(guard.id);
    return {
      ...guard,
      ...(experiment ? byExperiment(experiment) : byMutants(guard, mutated.get(`${guard.file}:${guard.line}`))),
      entryPoints: unique(routes.get(guard.id) ?? []),
    };
  });
}

/** How many guards have each state, worst first. States that none has are left out. */
export function countsByGuardState(rows: readonly GuardRow[]): [GuardState, number][] {
  const byState = groupBy(rows, ({ state }) => state);
  return GUARD_STATES.flatMap((state): [GuardState, number][] =>
    byState.has(state) ? [[state, byState.get(state)?.length ?? 0]] : [],
  );
}

/** A person has accepted its finding: for the guard, or by name for each of the tests that reach it. */
export function acceptanceTest(entries: readonly Entry[]): (row: GuardRow) => boolean {
  const accepting = new Set(entries.flatMap((entry) => (acceptsByName(entry, 'guard/unproven') ? entry.test.id : [])));
  const security = new Set(entries.filter(isSecurity).map(({ test }) => test.id));
  return ({ accepted = [], state, experiment }) => {
    const tests = experiment?.reachedBy.filter((id) => security.has(id)) ?? [];
    return accepted.includes(ruleFor(state)) || (tests.length > 0 && tests.every((id) => accepting.has(id)));
  };
}

/** The guards that mutation reports know, and as untried ones those that only the survey does. */
export function allGuards({ survey, guards = [] }: Pick<Evidence, 'survey' | 'guards'>): Guard[] {
  const tried = new Set(guards.map(({ file, line }) => `${file}:${line}`));
  const others = (survey?.guards ?? []).filter(({ file, line }) => !tried.has(`${file}:${line}`));
  return [...guards, ...others.map(({ file, line, id }) => ({ file, line, key: id, trials: [] }))];
}

export function unguarded({ guards, entryPoints }: Survey): EntryPoint[] {
  const ids = new Set(guards.map(({ id }) => id));
  return entryPoints.filter((entry) => !entry.guards.some((id) => ids.has(id)));
}

/** Paths and the names of functions stay, as the names of tests do. */
export function withoutGuardText<T extends Pick<Evidence, 'survey' | 'guardChanges'>>(evidence: T): T {
  const { survey, guardChanges } = evidence;
  const bare = (guard: ListedGuard): ListedGuard => ({
    ...guard,
    text: undefined,
    excerpt: undefined,
    within: guard.within.split(' > ')[0] ?? '',
    before: undefined,
  });
  return {
    ...evidence,
    survey: survey && {
      ...survey,
      guards: survey.guards.map(bare),
      dismissed: survey.dismissed?.map(bare),
      entryPoints: survey.entryPoints.map((entry) => ({
        ...entry,
        exemptions: entry.exemptions?.map((text) => /\w+/.exec(text)?.[0] ?? ''),
      })),
    },
    guardChanges: guardChanges?.map((change) => ({
      ...change,
      before: undefined,
      after: undefined,
      subjects: change.subjects.map((name) => name.split(' > ')[0] ?? ''),
    })),
  };
}

/** A middleware is known by its name. A condition is often known only by where it stands. */
export const topicOfGuard = ({ text, kind, within, entryPoints }: GuardRow): ReturnType<typeof topicOf> =>
  kind === 'condition' || kind === 'call' ? topicOf(text, within, entryPoints[0]) : topicOf(text);

/** A guard's own text may leave the project, and the production code around it may not. */
export function withoutGuardExcerpts(survey: Survey): Survey {
  const bare = (guard: ListedGuard): ListedGuard => ({ ...guard, excerpt: undefined });
  return { ...survey, guards: survey.guards.map(bare), dismissed: survey.dismissed?.map(bare) };
}

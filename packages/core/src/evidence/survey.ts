/** What is known of each listed guard. */
import type { Evidence } from '../model/atlas.ts';
import type { Guard } from '../model/guard.ts';
import type { EntryPoint, GuardState, ListedGuard, Survey } from '../model/survey.ts';
import { append, unique } from '../support/collections.ts';
import { defenceOf } from './defence.ts';

export const routeName = ({ method, path }: EntryPoint): string => `${method} ${path}`;

export interface GuardRow extends ListedGuard {
  state: GuardState;
  /** Why its state is not known. */
  cause?: string;
  entryPoints: string[];
  /** The ids of the tests that fail when it lets through. */
  defendedBy: string[];
}

/** A mutant that no test noticed does not show whether its guard ever refused, and one that removes a call may only crash. */
function stateOf(listed: ListedGuard, tried: Guard | undefined): Pick<GuardRow, 'state' | 'cause' | 'defendedBy'> {
  const defence = tried && defenceOf(tried, () => true);
  if (tried && defence === 'defended' && listed.kind === 'condition')
    return { state: 'defended', defendedBy: unique(tried.trials.flatMap(({ killedBy }) => killedBy)) };
  const cause = !tried?.trials.length
    ? 'it was not tried'
    : defence === 'unproven'
      ? 'no test noticed a mutant of it'
      : 'its mutants settle nothing';
  return { state: 'unknown', cause, defendedBy: [] };
}

export function guardRows({ survey, guards = [] }: Pick<Evidence, 'survey' | 'guards'>): GuardRow[] {
  const routes = new Map<string, string[]>();
  for (const entry of survey?.entryPoints ?? []) for (const id of entry.guards) append(routes, id, routeName(entry));
  const tried = new Map(guards.map((guard) => [`${guard.file}:${guard.line}`, guard]));
  return (survey?.guards ?? []).map((guard) => ({
    ...guard,
    ...stateOf(guard, tried.get(`${guard.file}:${guard.line}`)),
    entryPoints: unique(routes.get(guard.id) ?? []),
  }));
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

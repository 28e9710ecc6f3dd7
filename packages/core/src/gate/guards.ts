/** What has become of the baseline's guards. A guard is missed only where what it guarded is still there. */
import { routeName } from '../evidence/survey.ts';
import type { KnownGuards } from '../model/baseline.ts';
import type { Code, EntryPoint, GuardChange, ListedGuard } from '../model/survey.ts';
import { append, best, groupBy, memoize, unique } from '../support/collections.ts';
import { sharedFolders } from '../support/paths.ts';

const isInline = ({ kind }: ListedGuard): boolean => kind === 'condition' || kind === 'call';
const isSame = (a: ListedGuard, b: ListedGuard): boolean =>
  a.id === b.id || a.spelling === b.spelling || a.shape === b.shape;
const nameOf = ({ text = '' }: ListedGuard): string | undefined => /(\w+)\W*(?:\(|$)/.exec(text)?.[1];
const withoutNames = (path: string): string => path.replace(/:\w+|\{[^}]*\}|<[^>]*>/g, '*').toLowerCase();

/** The same method and path, or else the same handler under a new path. */
function successorFinder(
  before: readonly EntryPoint[],
  after: readonly EntryPoint[],
): (earlier: EntryPoint) => EntryPoint | undefined {
  const keyOf = ({ method, path }: EntryPoint): string => `${method} ${withoutNames(path)}`;
  const byRoute = groupBy(after, keyOf);
  const earlierRoutes = groupBy(before, keyOf);
  const byHandler = groupBy(
    after.filter((each) => each.handler && !earlierRoutes.has(keyOf(each))),
    ({ method, handler, file }) => `${method} ${handler ?? ''} ${file}`,
  );
  return (earlier) => {
    // Several applications may have the same route. One that stays where it was is not this one's successor.
    const others = new Set(earlierRoutes.get(keyOf(earlier))?.map(({ file }) => file));
    const same = (byRoute.get(keyOf(earlier)) ?? []).filter(({ file }) => file === earlier.file || !others.has(file));
    const [found] = best(
      same,
      ({ file, handler, guards }) =>
        1 +
        (file === earlier.file ? 1000 : sharedFolders(file, earlier.file)) +
        Number(handler === earlier.handler) * 100 +
        Number(guards.join() === earlier.guards.join()) * 200,
    );
    return found ?? byHandler.get(`${earlier.method} ${earlier.handler ?? ''} ${earlier.file}`)?.[0];
  };
}

/** What one entry point or function had, and has. */
interface Subject {
  name: string;
  file: string;
  line: number;
  lost: ListedGuard[];
  gained: ListedGuard[];
  redefined: ListedGuard[];
  exemption?: string;
}

function difference(
  had: readonly ListedGuard[],
  has: readonly ListedGuard[],
): Pick<Subject, 'lost' | 'gained' | 'redefined'> {
  const ids = new Set(had.map(({ id }) => id));
  const kept = new Set(has.map(({ id }) => id));
  // A list's items speak for it, however it is named or written out.
  const gained = has.filter(({ id, isList }) => !ids.has(id) && !isList);
  const lost = had.filter((guard) => {
    if (kept.has(guard.id) || guard.isList) return false;
    const at = gained.findIndex((each) => isSame(each, guard));
    if (at >= 0) gained.splice(at, 1);
    // To declare the same thing twice guards no more than once.
    return at < 0 && (isInline(guard) || !has.some((each) => isSame(each, guard)));
  });
  // A guard whose definition has changed may have taken over the work of another.
  const redefined = has.filter(
    (guard) => !isInline(guard) && had.some(({ id, shape }) => id === guard.id && shape !== guard.shape),
  );
  return { lost, gained, redefined };
}

function subjectsOf(before: KnownGuards, after: KnownGuards, code: Code): Subject[] {
  const earlier = new Map(before.guards.map((guard) => [guard.id, guard]));
  const current = new Map(after.guards.map((guard) => [guard.id, guard]));
  const successorOf = successorFinder(before.entryPoints, after.entryPoints);
  const routes = before.entryPoints.flatMap((entry): Subject[] => {
    const now = entry.guards.length > 0 ? successorOf(entry) : undefined;
    if (!now) return [];
    const changes = difference(
      entry.guards.flatMap((id) => earlier.get(id) ?? []),
      now.guards.flatMap((id) => current.get(id) ?? []),
    );
    return [
      {
        name: routeName(now),
        file: now.file,
        line: now.line,
        ...changes,
        exemption: now.exemptions?.find((text) => !entry.exemptions?.includes(text)),
      },
    ];
  });
  const routed = new Set(before.entryPoints.flatMap(({ guards }) => guards));
  // What an exemption had lifted guarded nothing.
  const exempt = new Set(before.entryPoints.flatMap(({ handler, exemptions }) => (exemptions ? (handler ?? []) : [])));
  const inFunction = groupBy(after.guards, ({ file, within }) => `${file} ${within}`);
  // A part of a function may have become a function of its own, and changed on the way.
  const places = new Set(before.guards.map(({ within }) => within));
  const handled = new Set(after.entryPoints.flatMap(({ guards }) => guards));
  const extracted = groupBy(
    after.guards.filter((guard) => isInline(guard) && !places.has(guard.within) && !handled.has(guard.id)),
    ({ file }) => file,
  );
  const functions = [...groupBy(before.guards, ({ file, within }) => `${file} ${within}`).values()].flatMap(
    (had): Subject[] => {
      const missed = had.filter(
        (guard) => !routed.has(guard.id) && !exempt.has(guard.within) && !current.has(guard.id) && code.homeOf(guard),
      );
      const [first] = missed;
      const home = first && code.homeOf(first);
      if (!first || !home) return [];
      const { lost, ...rest } = difference(had, [
        ...(inFunction.get(`${home.file} ${first.within}`) ?? []),
        ...(extracted.get(home.file) ?? []),
      ]);
      return [
        { name: first.within || home.file, ...home, lost: lost.filter((guard) => missed.includes(guard)), ...rest },
      ];
    },
  );
  return [...routes, ...functions];
}

/** What stands in for each lost guard: one of its name, else one of its sort, else any. A new call or declaration may do the work of several. */
function paired(
  lost: readonly ListedGuard[],
  gained: readonly ListedGuard[],
  free: readonly ListedGuard[],
): [ListedGuard, ListedGuard | undefined][] {
  const standIns = new Map<ListedGuard, ListedGuard>();
  const pair = (
    among: readonly ListedGuard[],
    fits: (guard: ListedGuard, other: ListedGuard) => boolean,
    isOneForOne = false,
  ): void => {
    const open = among.filter((each) => ![...standIns.values()].includes(each));
    for (const guard of lost) {
      const other = standIns.has(guard) ? undefined : open.find((each) => fits(guard, each));
      if (other) standIns.set(guard, other);
      if (other && (other.kind === 'condition' || (isOneForOne && other.kind === guard.kind)))
        open.splice(open.indexOf(other), 1);
    }
  };
  pair(
    gained,
    (guard, other) => !isInline(other) && nameOf(other) !== undefined && nameOf(other) === nameOf(guard),
    true,
  );
  pair(free, (guard, other) => isInline(guard) === isInline(other));
  pair(free, () => true);
  return lost.map((guard) => [guard, standIns.get(guard)]);
}

export function guardChanges(before: KnownGuards, after: KnownGuards, code: Code): GuardChange[] {
  const earlier = new Set(before.guards.map(({ id }) => id));
  const current = new Map(after.guards.map((guard) => [guard.id, guard]));
  const routesOf = new Map<string, string[]>();
  for (const entry of after.entryPoints) for (const id of entry.guards) append(routesOf, id, routeName(entry));
  // What is new in a function that is no handler may have been moved there.
  const moved = groupBy(
    after.guards.filter((guard) => isInline(guard) && !earlier.has(guard.id) && !routesOf.has(guard.id)),
    ({ shape }) => shape,
  );
  const countBefore = groupBy(
    before.guards.filter((guard) => !current.has(guard.id)),
    ({ shape, within }) => `${shape} ${within}`,
  );
  const wasMoved = (guard: ListedGuard): boolean =>
    isInline(guard) &&
    (moved.get(guard.shape) ?? []).some(
      ({ shape, within }) => within !== guard.within && !countBefore.has(`${shape} ${within}`),
    );

  const subjects = subjectsOf(before, after, code);
  const losers = new Set(subjects.flatMap(({ name, lost }) => (lost.length > 0 ? name : [])));
  const known = new Set(before.entryPoints.map(routeName));
  const isForLosers = memoize((id: string): boolean => {
    const routes = (routesOf.get(id) ?? []).filter((route) => known.has(route));
    return routes.filter((route) => losers.has(route)).length * 2 >= routes.length;
  });
  const changes = new Map<string, GuardChange>();
  const add = (change: Omit<GuardChange, 'subjects'>, subject: string): void => {
    const key = `${change.kind} ${change.guardId}`;
    const same = changes.get(key) ?? { ...change, subjects: [] };
    changes.set(key, same);
    same.subjects.push(subject);
  };
  for (const { name, file, line, lost, gained, redefined, exemption } of subjects) {
    // A guard that is new before everything does not stand in for one that a few have lost.
    const free = gained.filter(({ id }) => earlier.has(id) || isForLosers(id));
    const missed = lost.filter((guard) => current.has(guard.id) || !(wasMoved(guard) || code.stillThrows(guard)));
    for (const [guard, standIn] of paired(missed, gained, [
      ...free,
      ...redefined.filter(({ within }) => missed.some((guard) => guard.within === within)),
    ])) {
      const about = { guardId: guard.id, before: guard.text };
      if (exemption && exemption !== guard.text && !isInline(guard))
        add({ ...about, kind: 'exempted', file, line, after: exemption }, name);
      else if (standIn)
        add({ ...about, kind: 'changed', file: standIn.file, line: standIn.line, after: standIn.text }, name);
      else add({ ...about, kind: current.has(guard.id) ? 'lifted' : 'removed', file, line }, name);
    }
  }

  for (const [file, guards] of groupBy(
    before.guards.filter((guard) => code.isUnread(guard.file)),
    (guard) => guard.file,
  ))
    for (const { id, text, within } of guards)
      if (!changes.has(`removed ${id}`)) add({ kind: 'unread', guardId: id, before: text, file, line: 1 }, within);
  return [...changes.values()].map((change) => ({ ...change, subjects: unique(change.subjects) }));
}

/** Forgets these guards, and learns what stands today where they stood. All else is as it was, so that other losses still count. */
export function renewedGuards(before: KnownGuards, after: KnownGuards, ids: ReadonlySet<string>): KnownGuards {
  const successorOf = successorFinder(before.entryPoints, after.entryPoints);
  const earlier = new Set(before.guards.map(({ id }) => id));
  const entryPoints = before.entryPoints.map((entry) => {
    if (!entry.guards.some((id) => ids.has(id))) return entry;
    const now = successorOf(entry);
    const kept = entry.guards.filter((id) => !ids.has(id));
    // What stands in for another guard that is gone is not this one's to take.
    const names = new Set(before.guards.filter(({ id }) => kept.includes(id) && !now?.guards.includes(id)).map(nameOf));
    const isNew = (id: string): boolean =>
      !earlier.has(id) &&
      !after.guards.some((guard) => guard.id === id && !isInline(guard) && names.has(nameOf(guard)));
    return {
      ...entry,
      guards: unique([...kept, ...(now?.guards.filter((id) => ids.has(id) || isNew(id)) ?? [])]),
      exemptions: now?.exemptions,
    };
  });
  const places = new Set(before.guards.filter(({ id }) => ids.has(id)).map(({ file, within }) => `${file} ${within}`));
  const used = new Set(entryPoints.flatMap(({ guards }) => guards));
  const learned = after.guards.filter(
    ({ id, file, within }) =>
      ids.has(id) ||
      (!earlier.has(id) &&
        (used.has(id) ||
          (places.has(`${file} ${within}`) && !after.entryPoints.some(({ guards }) => guards.includes(id))))),
  );
  return { guards: [...before.guards.filter(({ id }) => !ids.has(id)), ...learned], entryPoints };
}

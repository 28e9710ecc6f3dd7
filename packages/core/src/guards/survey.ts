/** Puts together the guards and entry points of all languages. */
import { posix } from 'node:path';
import { LANGUAGES } from '../languages/index.ts';
import type { Outline, Site } from '../model/outline.ts';
import type { EntryPoint, ListedGuard, Survey, Unfollowed } from '../model/survey.ts';
import type { Blanket, Route, Use } from '../model/wiring.ts';
import { best, groupBy, memoize, unique } from '../support/collections.ts';
import { nameTest } from '../support/patterns.ts';
import type { ProjectFiles } from '../support/project-files.ts';
import { byPlace, compareText, sha256 } from '../support/text.ts';
import { COMPUTED } from '../support/values.ts';
import { inside, Program } from './program.ts';
import { holdsFor } from './reach.ts';
import { type Named, Refusing } from './refusing.ts';
import { digestOf, shapeOf, shown, spellingOf } from './spelling.ts';
import { Application, requiredBy } from './wiring/application.ts';
import { pathTest } from './wiring/flatten.ts';

export interface OwnGuards {
  guards?: readonly string[];
  notGuards?: readonly string[];
}

function namedBy({ guards = [], notGuards = [] }: OwnGuards): Named {
  const bare = (names: readonly string[]): string[] => names.map((name) => name.replace(/^[@[]|\(\)$|\]$/g, ''));
  const isGuard = nameTest(bare(guards));
  const isNone = nameTest(bare(notGuards));
  return (names) =>
    names.some((name) => name && isNone(name)) ? false : names.some((name) => name && isGuard(name)) || undefined;
}

/** Equal guards of one function are told apart by their order. */
function listed(found: ReadonlyMap<Use | Site, Outline>): Map<Use | Site, ListedGuard> {
  const repeats = new Map<string, number>();
  return new Map(
    [...found]
      .sort(([a], [b]) => a.at - b.at)
      .map(([guard, { file }]) => {
        const { kind, line, text, within } = guard;
        const onlyIf = 'onlyIf' in guard ? guard.onlyIf : undefined;
        // To gain or lose a condition is a change. To rename what is in it is none.
        const mark = onlyIf === undefined ? '' : ' if';
        const whole = 'parts' in guard && guard.parts ? `${text} (with ${guard.parts})` : text;
        const spelling = spellingOf(whole.replace(/^@/, '')) + mark;
        const identity = [file, kind, within, spelling].join('\n');
        repeats.set(identity, (repeats.get(identity) ?? 0) + 1);
        const id = sha256(`${identity}\n${repeats.get(identity) ?? 0}`).slice(0, 20);
        const isInline = kind === 'condition' || kind === 'call';
        const digest = 'digest' in guard ? guard.digest : undefined;
        const shape = digest && !mark ? digest : digestOf(digest ?? (isInline ? shapeOf(text) : spelling));
        return [
          guard,
          {
            id,
            file,
            line,
            kind,
            text: onlyIf === undefined ? shown(whole) : `${shown(whole)} (only if ${onlyIf})`,
            within,
            spelling: digestOf(spelling),
            shape,
            isList: 'isList' in guard ? guard.isList : undefined,
            before: 'before' in guard ? guard.before : undefined,
            spot: {
              at: guard.at,
              text,
              refusesIf: 'refusesIf' in guard ? guard.refusesIf : undefined,
              isWrapper: 'isWrapper' in guard ? guard.isWrapper : undefined,
            },
          },
        ];
      }),
  );
}

/** A pattern may start with the one method that it is for. */
function routeTest(pattern: string): (method: string, path: string) => boolean {
  const [, only, rest = ''] = /^(?:([A-Z]+) )?(.*)/s.exec(pattern) ?? [];
  const test = pathTest(rest);
  return (method, path) => (only ?? method) === method && test(path);
}

function blanketsOver(route: Route, method: string, blankets: readonly Blanket[], testOf: typeof routeTest): Use[] {
  const matches = (patterns: readonly string[]): boolean =>
    patterns.some((pattern) => testOf(pattern)(method, route.path));
  const decided = new Set<string>();
  return blankets.flatMap(({ use, paths, only, except = [], methods, list, unless }) => {
    if (list !== undefined && decided.has(list)) return [];
    if (
      [paths, only].some((some) => some && !matches(some)) ||
      matches(except) ||
      (methods?.length && !methods.includes(method)) ||
      unless?.(route)
    )
      return [];
    if (list !== undefined) decided.add(list);
    return use ?? [];
  });
}

async function surveyPlatform(files: Outline[], project: ProjectFiles, named: Named): Promise<Survey> {
  const [first] = files;
  if (!first) return { guards: [], entryPoints: [], unfollowed: [] };
  const support = await LANGUAGES[first.language].loadWeb();
  const program = new Program(files, support, (file) => project.read(file));
  const refusing = new Refusing(program, named);
  const moduleOf = memoize((folder: string) => posix.dirname(project.within(folder, support.buildFile)[0] ?? '.'));
  const application = new Application(program, refusing, moduleOf);
  const routes = application.routes();
  const declared = groupBy(application.declared.uses.values(), ({ file }) => file);
  // A call that sets a guard up is listed as that.
  const isDeclared = ({ needs, kind, line, text: code }: Site, file: Outline): boolean =>
    kind === 'call' &&
    !!needs &&
    !!declared
      .get(file)
      ?.some(
        (use) =>
          use.at === needs.at ||
          use.text.startsWith(`${needs.name}(`) ||
          (use.line === line && spellingOf(use.text) === spellingOf(code)),
      );
  const guards = listed(
    new Map<Use | Site, Outline>([
      ...files.flatMap((file) =>
        refusing
          .guardsIn(file)
          .filter((site) => !isDeclared(site, file))
          .map((site) => [site, file] as const),
      ),
      ...[...application.declared.uses.values()].map((use) => [use, use.file] as const),
    ]),
  );
  const blanketsOf = memoize((file: Outline) => application.ofApplication(application.blankets, file));
  const testOf = memoize(routeTest);
  const found = routes.flatMap((route) =>
    route.methods.map((method): EntryPoint => {
      const { file, line, path, handlers, exemptions } = route;
      const standing = [...blanketsOver(route, method, blanketsOf(file), testOf), ...route.uses].filter(
        (use) => !exemptions.some((each) => each.lifts(use)),
      );
      const uses = standing.filter(
        (use) =>
          application.isInForce(use) &&
          holdsFor(use, standing, route, method, (pattern) => testOf(pattern)(method, path)),
      );
      const inline = handlers.flatMap((handler) =>
        inside(refusing.guardsIn(handler.file), ({ at }) => at, handler.routine),
      );
      const [{ owner, name } = { owner: '', name: '' }] = handlers.map(({ routine }) => routine);
      return {
        method,
        path,
        file: file.file,
        line,
        handler: name ? [owner, name].filter(Boolean).join('.') : undefined,
        guards: unique([...uses, ...inline].flatMap((each) => guards.get(each)?.id ?? [])),
        exemptions: exemptions.length > 0 ? unique(exemptions.map(({ text }) => shown(text))) : undefined,
      };
    }),
  );
  const entryPoints = distinct(found);
  const unfollowed = [
    ...application.unfollowed,
    ...entryPoints.flatMap(({ file, line, path }): Unfollowed[] =>
      path.includes(COMPUTED) ? [{ file, line, cause: 'path' }] : [],
    ),
    ...files.flatMap(({ file, problem }): Unfollowed[] =>
      problem ? [{ file, line: problem.line ?? 1, cause: 'file' }] : [],
    ),
    ...files
      .filter(({ imports, statements }) =>
        [...imports.map(({ from }) => from), ...requiredBy(statements)].some((from) => support.unread.test(from)),
      )
      .slice(0, 1)
      .map(({ file }): Unfollowed => ({ file, line: 1, cause: 'framework' })),
  ];
  return { guards: [...guards.values()], entryPoints, unfollowed };
}

/** One route may be set up more than once. A guard counts for it only if it is there each time. */
function distinct(all: readonly EntryPoint[]): EntryPoint[] {
  // Where one way to a route is known, another that is computed adds nothing that a reader could use.
  const entryPoints = [...groupBy(all, ({ file, line, method }) => `${file} ${line} ${method}`).values()].flatMap(
    (same) => best(same, ({ path }) => 1 / path.split(COMPUTED).length),
  );
  return [
    ...groupBy(entryPoints, ({ file, line, method, path }) => `${file} ${line} ${method} ${path}`).values(),
  ].flatMap(([first, ...others]) =>
    first ? { ...first, guards: first.guards.filter((id) => others.every(({ guards }) => guards.includes(id))) } : [],
  );
}

export async function surveyOf(outlines: readonly Outline[], project: ProjectFiles, own: OwnGuards): Promise<Survey> {
  const parts: Survey[] = [];
  const sorted = outlines.toSorted((a, b) => compareText(a.file, b.file));
  for (const files of groupBy(sorted, ({ language }) => LANGUAGES[language].platform).values())
    parts.push(await surveyPlatform(files, project, namedBy(own)));
  const unfollowed = new Map(parts.flatMap((part) => part.unfollowed).map((each) => [JSON.stringify(each), each]));
  return {
    guards: parts.flatMap(({ guards }) => guards).sort(byPlace),
    entryPoints: parts.flatMap(({ entryPoints }) => entryPoints).sort(byPlace),
    unfollowed: [...unfollowed.values()].sort(byPlace),
  };
}

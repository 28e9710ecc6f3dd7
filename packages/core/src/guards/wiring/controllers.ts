/** The routes of classes whose methods are annotated. */
import type { Marking } from '../../model/outline.ts';
import type { ControllerTable, FunctionRef, Protection, Route, TypeRef, Web } from '../../model/wiring.ts';
import { unique } from '../../support/collections.ts';
import { COMPUTED, joinedPath, methodsIn, optionsIn, positional, textsIn, together } from '../../support/values.ts';
import type { Program } from '../program.ts';

interface Marked {
  marking: Marking;
  home: Pick<TypeRef, 'file'>;
}

const PATH_OPTION = /^(?:value|path|template)$/i;
const nameOfUse = ({ text }: Protection['uses'][number]): string => /\w+/.exec(text)?.[0] ?? '';

export function controllerRoutes(table: ControllerTable, program: Program, web: Web): Route[] {
  /** With those that the project's own annotations are composed of. */
  const markedBy = (markings: readonly Marking[] = [], home: Marked['home']): Marked[] =>
    markings.flatMap((marking) => [
      { marking, home },
      ...(marking.value ? [] : program.typesNamed(marking.name, home.file).slice(0, 1)).flatMap((own) =>
        own.type.markings.map((each) => ({ marking: each, home: own })),
      ),
    ]);
  const argumentsOf = ({ marking, home }: Marked): ReturnType<Web['evaluate']>[] =>
    marking.args.map((term) => web.evaluate(term, home.file));
  const pathsIn = (some: readonly Marked[]): string[] =>
    some.flatMap((each) =>
      textsIn([
        ...positional(argumentsOf(each)).slice(0, each.marking.value ? 1 : undefined),
        ...optionsIn(argumentsOf(each), PATH_OPTION),
      ]),
    );
  const named = (some: readonly Marked[], name: RegExp | undefined): Marked[] =>
    some.filter(({ marking }) => name?.test(marking.name));

  /** Each method with each of its paths. */
  const mappingsOf = (own: readonly Marked[]): { methods: string[]; path: string }[] => {
    const routed = named(own, table.path);
    const verbs = named(own, table.verb);
    const verbOf = ({ marking }: Marked): string =>
      table.verb.exec(marking.name)?.[1]?.toUpperCase().replace(/^ALL$/, 'ANY') ?? 'ANY';
    const bare = verbs.filter((each) => pathsIn([each]).length === 0).map(verbOf);
    const mappings = [
      ...verbs.flatMap((each) => pathsIn([each]).map((path) => ({ methods: [verbOf(each)], path }))),
      ...routed.flatMap((each) => {
        const methods = [...bare, ...methodsIn(optionsIn(argumentsOf(each), /^method$/))];
        const paths = pathsIn([each]);
        return methods.length === 0 && table.needsVerb
          ? []
          : (paths.length > 0 ? paths : ['']).map((path) => ({
              methods: methods.length > 0 ? methods : ['ANY'],
              path,
            }));
      }),
    ];
    return routed.length === 0 && bare.length > 0 ? [...mappings, { methods: bare, path: '' }] : mappings;
  };

  const routesOf = (controller: TypeRef): Route[] => {
    const lineage = program.lineage(controller);
    const onClass = lineage.map((each) => markedBy(each.type.markings, each));
    if (
      named(onClass.flat(), table.client).length > 0 ||
      (table.marker && named(onClass.flat(), table.marker).length === 0)
    )
      return [];
    const prefixes = onClass
      .map((some) => pathsIn(named(some, table.prefix ?? table.path)))
      .find((some) => some.length > 0);
    const ofClass = together(lineage.map((each) => web.protectionOf(each)));
    const all = lineage.flatMap(program.methodsOf);
    return all.flatMap((handler): Route[] => {
      const { file, routine } = handler;
      // A method takes the annotations of the one that it overrides.
      const versions = all.filter(
        (each) =>
          each === handler ||
          (each.routine.owner !== routine.owner &&
            each.routine.name === routine.name &&
            each.routine.parameters.length === routine.parameters.length),
      );
      if (versions[0] !== handler) return [];
      const own =
        versions
          .map((each) => markedBy(each.routine.markings, each))
          .find((some) => [table.path, table.verb, table.resolver].some((name) => named(some, name).length > 0)) ?? [];
      const [first] = [table.verb, table.path, table.resolver].flatMap((name) => named(own, name));
      const place = first?.home.file === file && first.marking.at >= routine.at ? first.marking : routine;
      const base = { file, line: place.line, at: place.at, handlers: [handler], ...protectionOf(versions, ofClass) };
      const kind = table.resolver?.exec(named(own, table.resolver)[0]?.marking.name ?? '')?.[1];
      if (kind) return [{ ...base, methods: [kind.toUpperCase()], path: routine.name }];
      const usual = prefixes && mappingsOf(own).length > 0 ? undefined : table.byConvention?.(controller.type, routine);
      const mappings =
        mappingsOf(own).length === 0 && usual !== undefined ? [{ methods: ['ANY'], path: '' }] : mappingsOf(own);
      // A resource below another is reached through a method that gives it.
      if (table.needsVerb && first && (!prefixes || mappings.length === 0))
        web.note(base, prefixes ? 'mount' : 'router');
      return mappings.flatMap(({ methods, path }) =>
        unique(
          (prefixes ?? [table.needsVerb ? COMPUTED : path === '' ? (usual ?? '') : '']).flatMap(
            (prefix) =>
              table.pathsOf?.(prefix, path, { ...handler, type: controller.type }, web) ?? joinedPath(prefix, path),
          ),
        ).map((whole) => ({ ...base, methods, path: whole })),
      );
    });
  };

  const protectionOf = (versions: readonly FunctionRef[], ofClass: Protection): Protection => {
    const own = together(versions.map((each) => web.protectionOf(each)));
    const replaced = new Set(
      table.methodWins ? own.uses.map(nameOfUse).filter((name) => table.methodWins?.test(name)) : [],
    );
    // What the class allows, the method may forbid again.
    const exemptions = replaced.size > 0 ? [] : ofClass.exemptions;
    return together([{ uses: ofClass.uses.filter((use) => !replaced.has(nameOfUse(use))), exemptions }, own]);
  };

  const types = program.files.flatMap(program.typesIn);
  const inherited = new Set(types.flatMap((type) => (type.type.isAbstract ? [] : program.lineage(type).slice(1))));
  return types
    .filter((ref) => !ref.type.isAbstract && (!inherited.has(ref) || ref.type.markings.length > 0))
    .flatMap(routesOf);
}

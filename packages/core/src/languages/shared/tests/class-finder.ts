/** Which classes a result is about. */
import { posix } from 'node:path';
import type { NamedReference, NamedReferences } from '../../../model/reference.ts';
import { best, groupBy, memoize, narrow, once, reachable } from '../../../support/collections.ts';
import { isWithin, stemOf } from '../../../support/paths.ts';
import { lastPart } from '../../../support/text.ts';
import type { LinkContext } from '../../language.ts';
import type { Dialect } from './dialect.ts';
import { classNameOf } from './result-names.ts';
import type { TestClasses } from './test-classes.ts';
import type { Home, Type } from './type-index.ts';

export interface FoundClasses {
  /** Those that it may be about. */
  types: readonly Type[];
  /** It may also be about a class that the scan does not read. */
  mayBeUnread: boolean;
  /** It lies in another module than the classes, so it is theirs only if that module runs their tests. */
  isElsewhere: boolean;
}

/** A class of the reported name: one in the scan, or a file that may hold one. */
interface Namesake extends Home {
  file: string;
  type?: Type;
}

/** Build tools keep results below their module. */
const OUTPUT_FOLDER = /(?:^|\/)(?:target|build|TestResults|bin)\//;

export function classFinder(
  dialect: Dialect,
  classes: TestClasses,
  context: LinkContext,
): (reference: NamedReference, from: NamedReferences) => FoundClasses {
  const { types } = classes;
  const naming = dialect.naming(context);
  const nested = once(() => groupBy(types.all(), (type) => types.outerOf(type)));
  const displayNameOf = (type: Type): string | undefined => dialect.displayName(classes.annotationsOf(type));
  const displayed = once(() => groupBy(types.all(), displayNameOf));
  const modules = once(() => new Set(types.all().map((type) => types.homeOf(type).module)));
  const unread = once(() => groupBy(context.unread(), stemOf));

  const unreadNamesakes = memoize((fqcn: string): Namesake[] =>
    fqcn
      .split('.')
      .flatMap((name) => unread().get(name) ?? [])
      .filter((file) => dialect.mayDeclare(file, fqcn))
      .map((file) => ({ file, ...naming.homeOf(file, fqcn.replace(/\.?\p{Lu}.*/u, '')) })),
  );

  /** A suite or file is named for the top class, and a result for any class inside it, by any name. */
  const inFamily = (top: Type, className: string): readonly Type[] => {
    const family = reachable([top], (type) => types.lineage(type).flatMap((each) => nested().get(each) ?? []));
    const shown = (type: Type): string => (displayNameOf(type) ?? type.facts.name).replaceAll('_', ' ');
    const reported = className.replaceAll('_', ' ');
    return narrow(
      [...family],
      (type) => shown(type) === reported,
      (type) => reported.endsWith(` ${shown(type)}`),
    );
  };

  return ({ className, suites, file }, { source, format }) => {
    const stem = /^TEST-(.*)\.xml$/.exec(posix.basename(source))?.[1];
    const own = classNameOf(className);
    const holder = [...suites.toReversed(), stem ?? '']
      .map(classNameOf)
      .find((name) => types.withFqcn(name).length > 0);
    const isShownInHolder = (displayed().get(className) ?? []).some(({ facts }) =>
      `${facts.fqcn}.`.startsWith(`${holder ?? ''}.`),
    );
    const looksLikeClass = /^[\p{L}\d_.]+\.\p{Lu}[\p{L}\d_]*$/u.test(own);
    const isOwn = !isShownInHolder && (types.withFqcn(own).length > 0 || looksLikeClass || holder === undefined);
    const fqcn = isOwn ? own : (holder ?? '');

    const declared = types.withFqcn(fqcn);
    const known = declared.length > 0 || looksLikeClass ? declared : (displayed().get(className) ?? []);
    let namesakes: readonly Namesake[] = known.map((type) => ({ type, file: type.file.file, ...types.homeOf(type) }));
    const builder = builderOf(source);
    // Gradle's script scans the very sources that its task ran.
    const isSettled = format === 'gradle' || namesakes.some(({ module }) => module === builder);
    if (!isSettled && lastPart(fqcn)) namesakes = [...namesakes, ...unreadNamesakes(fqcn)];
    for (const path of [file, source]) if (path) namesakes = narrowByPath(namesakes, path);

    const found = namesakes.flatMap(({ type }) => type ?? []);
    const isOtherModule = builder !== undefined && (modules().has(builder) || context.project.exists(`${builder}/src`));
    return {
      types: isOwn ? found : found.flatMap((top) => inFamily(top, className)),
      mayBeUnread: found.length < namesakes.length,
      isElsewhere: !isSettled && isOtherModule && !namesakes.some(({ module }) => isWithin(builder, module)),
    };
  };
}

/** The module whose output folder holds a path. */
function builderOf(path: string): string | undefined {
  const at = path.search(OUTPUT_FOLDER);
  return at < 0 ? undefined : path.slice(0, at) || '.';
}

/** A path may be this project's, another machine's, or that of a download which keeps only the module's name. */
function narrowByPath(namesakes: readonly Namesake[], written: string): readonly Namesake[] {
  if (namesakes.length < 2) return namesakes;
  const path = written.replaceAll('\\', '/');
  const lower = `/${path}`.toLowerCase();
  const endOf = (folder: string): number => {
    const name = folder.toLowerCase();
    const at = Math.max(lower.lastIndexOf(`/${name}/`), lower.lastIndexOf(`/${name}.`));
    // The later place wins, and of two that end there the longer.
    return at < 0 ? 0 : (at + name.length) * 1000 + name.length;
  };
  const signs: ((namesake: Namesake) => number)[] = [
    ({ file }) => (`/${path}`.endsWith(`/${file}`) ? file.length : 0),
    ({ module }) => Number(module === builderOf(path)),
    ({ module }) => (module !== '.' && isWithin(module, path) ? module.length : 0),
    ({ module }) => (module === '.' ? 0 : endOf(module)),
    ({ module }) => (module === '.' ? 0 : endOf(posix.basename(module))),
  ];
  const inModule = signs.map((sign) => best(namesakes, sign)).find((found) => found.length > 0) ?? namesakes;
  if (inModule.some(({ module }) => module !== inModule[0]?.module)) return inModule;
  // Within a module, a task's results bear the name of its source set.
  return narrow(inModule, ({ sourceSet }) => endOf(/(?:^|\/)src\/([^/]+)/.exec(sourceSet)?.[1] ?? '\0') > 0);
}

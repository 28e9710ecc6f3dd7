/** Which test a result means that names a module's dotted path, perhaps a class, and a function. */
import { posix } from 'node:path';
import type { DiscoveredTest } from '../../../model/facts.ts';
import { type Finder, type NamedReference, NO_TEST, type Resolution, UNDECLARED } from '../../../model/reference.ts';
import { best, groupBy, memoize, unique } from '../../../support/collections.ts';
import { ProjectFiles } from '../../../support/project-files.ts';
import { dottedName } from '../paths.ts';
import type { Collection } from './collection.ts';
import type { Modules } from './modules.ts';
import { CONFIGURATION } from './settings.ts';

/** A module that a reported name may start with. */
interface Reading {
  file: string;
  /** The dotted folder that the runner counted from, with its last dot. */
  root: string;
  /** The classes after the module. */
  path: string;
}

/** Without a row's id, and without the group that pytest-xdist adds. */
const functionOf = (name: string): string => name.replace(/[[@ ][^]*/, '');

/** unittest reports a hook that fails or skips as a test, `setUpClass (app.tests.LoginTests)`. It stands for that class or module. */
function asContainer(reference: NamedReference): NamedReference {
  const owner = /^(?:setUp|tearDown)(?:Class|Module) \(([\w.]+)\)$/.exec(reference.name)?.[1];
  return owner ? { ...reference, className: '', name: owner } : reference;
}

export function pytestFinder(
  modules: Modules,
  collection: Collection,
  tests: readonly DiscoveredTest[],
  project: ProjectFiles,
): Finder['named'] {
  const rows = new Map(tests.map((test) => [test.facts, test]));
  const runnersIn = groupBy(collection.runners, ({ file }) => file.file);

  const readingsOf = memoize((reported: string): Reading[] => {
    const parts = /^[^\s/]+$/.test(reported) ? reported.split('.') : [];
    return parts.flatMap((_, at) => {
      const module = parts.slice(0, at + 1).join('.');
      const path = parts.slice(at + 1).join('.');
      return modules
        .endingIn(module)
        .filter((file) => !file.endsWith('/__init__.py'))
        .map((file) => ({ file, path, root: dottedName(file).slice(0, -module.length) }));
    });
  });
  const definitionsOf = ({ file, path }: Reading, name: string): ReturnType<typeof rows.get>[] | undefined =>
    runnersIn
      .get(file)
      ?.findLast((runner) => runner.path === path)
      ?.tests.get(functionOf(name))
      ?.map((facts) => rows.get(facts));
  // A module that could not be collected, or was skipped whole, is reported without a class.
  const moduleOf = ({ className, name }: NamedReference): string => className || name;

  /** `--junit-prefix` stands before every class. It is taken off if that explains names which nothing else does. */
  const withoutPrefix = (references: NamedReference[]): NamedReference[] => {
    const isKnown = (reference: NamedReference): boolean => readingsOf(moduleOf(reference)).length > 0;
    const parts = references[0]?.className.split('.') ?? [];
    // A folder's name leads to a module that is gone, whose results are not its namesake's.
    if (references.some(isKnown) || project.exists(parts[0] ?? '')) return references;
    const attempts = parts
      .map((_, at) => `${parts.slice(0, at + 1).join('.')}.`)
      .filter((prefix) => references.every(({ className }) => `${className}.`.startsWith(prefix)))
      .map((prefix) =>
        references.map((reference) => ({ ...reference, className: reference.className.slice(prefix.length) })),
      );
    const isWholePath = (reference: NamedReference): boolean =>
      readingsOf(moduleOf(reference)).some(
        (reading) => isRootdir(reading.root) && (!reference.className || definitionsOf(reading, reference.name)),
      );
    return attempts.find((shorter) => shorter.some(isWholePath)) ?? references;
  };
  const isRootdir = (root: string): boolean =>
    root === '' || [...project.namesIn(root.replaceAll('.', '/'))].some((name) => CONFIGURATION.test(name));

  return ({ source, format, references: written }) => {
    if (format !== 'junit' && format !== 'pytest') return written.map(() => NO_TEST);
    const references = format === 'junit' ? withoutPrefix(written.map(asContainer)) : written;
    // Names count from a folder that the file does not state: the one that explains the most of them.
    const explained = groupBy(
      references.flatMap((reference) =>
        readingsOf(moduleOf(reference)).filter(
          (reading) =>
            !modules.byPath.has(reading.file) || !reference.className || definitionsOf(reading, reference.name),
        ),
      ),
      ({ root }) => root,
    );
    const folder = `${posix.dirname(source).replaceAll('/', '.')}.`;
    const holdsResults = (root: string): number =>
      root ? Number(folder.startsWith(root)) * root.length : Number(folder === '..');

    const meaningsOf = (reference: NamedReference): Reading[] => {
      const { file, suites } = reference;
      // Our hook names the file and the classes.
      if (format === 'pytest')
        return file?.endsWith('.py') && project.exists(file) ? [{ file, root: '', path: suites.join('.') }] : [];
      const likely = best(readingsOf(moduleOf(reference)), ({ root }) => explained.get(root)?.length ?? 0.5);
      const near = best(likely, ({ root }) => holdsResults(root));
      return near.length > 0 ? near : likely;
    };
    const resolve = (reference: NamedReference): Resolution => {
      const readings = meaningsOf(reference);
      if (readings.length === 0) return NO_TEST;
      const [only] = readings.length === 1 ? readings : [];
      if (only && !modules.byPath.has(only.file)) return { kind: 'outside' };
      if (!reference.className) {
        const runners = readings.flatMap(({ file, path }) =>
          (runnersIn.get(file) ?? []).filter((runner) => `${runner.path}.`.startsWith(path && `${path}.`)),
        );
        const inside = unique(runners.flatMap((runner) => [...runner.tests.values()].flat())).flatMap(
          (facts) => rows.get(facts) ?? [],
        );
        if (inside.length === 0) return UNDECLARED;
        return only ? { kind: 'container', tests: inside } : { kind: 'doubt', suspects: inside, remote: [] };
      }
      const found = readings.flatMap((reading) => definitionsOf(reading, reference.name) ?? []);
      const suspects = unique(found.flatMap((test) => test ?? []));
      const [test] = suspects;
      if (!test) return found.length > 0 ? { kind: 'outside' } : UNDECLARED;
      return only && found.length === 1 ? { kind: 'test', test } : { kind: 'doubt', suspects, remote: [] };
    };
    const known = new Map<string, Resolution>();
    return references.map((reference) => {
      const key = `${reference.className}\n${reference.className ? functionOf(reference.name) : reference.name}`;
      const resolution = known.get(key) ?? resolve(reference);
      known.set(key, resolution);
      return resolution;
    });
  };
}

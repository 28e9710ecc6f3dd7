import type { FindHelpers, Helper } from '../../../model/facts.ts';
import { NO_TEST } from '../../../model/reference.ts';
import { groupBy, memoize, narrow, once, unique } from '../../../support/collections.ts';
import type { LinkContext, Linker } from '../../language.ts';
import { importPaths } from '../packages.ts';
import { goFinder } from './finder.ts';
import { folderOf, markOf, Packages, TAKES_T } from './suites.ts';

export function linkGo(context: LinkContext): Linker {
  const { files, project } = context;
  const packages = new Packages(files);
  const importPathOf = importPaths(project);
  const unread = once(() =>
    groupBy(
      context.unread().filter((file) => file.endsWith('.go')),
      (file) => folderOf({ file }),
    ),
  );
  const folders = once(() => groupBy(unique([...packages.inFolder.keys(), ...unread().keys()]), importPathOf));
  const helpersIn = memoize((folder: string) =>
    groupBy(
      (packages.inFolder.get(folder) ?? []).flatMap((file) => file.helpers.map((facts): Helper => ({ facts, file }))),
      ({ facts }) => facts.name,
    ),
  );

  const findHelpers: FindHelpers = ({ name, owner }, file, type) => {
    const imported = owner?.slice(TAKES_T.length);
    const [folder] = imported ? (folders().get(imported) ?? []) : [folderOf(file)];
    const named = folder === undefined ? [] : (helpersIn(folder).get(name) ?? []);
    const receivers = packages.embedded(folderOf(file), file.types[type ?? 0]?.name ?? '');
    const isOn = (helper: Helper, receiver: string): boolean =>
      helper.file.types[helper.facts.type ?? 0]?.name === receiver;
    const nearest = narrow(
      owner === '' ? named.filter(({ facts }) => facts.type !== 0) : named,
      ...[...receivers, ''].map((receiver) => (helper: Helper) => isOn(helper, receiver)),
    );
    if (nearest.length > 0) return nearest.map((helper) => [helper]);
    // A name from a package that is imported whole may be a helper's, unless the package is the framework.
    const mayBeImported =
      owner === undefined && file.wildcards.some((path) => folders().has(path) && /test/.test(path));
    return owner?.startsWith(TAKES_T) === true || mayBeImported ? 'outside' : [];
  };

  return {
    // Helpers and suites that several packages share stand in ordinary files, which import `testing` or testify.
    wanted: (of) =>
      unique(
        of.flatMap((file) => [
          ...(file.file.endsWith('_test.go') ? [folderOf(file)] : []),
          ...[...file.tests, ...file.helpers]
            .flatMap(({ calls }) => calls)
            .flatMap(
              ({ owner = '' }) => (owner.startsWith(TAKES_T) && folders().get(owner.slice(TAKES_T.length))) || [],
            ),
        ]),
      )
        .flatMap((folder) => unread().get(folder) ?? [])
        .filter((file) => /"testing"|\/testify\/|\/gomega"/.test(project.read(file))),

    declare(file, test) {
      const { declaration } = test;
      if (declaration.kind === 'call') {
        const { tags, skip, hasTable, isIrregular, detached } = declaration;
        return { tags, declaredSkip: skip, expectations: [], hasRows: hasTable ?? isIrregular ?? detached };
      }
      // A method without parameters can fail only through a suite that its type embeds.
      const receiver = file.types[declaration.type]?.name;
      if (receiver && declaration.parameterTypes.length === 0 && packages.embedded(folderOf(file), receiver).length < 2)
        return undefined;
      return {
        tags: markOf(test, 'tags')?.values ?? [],
        declaredSkip: markOf(test, 'skip') && 'skipped',
        expectations: [],
      };
    },

    findHelpers,

    finder: (tests) => ({
      named: goFinder(tests, packages, (path) => folders().get(path) ?? []),
      titled: (references) => references.map(() => NO_TEST),
    }),
  };
}

import { posix } from 'node:path';
import { memoize } from '../../support/collections.ts';
import { ancestors } from '../../support/paths.ts';
import type { ProjectFiles } from '../../support/project-files.ts';
import { isTestSupport } from '../../support/test-code.ts';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs'];
/** The usual aliases for a package's own source: `@/x`, `~/x`, `#src/x`, `@test/x`, `src/x`. */
const ALIAS = /^(?:[@~#$]\/|[@~#$](?=\w+\/)|(?=(?:src|tests?)\/))/;
const SUPPORT_TEXT =
  /['"](?:vitest|@jest\/globals|node:test|bun:test|@playwright\/test|chai|sinon)['"]|\bexpect\(|\b(?:it|test|describe)\.(?:skip|each|extend)\b|^\s*(?:it|test|describe)\(/m;

/** With `isAnyModule`, also one that shows no sign of test code, as a wrapper's may not. */
export type ResolveModule = (specifier: string, importer: string, isAnyModule?: boolean) => string | undefined;

/**
 * Finds the file behind an import if it holds test code. Production modules resolve to nothing:
 * a `verify` or an `assertValid` of theirs is the subject of a test, not one of its checks.
 */
export function moduleResolver(project: ProjectFiles): ResolveModule {
  const complete = (path: string): string | undefined => {
    // TypeScript sources are imported under the extension of their output.
    const stems = [path.replace(/\.[cm]?[jt]sx?$/, ''), `${path}/index`];
    const asWritten = stems[0] === path ? [] : [path];
    return [...asWritten, ...stems.flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))].find((file) =>
      project.exists(file),
    );
  };

  const holdsTestCode = memoize((file: string) => isTestSupport(file) || SUPPORT_TEXT.test(project.read(file)));

  const resolveIn = memoize((folder: string) =>
    memoize((specifier: string): string | undefined => {
      let bases: string[] = [];
      if (specifier.startsWith('.')) bases = [folder];
      else if (ALIAS.test(specifier)) bases = ancestors(folder).flatMap((above) => [above, `${above}/src`]);
      const path = specifier.replace(ALIAS, '');
      for (const base of bases) {
        const file = complete(posix.join(base, path));
        if (file) return file.includes('node_modules/') ? undefined : file;
      }
      return undefined;
    }),
  );

  return (specifier, importer, isAnyModule) => {
    const file = resolveIn(posix.dirname(importer))(specifier);
    return file !== undefined && (isAnyModule === true || holdsTestCode(file)) ? file : undefined;
  };
}

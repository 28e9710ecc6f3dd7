import { posix } from 'node:path';
import type { Imports } from '../../../model/facts.ts';
import { groupBy, memoize, once, ownValue } from '../../../support/collections.ts';
import type { LinkContext } from '../../language.ts';
import type { Home, Naming } from '../../shared/tests/type-index.ts';
import { dotted } from '../names.ts';

/** `A.B` gives `A.B`, `A` and the global namespace. */
export function outwards(namespace: string): string[] {
  const names = namespace ? namespace.split('.') : [];
  return [...names.map((_, dropped) => names.slice(0, names.length - dropped).join('.')), ''];
}

export function csharpNaming({ files, project }: LinkContext): Naming {
  const homeAt = memoize((folder: string): Home => {
    const [projectFile] = project.within(folder, /\.csproj$/);
    const module = projectFile && posix.dirname(projectFile);
    return { module: module ?? '.', sourceSet: module ?? folder };
  });
  const homeOf = (file: string): Home => homeAt(posix.dirname(file));

  const withGlobals = once(() => files.filter(({ globalImports }) => globalImports));
  const byModule = once(() => groupBy(withGlobals(), ({ file }) => homeOf(file).module));
  const globalsOf = memoize((module: string): Imports[] => {
    const open = project
      .within(module, /\.csproj$|^Directory\.Build\.(props|targets)$/)
      .flatMap((file) =>
        Array.from(project.read(file).matchAll(/<Using\s+Include="([\w.]+)"/g), (match) => match[1] ?? ''),
      );
    const declared = byModule().get(module) ?? [];
    return [{ types: {}, open, statics: [] }, ...declared.flatMap(({ globalImports }) => globalImports ?? [])];
  });

  return {
    homeOf,
    *tiers(name, { facts, file }) {
      const aliased = ownValue(file.imports?.types, name);
      if (aliased) {
        yield* outwards(facts.namespace).map((outer) => [dotted(outer, aliased)]);
        return;
      }
      yield* outwards(facts.namespace).map((outer) => [dotted(outer, name)]);
      const through = (imports: Imports | undefined): string[] =>
        [ownValue(imports?.types, name) ?? [], (imports?.open ?? []).map((open) => dotted(open, name))].flat();
      yield through(file.imports);
      yield globalsOf(homeOf(file.file).module).flatMap(through);
      // Projects may share a file of usings that lies outside them all.
      yield (byModule().get('.') ?? []).flatMap(({ globalImports }) => through(globalImports));
    },
  };
}

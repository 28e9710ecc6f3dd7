import { posix } from 'node:path';
import { memoize, ownValue } from '../../../support/collections.ts';
import type { LinkContext } from '../../language.ts';
import type { Home, Naming } from '../../shared/tests/type-index.ts';

const BUILD_FILE = /^(?:pom\.xml|.+\.gradle(?:\.kts)?|build\.xml|BUILD(?:\.bazel)?)$/;

export function javaNaming({ project }: LinkContext): Naming {
  const homeAt = memoize((sourceSet: string): Home => {
    const beforeSource = /^(?:(.*)\/)?src(?:\/|$)/.exec(sourceSet);
    if (beforeSource) return { sourceSet, module: beforeSource[1] ?? '.' };
    const [buildFile] = project.within(sourceSet, BUILD_FILE);
    return { sourceSet, module: buildFile ? posix.dirname(buildFile) : sourceSet };
  });
  return {
    tiers(name, { facts: { namespace }, file: { imports } }) {
      const imported = ownValue(imports?.types, name);
      // An import hides the package's own type, also one that leads out of the scan.
      if (imported) return [[imported]];
      return [[namespace ? `${namespace}.${name}` : name], (imports?.open ?? []).map((open) => `${open}.${name}`)];
    },
    homeOf(file, namespace) {
      const folder = posix.dirname(file);
      const ending = `/${namespace.replaceAll('.', '/')}`;
      return homeAt(`/${folder}`.endsWith(ending) ? `/${folder}`.slice(1, -ending.length) || '.' : folder);
    },
  };
}

/** A class lives in its package's folder, in a file that is named for it or for the class around it. */
export function mayDeclareClass(file: string, fqcn: string): boolean {
  const stem = /^(.*)\.(?:java|kt|groovy|scala)$/.exec(file)?.[1];
  const top = /^.*?(?:^|\.)\p{Lu}[^.$]*/u.exec(fqcn)?.[0] ?? fqcn;
  return stem !== undefined && `/${stem}`.endsWith(`/${top.replaceAll('.', '/')}`);
}

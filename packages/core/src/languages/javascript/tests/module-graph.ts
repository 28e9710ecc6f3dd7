import type { FileFacts } from '../../../model/facts.ts';
import { memoize, ownValue, reachable } from '../../../support/collections.ts';
import type { ProjectFiles } from '../../../support/project-files.ts';
import type { Import } from '../../../syntax/expression.ts';
import type { LinkContext } from '../../language.ts';
import { moduleResolver, type ResolveModule } from '../resolve-module.ts';

/** Linking starts again whenever files are added, and what was learned of paths still holds. */
const resolvers = new WeakMap<ProjectFiles, ResolveModule>();

/** The modules that hold test code, and what they take from each other. */
export class ModuleGraph {
  readonly byPath: Map<string, FileFacts>;
  readonly resolve: ResolveModule;

  constructor({ files, project }: LinkContext) {
    this.byPath = new Map(files.map((facts) => [facts.file, facts]));
    this.resolve = resolvers.get(project) ?? moduleResolver(project);
    resolvers.set(project, this.resolve);
  }

  /** The places where an import may be defined, nearest first, through any number of re-exports. */
  *origins(imported: Import, importer: string, isAnyModule = false): Generator<{ file: FileFacts; name: string }> {
    const seen = new Set<string>();
    const open = [{ ...imported, importer }];
    for (const { from, name, importer: by } of open) {
      const file = this.byPath.get(this.resolve(from, by, isAnyModule) ?? '');
      if (!file || seen.has(`${file.file} ${name}`)) continue;
      seen.add(`${file.file} ${name}`);
      const key = name === '*' ? 'default' : name;
      yield { file, name: key };
      const exported = ownValue(file.exports, key);
      if (!exported) open.push(...file.wildcards.map((other) => ({ from: other, name, importer: file.file })));
      else if ('from' in exported) open.push({ ...exported, importer: file.file });
    }
  }

  /** The files whose imports may change what is known of this one's tests. */
  importsOf({ file, tests, helpers, exports, wildcards, runs = [] }: FileFacts): string[] {
    const specifiers = new Set([...wildcards, ...runs]);
    for (const { calls } of [...tests, ...helpers]) for (const { owner } of calls) if (owner) specifiers.add(owner);
    const wrappers = new Set<string>();
    for (const { declaration } of tests)
      if (declaration.kind === 'call' && declaration.wrapper) wrappers.add(declaration.wrapper.from);
    for (const exported of Object.values(exports))
      if ('from' in exported) (exported.forwarding ? wrappers : specifiers).add(exported.from);
    return [...specifiers, ...wrappers].flatMap(
      (specifier) => this.resolve(specifier, file, wrappers.has(specifier)) ?? [],
    );
  }

  /** A file, and those that running it loads. */
  readonly loadedBy = memoize((file: string): Set<string> =>
    reachable([file], (each) => {
      const facts = this.byPath.get(each);
      return facts ? this.importsOf(facts) : [];
    }),
  );
}

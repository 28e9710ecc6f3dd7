import type { CallFacts, Export, FileFacts } from '../../model/facts.ts';
import type { Import } from '../../model/scope.ts';
import type { LinkContext, Linker } from '../language.ts';

export function linkModules(context: LinkContext): Linker {
  const byPath = new Map(context.files.map((facts) => [facts.file, facts]));

  const follow = (
    { from, name }: Import,
    importer: string,
    seen = new Set<string>(),
  ): Exclude<Export, Import> | undefined => {
    const facts = byPath.get(context.resolveModule(from, importer) ?? '');
    if (!facts || seen.has(`${facts.file} ${name}`)) return undefined;
    seen.add(`${facts.file} ${name}`);
    const key = name === '*' ? 'default' : name;
    const found = Object.hasOwn(facts.exports, key) ? facts.exports[key] : undefined;
    if (found) return 'declares' in found ? found : follow(found, facts.file, seen);
    return facts.wildcards.map((other) => follow({ from: other, name }, facts.file, seen)).find(Boolean);
  };

  return {
    wanted() {
      const wanted = new Set<string>();
      for (const facts of context.files)
        for (const specifier of importsThatMatter(facts)) {
          const file = context.resolveModule(specifier, facts.file);
          if (file && !byPath.has(file)) wanted.add(file);
        }
      return [...wanted];
    },

    declare({ file }, test) {
      const { wrapper, tags, skip } = test.declaration as CallFacts;
      const wrapped = wrapper && follow(wrapper, file);
      if (wrapper && wrapped?.declares !== 'test') return undefined;
      return { tags, declaredSkip: wrapped?.skips ? 'skipped' : skip, aliases: [], expectations: [] };
    },
  };
}

function importsThatMatter({ tests, helpers, exports, wildcards, runs = [] }: FileFacts): Set<string> {
  const specifiers = new Set([...wildcards, ...runs]);
  for (const { calls } of [...tests, ...helpers]) for (const { owner } of calls) if (owner) specifiers.add(owner);
  for (const { declaration } of tests)
    if ('wrapper' in declaration && declaration.wrapper) specifiers.add(declaration.wrapper.from);
  for (const exported of Object.values(exports)) if ('from' in exported) specifiers.add(exported.from);
  return specifiers;
}

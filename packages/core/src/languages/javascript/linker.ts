import type { Declared, FindHelpers, Helper, TitleTemplate } from '../../model/facts.ts';
import { MAY_CHECK, TEST_SUPPORT } from '../../model/helper-names.ts';
import type { Import } from '../../model/scope.ts';
import { groupBy, narrow, once, ownValue, unique } from '../../support/collections.ts';
import type { LinkContext, Linker } from '../language.ts';
import { ModuleGraph } from './module-graph.ts';
import { FIXTURE } from './paths.ts';
import { reportFinder } from './report-finder.ts';
import { runFinder } from './run-finder.ts';
import { Scripts } from './scripts.ts';
import { composed, titleFrom } from './title-template.ts';

export function linkModules(context: LinkContext): Linker {
  const graph = new ModuleGraph(context);
  const helpers = once(() => moduleHelpers(context, graph));

  /** What calling an import declares, through any number of wrappers. Undefined if its source is not there. */
  const declaredBy = (
    wrapper: Import,
    importer: string,
  ): { isTest: boolean; skips?: boolean; title?: TitleTemplate } | undefined => {
    let title: TitleTemplate | undefined;
    for (const { file, name } of graph.origins(wrapper, importer, true)) {
      const exported = ownValue(file.exports, name);
      if (exported?.title) title = composed(exported.title, title);
      if (exported && 'declares' in exported)
        return { isTest: exported.declares === 'test', skips: exported.skips, title };
    }
    return graph.resolve(wrapper.from, importer, true) === undefined ? undefined : { isTest: false };
  };

  return {
    wanted: () =>
      unique(context.files.flatMap((facts) => graph.importsOf(facts))).filter((file) => !graph.byPath.has(file)),

    declare({ file }, { declaration, checks }) {
      if (declaration.kind !== 'call') return undefined;
      const { wrapper, wrapperArguments = [], isNoTest, tags, skip, expectsFailure } = declaration;
      const declared: Declared = {
        tags,
        declaredSkip: skip,
        expectsFailure,
        expectations: [],
        hasRows: declaration.hasTable ?? declaration.isIrregular ?? declaration.detached,
      };
      if (!wrapper) return declared;
      const wrapped = declaredBy(wrapper, file);
      // Where a package hides the wrapper, a title and a body with checks can be nothing else.
      if (!wrapped)
        return checks.length > 0 && !isNoTest && wrapperArguments[0]?.pieces?.join('') !== '' ? declared : undefined;
      const title = wrapped.title && titleFrom(wrapped.title, wrapperArguments);
      return wrapped.isTest ? { ...declared, declaredSkip: wrapped.skips ? 'skipped' : skip, title } : undefined;
    },

    findHelpers: (call, file, type) => helpers()(call, file, type),

    finder(tests) {
      const scripts = new Scripts(tests, graph);
      return { named: reportFinder(scripts, context), titled: runFinder(scripts) };
    },
  };
}

function moduleHelpers({ files }: LinkContext, graph: ModuleGraph): FindHelpers {
  const all = files.flatMap((file) => file.helpers.map((facts): Helper => ({ facts, file })));
  const byName = groupBy(all, ({ facts }) => facts.name);
  const exported = (name: string, from: string, importer: string): Helper[] | undefined => {
    for (const origin of graph.origins({ from, name }, importer)) {
      const own = origin.file.helpers.filter((facts) => facts.name === origin.name);
      if (own.length > 0) return own.map((facts) => ({ facts, file: origin.file }));
    }
    return undefined;
  };

  return ({ name, owner }, { file }) => {
    if (!owner) {
      const named = byName.get(name);
      if (!named) return 'outside';
      const near = MAY_CHECK.test(name) ? narrow(named, (helper) => graph.loadedBy(file).has(helper.file.file)) : [];
      return [...groupBy(near, (helper) => helper.file).values()];
    }
    if (owner.startsWith(FIXTURE)) {
      const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '');
      const loaded = byName.get(name)?.filter((helper) => graph.loadedBy(file).has(helper.file.file)) ?? [];
      const near = narrow(loaded, (helper) => letters(helper.file.file).includes(letters(owner.slice(FIXTURE.length))));
      return near.length > 0 ? [...groupBy(near, (helper) => helper.file).values()] : 'outside';
    }
    // What is not test support in the project's own modules is the code under test.
    if (graph.resolve(owner, file) === undefined)
      return /^[.~#]|^@\//.test(owner) && !TEST_SUPPORT.test(owner) && !name.startsWith('expect') ? [] : 'outside';
    const found = exported(name, owner, file) ?? exported('default', owner, file);
    return found ? [found] : MAY_CHECK.test(name) ? 'outside' : [];
  };
}

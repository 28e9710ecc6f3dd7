import type { FindHelpers, Helper } from '../../model/facts.ts';
import { MAY_CHECK } from '../../model/helper-names.ts';
import type { Import } from '../../model/scope.ts';
import { groupBy, narrow, once, ownValue, unique } from '../../support/collections.ts';
import type { LinkContext, Linker } from '../language.ts';
import { ModuleGraph } from './module-graph.ts';
import { reportFinder } from './report-finder.ts';
import { runFinder } from './run-finder.ts';
import { Scripts } from './scripts.ts';

export function linkModules(context: LinkContext): Linker {
  const graph = new ModuleGraph(context);
  const helpers = once(() => moduleHelpers(context, graph));

  const declaresTest = (wrapper: Import, importer: string): { skips: boolean } | undefined => {
    for (const { file, name } of graph.origins(wrapper, importer)) {
      const exported = ownValue(file.exports, name);
      if (exported && 'declares' in exported) return exported.declares === 'test' ? exported : undefined;
    }
    return undefined;
  };

  return {
    wanted: () =>
      unique(context.files.flatMap((facts) => graph.importsOf(facts))).filter((file) => !graph.byPath.has(file)),

    declare({ file }, { declaration }) {
      if (declaration.kind !== 'call') return undefined;
      const { wrapper, tags, skip, expectsFailure } = declaration;
      const wrapped = wrapper && declaresTest(wrapper, file);
      if (wrapper && !wrapped) return undefined;
      return { tags, declaredSkip: wrapped?.skips ? 'skipped' : skip, expectsFailure, expectations: [] };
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
    // What is not test support in the project's own modules is the code under test.
    if (graph.resolve(owner, file) === undefined)
      return /^[.~#]|^@\//.test(owner) && !/test|spec/i.test(owner) && !name.startsWith('expect') ? [] : 'outside';
    const found = exported(name, owner, file) ?? exported('default', owner, file);
    return found ? [found] : MAY_CHECK.test(name) ? 'outside' : [];
  };
}

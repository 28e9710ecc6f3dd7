import type { FindHelpers, Forwarding, Helper } from '../../../model/facts.ts';
import { groupBy, narrow, once, ownValue, unique } from '../../../support/collections.ts';
import { isTestCode } from '../../../support/test-code.ts';
import type { Import } from '../../../syntax/expression.ts';
import { MAY_CHECK } from '../../../vocabulary/helpers.ts';
import type { LinkContext, Linker } from '../../language.ts';
import { FIXTURE } from '../paths.ts';
import { ModuleGraph } from './module-graph.ts';
import { reportFinder } from './report-finder.ts';
import { runFinder } from './run-finder.ts';
import { Scripts } from './scripts.ts';
import { composed, reportedPaths } from './title-template.ts';

interface Wrapped {
  isTest: boolean;
  skips?: boolean;
  forwarding?: Forwarding;
}

export function linkModules(context: LinkContext): Linker {
  const graph = new ModuleGraph(context);
  const helpers = once(() => moduleHelpers(context, graph));

  /** What calling an import declares, through any number of wrappers. Undefined if its source is not there. */
  const declaredBy = (wrapper: Import, member: string | undefined, importer: string): Wrapped | undefined => {
    let forwarding: Forwarding | undefined;
    for (const { file, name } of graph.origins(wrapper, importer, true)) {
      const ofMember = member === undefined ? undefined : ownValue(file.exports, `${name}.${member}`);
      const exported = ofMember ?? ownValue(file.exports, name);
      forwarding = composed(exported?.forwarding, forwarding);
      if (exported && 'declares' in exported)
        return { isTest: exported.declares === 'test', skips: exported.skips, forwarding };
      const further = ofMember && 'from' in ofMember ? declaredBy(ofMember, undefined, file.file) : undefined;
      if (further) return { ...further, forwarding: composed(further.forwarding, forwarding) };
    }
    return graph.resolve(wrapper.from, importer, true) === undefined ? undefined : { isTest: false };
  };
  return {
    wanted: (of) => unique(of.flatMap((facts) => graph.importsOf(facts))).filter((file) => !graph.byPath.has(file)),

    declare({ file }, { declaration, checks }) {
      if (declaration.kind !== 'call') return undefined;
      const { wrapper, wrapperMember, wrapperArguments = [], isNoTest, isScenario, tags, skip } = declaration;
      const wrapped: Wrapped | undefined = wrapper ? declaredBy(wrapper, wrapperMember, file) : { isTest: true };
      const forwarding = composed(wrapped?.forwarding, declaration.forwarding);
      // Where a package hides the wrapper, a title and a body with checks can be nothing else.
      const isEvident = checks.length > 0 && !isNoTest && wrapperArguments[0]?.titles[0]?.pieces?.join('') !== '';
      if (!(wrapped?.isTest ?? isEvident) || (isScenario && !forwarding)) return undefined;
      return {
        tags,
        declaredSkip: wrapped?.skips ? 'skipped' : skip,
        expectsFailure: declaration.expectsFailure ?? forwarding?.expectsFailure,
        expectations: [],
        hasRows: declaration.hasTable ?? declaration.isIrregular ?? declaration.detached ?? forwarding?.repeats,
        reportedAs: forwarding && reportedPaths(forwarding, wrapperArguments),
      };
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
      return /^[.~#]|^@\//.test(owner) && !isTestCode(owner) && !name.startsWith('expect') ? [] : 'outside';
    const found = exported(name, owner, file) ?? exported('default', owner, file);
    return found ? [found] : MAY_CHECK.test(name) ? 'outside' : [];
  };
}

import type { FindHelpers, Helper, Mark } from '../../../model/facts.ts';
import { NO_TEST } from '../../../model/reference.ts';
import { groupBy, narrow, once, unique } from '../../../support/collections.ts';
import { isTestCode } from '../../../support/test-code.ts';
import { MAY_CHECK } from '../../../vocabulary/helpers.ts';
import type { LinkContext, Linker } from '../../language.ts';
import { FIXTURE } from '../paths.ts';
import { Collection, marksOn } from './collection.ts';
import { pytestFinder } from './finder.ts';
import { MARKS } from './marks.ts';
import { Modules } from './modules.ts';

/** Their methods that check are in the tables. */
const KNOWN_BASE =
  /^(?:(?:IsolatedAsyncio|Simple|Transaction|(?:Static)?LiveServer|API\w*)?TestCase|object|ABC|Generic)$/;

export function linkPython(context: LinkContext): Linker {
  const modules = new Modules(context);
  const collection = once(() => new Collection(modules, context));
  const conftestsOf = (file: string): string[] => context.project.above(file, /^conftest\.py$/);
  const helpers = once(() => pythonHelpers(modules, context, conftestsOf));

  return {
    wanted(of) {
      // Collecting is dear, and tells something new only once all else is there.
      const unparsed = of.length === context.files.length ? collection().unparsed : [];
      for (const file of of)
        for (const { calls } of [...file.tests, ...file.helpers])
          for (const { name, owner } of calls) if (owner && owner !== FIXTURE) modules.inModule(owner, [name], file);
      const conftests = of.flatMap(({ file, tests }) => (tests.length > 0 ? conftestsOf(file) : []));
      const support = [...modules.missed, ...conftests].filter((file) => !modules.byPath.has(file) && isTestCode(file));
      return unique([...support, ...unparsed]);
    },

    problems: () => collection().problems,
    declare(file, test) {
      const runners = collection().runnersOf.get(test);
      const owner = modules.ownersIn(file)[test.declaration.type ?? 0];
      if (!runners || !owner) return undefined;
      const own = marksOn(test);
      // A mark holds for the test only if it does wherever the test runs.
      const [first = [], ...others] = runners.map(({ marks }) => marks);
      const isAmong = (mark: Mark, marks: Mark[]): boolean =>
        marks.some((each) => JSON.stringify(each) === JSON.stringify(mark));
      const marks = [...own, ...first.filter((mark) => others.every((each) => isAmong(mark, each)))];
      const has = (name: string): boolean => marks.some((mark) => mark.name === name);
      const mayFail = [own, first, ...others]
        .flat()
        .some(({ name }) => name === MARKS.mayFail || name === MARKS.expectsFailure);
      const isInherited = runners.some((runner) => runner.file !== file || !test.fqcn.endsWith(runner.path));
      return {
        tags: unique(marks.flatMap(({ values = [] }) => values)),
        declaredSkip: has(MARKS.skip) ? 'skipped' : undefined,
        expectsFailure: has(MARKS.expectsFailure) ? 'always' : mayFail ? 'marked' : undefined,
        expectations: [],
        hasRows: has(MARKS.hasRows),
        isUncollected: runners.length > 0 && runners.every(({ isLeftOut }) => isLeftOut),
        isMisnamed: runners.length > 0 && runners.every(({ isMisnamed }) => isMisnamed),
        isInherited,
        heirs: isInherited
          ? runners.filter(({ marks: some, isLeftOut }) => !isLeftOut && !some.some(({ name }) => name === MARKS.skip))
              .length
          : undefined,
      };
    },

    findHelpers: (call, file, type) => helpers()(call, file, type),

    finder: (tests) => ({
      named: pytestFinder(modules, collection(), tests, context.project),
      titled: (references) => references.map(() => NO_TEST),
    }),
  };
}

function pythonHelpers(modules: Modules, { files }: LinkContext, conftestsOf: (file: string) => string[]): FindHelpers {
  const all = files.flatMap((file) => file.helpers.map((facts): Helper => ({ facts, file })));
  const byName = groupBy(all, ({ facts }) => facts.name);
  const owners = once(() => files.flatMap(modules.ownersIn));
  const readings = (helpers: readonly Helper[]): Helper[][] => helpers.map((helper) => [helper]);

  return ({ name, owner }, file, type) => {
    const named = byName.get(name) ?? [];
    if (owner === FIXTURE) {
      const homes = [file.file, ...conftestsOf(file.file)];
      const nearest = homes
        .map((home) => named.filter((helper) => helper.file.file === home))
        .find((some) => some.length > 0);
      return nearest ? [nearest] : MAY_CHECK.test(name) ? 'outside' : [];
    }
    if (owner === '') {
      const methods = named.filter(({ facts }) => facts.type !== 0);
      return methods.length > 0 ? readings(narrow(methods, (helper) => helper.file === file)) : 'outside';
    }

    const here = modules.ownersIn(file)[type ?? 0];
    const lineage = owner === undefined && here ? modules.lineage(here) : [];
    const inherited = lineage.map((each) => modules.helpersOf(each, name)).find((some) => some.length > 0);
    if (inherited) return [inherited];
    const origin = owner === undefined ? modules.originOf(name, file) : modules.inModule(owner, [name], file);
    if (origin) {
      const own = origin.name.slice(origin.name.lastIndexOf('.') + 1);
      return [origin.file.helpers.filter((facts) => facts.name === own).map((facts) => ({ facts, file: origin.file }))];
    }
    // What is not test support in the project's own modules is the code under test.
    if (owner !== undefined) return isInProject(modules, owner, file.file) && !/^assert/.test(name) ? [] : 'outside';

    // A mixin calls what the classes that use it define.
    const heirs = named.length > 0 && here ? owners().filter((each) => modules.lineage(each).includes(here)) : [];
    const supplied = unique(heirs.flatMap(modules.lineage)).flatMap((each) => modules.helpersOf(each, name));
    if (supplied.length > 0) return readings(supplied);
    const isOpen =
      file.wildcards.length > 0 || (here && modules.foreignBases(here).some((base) => !KNOWN_BASE.test(base)));
    return isOpen === true || MAY_CHECK.test(name) || name.startsWith('test') ? 'outside' : [];
  };
}

function isInProject(modules: Modules, owner: string, importer: string): boolean {
  return owner.startsWith('.') || modules.pathOf(owner.split('.')[0] ?? '', importer) !== undefined;
}

/** Which functions pytest and unittest collect, and under which modules and classes. */
import { posix } from 'node:path';
import type { Diagnostic } from '../../../model/atlas.ts';
import type { FileFacts, Mark, TestFacts } from '../../../model/facts.ts';
import { append, groupBy, memoize } from '../../../support/collections.ts';
import { isTestCode } from '../../../support/test-code.ts';
import type { LinkContext } from '../../language.ts';
import { Configuration, type TestNames } from './configuration.ts';
import { has, MARKS } from './marks.ts';
import type { Modules, Owner } from './modules.ts';

/** A module or class that runs tests, under the name that results give it. */
export interface Runner {
  /** The module that it is collected from. */
  file: FileFacts;
  /** The classes within that module, dotted; empty for the module itself. */
  path: string;
  /** Its own marks, with those of its bases and of what encloses it. */
  marks: Mark[];
  /** By name. Several are definitions of which it is not known which holds. */
  tests: Map<string, TestFacts[]>;
  /** pytest is set not to look there, unless it is told to. */
  isLeftOut?: true;
  /** Its tests have the usual names, and pytest is set to look for others. */
  isMisnamed?: true;
}

const TEST_CASE = /Test(?:Case|s|Base|Suite)?\w*$|Case$/;
export const marksOn = ({ declaration }: TestFacts): Mark[] =>
  declaration.kind === 'function' ? declaration.marks : [];

export class Collection {
  readonly runners: Runner[] = [];
  /** Files that show no sign of tests, but bear a name that pytest is told to collect. */
  readonly unparsed: string[] = [];
  /** Every test, with what runs it. A definition that a later one replaces has nothing. */
  readonly runnersOf = new Map<TestFacts, Runner[]>();

  /** What pytest collects. The other tests only have the usual names. */
  private readonly collected: ReadonlySet<TestFacts> = new Set();

  /** Configuration files that cannot be read. */
  readonly problems: Diagnostic[];
  constructor(
    private readonly modules: Modules,
    { files, project, paths }: LinkContext,
  ) {
    const configuration = new Configuration(project, paths);
    this.problems = configuration.problems;
    const renamed: Owner[] = [];
    for (const file of files) {
      const [module] = modules.ownersIn(file);
      const names = configuration.namesFor(file.file);
      if (file.skimmed && names.isFile && !names.isLeftOut) this.unparsed.push(file.file);
      if (!module || has(module.facts.marks ?? [], MARKS.noTest)) continue;
      const isCollected = names.isFile || posix.basename(file.file) === 'tests.py';
      const before = this.runners.length;
      if (isCollected) this.addModule(module, names);
      // unittest is often told to load a module of any name, and then runs its test cases.
      if (isCollected || isTestCode(file.file) || /^test/.test(posix.basename(file.file)))
        this.addClasses(module, isCollected ? names : undefined);
      if (names.isLeftOut) for (const runner of this.runners.slice(before)) runner.isLeftOut = true;
      if (names.isRenamed) renamed.push(module);
    }
    this.collected = new Set(this.runnersOf.keys());
    for (const module of renamed) {
      const names = configuration.usualNamesFor(module.file.file);
      if (!names.isFile) continue;
      const before = this.runners.length;
      this.addModule(module, names);
      this.addClasses(module, names);
      const added = this.runners.splice(before).filter(({ tests }) => tests.size > 0);
      // Whoever names the file wants to see all of it.
      for (const runner of added) if (!paths.includes(module.file.file)) runner.isMisnamed = true;
      this.runners.push(...added);
    }
  }

  private readonly functionsOf = memoize(({ file, index }: Owner) =>
    groupBy(
      file.tests.filter(({ declaration }) => declaration.type === index),
      ({ method }) => method,
    ),
  );

  private addModule(module: Owner, names: TestNames): void {
    const { file, facts } = module;
    const runner: Runner = { file, path: '', marks: facts.marks ?? [], tests: new Map() };
    for (const [name, definitions] of this.functionsOf(module))
      if (names.isFunction(name)) this.add(runner, name, definitions);
    for (const name of names.takesImported ? this.importedNames(file).filter((each) => names.isFunction(each)) : []) {
      const origin = this.modules.originOf(name, file);
      const [home] = origin && origin.file !== file ? this.modules.ownersIn(origin.file) : [];
      const definitions = home && this.functionsOf(home).get(origin?.name ?? '');
      if (definitions) this.add(runner, name, definitions);
    }
    this.runners.push(runner);
  }

  private importedNames(file: FileFacts): string[] {
    const whole = file.wildcards.flatMap((module) => this.modules.fileOf(module, file.file) ?? []);
    return [
      ...Object.keys(file.exports),
      ...whole.flatMap(({ types }) => types.flatMap((type, at) => (at === 0 ? (type.signatures ?? []) : type.name))),
    ];
  }

  /** Without `names`, pytest does not collect the module. */
  private addClasses(module: Owner, names: TestNames | undefined): void {
    const { modules } = this;
    const nestedIn = (outer: Owner): Owner[] =>
      modules.ownersIn(outer.file).filter(({ facts }) => facts.fqcn === `${outer.facts.fqcn}.${facts.name}`);
    const visit = (owner: Owner, path: string, around: Mark[]): void => {
      const lineage = modules.lineage(owner);
      const own = lineage.flatMap(({ facts }) => facts.marks ?? []);
      const choice = own.find(({ name }) => name === MARKS.noTest || name === MARKS.isTest)?.name;
      const isCase = modules.foreignBases(owner).some((base) => TEST_CASE.test(base));
      const isPlain = names?.isClass(path.slice(path.lastIndexOf('.') + 1)) === true && !has(own, MARKS.hasConstructor);
      if (choice === MARKS.noTest || !(isCase || isPlain || (names && choice))) return;

      const runner: Runner = { file: module.file, path, marks: [...own, ...around], tests: new Map() };
      const hidden = new Set<string>();
      for (const each of lineage) {
        for (const [name, definitions] of this.functionsOf(each))
          if (!hidden.has(name) && (isCase ? name.startsWith('test') : (names?.isFunction(name) ?? false)))
            this.add(runner, name, definitions);
        for (const name of each.facts.signatures ?? []) hidden.add(name);
      }
      this.runners.push(runner);
      if (!isCase) for (const inner of nestedIn(owner)) visit(inner, `${path}.${inner.facts.name}`, runner.marks);
    };

    for (const owner of nestedIn(module)) visit(owner, owner.facts.name, module.facts.marks ?? []);
    for (const name of names?.takesImported
      ? new Set(this.importedNames(module.file).filter((each) => /^\p{Lu}/u.test(each)))
      : []) {
      const origin = modules.originOf(name, module.file);
      const owner = origin && origin.file !== module.file ? modules.classAt(origin) : undefined;
      if (owner) visit(owner, name, module.facts.marks ?? []);
    }
  }

  private add(runner: Runner, name: string, definitions: TestFacts[]): void {
    if (definitions.some((test) => this.collected.has(test))) return;
    const last = definitions.findLastIndex((each) => !has(marksOn(each), MARKS.conditional));
    const running = definitions.slice(Math.max(last, 0));
    runner.tests.set(name, running);
    for (const test of definitions)
      if (running.includes(test)) append(this.runnersOf, test, runner);
      else this.runnersOf.set(test, []);
  }
}

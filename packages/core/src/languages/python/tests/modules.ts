/** Which module, class or function a name means. The search path is not known, so the nearest match wins. */
import { posix } from 'node:path';
import type { FileFacts, Helper, TypeFacts } from '../../../model/facts.ts';
import { best, groupBy, memoize, once, ownValue, reachable } from '../../../support/collections.ts';
import { ancestors } from '../../../support/paths.ts';
import { lastPart } from '../../../support/text.ts';
import type { LinkContext } from '../../language.ts';
import { dottedName } from '../paths.ts';

/** A module or a class. */
export interface Owner {
  facts: TypeFacts;
  file: FileFacts;
  index: number;
}

/** Where a name is declared, and what it is called there. */
export interface Origin {
  file: FileFacts;
  name: string;
}

const MOST_STEPS = 12;

export class Modules {
  readonly byPath: Map<string, FileFacts>;
  /** Files that a name has led to, and that are not parsed. */
  readonly missed = new Set<string>();
  private readonly inScan: Map<string, string[]>;

  constructor(private readonly context: LinkContext) {
    this.byPath = new Map(context.files.map((facts) => [facts.file, facts]));
    this.inScan = byModuleName([...this.byPath.keys()]);
  }

  private readonly outside = once(() => byModuleName(this.context.unread().filter((file) => file.endsWith('.py'))));

  /** All files, scanned or not, whose dotted path ends so. */
  endingIn(dotted: string): string[] {
    const named = [this.inScan, this.outside()].flatMap((files) => files.get(lastPart(dotted)) ?? []);
    return [...new Set(named)].filter((file) => `.${dottedName(file)}`.endsWith(`.${dotted}`));
  }

  /** The file that an import names. Undefined if it is not the project's. */
  pathOf(module: string, importer: string): string | undefined {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    if (dots > 0) {
      const path = posix.join(importer, '../'.repeat(dots), module.slice(dots).replaceAll('.', '/')).replace(/\/$/, '');
      return [`${path}.py`, posix.join(path, '__init__.py')].find((file) => this.context.project.exists(file));
    }
    const found = this.importable(module);
    if (found.length < 2) return found[0];
    const near = new Set(ancestors(importer));
    return best(found, (file) => ancestors(file).filter((folder) => near.has(folder)).length + 1)[0];
  }

  /** A folder with `__init__.py` is a package, and so is not on the search path. */
  private readonly importable = memoize((module: string): string[] => {
    const rootOf = (file: string): string =>
      posix.join(file.replace(/\/__init__\.py$/, ''), '../'.repeat(module.split('.').length)).replace(/\/$/, '');
    return this.endingIn(module).filter((file) => !this.context.project.exists(`${rootOf(file)}/__init__.py`));
  });

  fileOf(module: string, importer: string): FileFacts | undefined {
    const path = this.pathOf(module, importer);
    const facts = path === undefined ? undefined : this.byPath.get(path);
    if (path !== undefined && !facts) this.missed.add(path);
    return facts;
  }

  /** Follows a dotted name through imports. */
  originOf(dotted: string, file: FileFacts, steps = 0): Origin | undefined {
    const [first = '', ...rest] = dotted.split('.');
    if (steps > MOST_STEPS) return undefined;
    if (this.declared(file).has(first)) return { file, name: dotted };
    const imported = ownValue(file.exports, first);
    if (imported && 'from' in imported)
      return this.inModule(imported.from, imported.name === '*' ? rest : [imported.name, ...rest], file, steps + 1);
    for (const module of file.wildcards) {
      const origin = this.inModule(module, [first, ...rest], file, steps + 3);
      if (origin) return origin;
    }
    return undefined;
  }

  /** `names` may start with those of the module's submodules. */
  inModule(module: string, names: readonly string[], importer: FileFacts, steps = 0): Origin | undefined {
    for (let count = names.length - 1; count >= 0; count--) {
      const path = [module.replace(/\.$/, ''), ...names.slice(0, count)].join('.');
      const file = this.fileOf(count === 0 ? module : path, importer.file);
      const origin = file && this.originOf(names.slice(count).join('.'), file, steps);
      if (origin) return origin;
    }
    return undefined;
  }

  private readonly declared = memoize(
    ({ types: [module, ...classes] }: FileFacts) =>
      new Set([...(module?.signatures ?? []), ...classes.map(({ name }) => name)]),
  );

  readonly ownersIn = memoize((file: FileFacts): Owner[] => file.types.map((facts, index) => ({ facts, file, index })));

  classAt({ file, name }: Origin): Owner | undefined {
    const owners = this.ownersIn(file);
    const fqcn = `${file.types[0]?.fqcn ?? ''}.${name}`;
    return (
      owners.findLast(({ facts }) => facts.fqcn === fqcn) ?? owners.slice(1).find(({ facts }) => facts.name === name)
    );
  }

  /** One for each base as written; undefined for one that the scan does not hold. */
  readonly basesOf = memoize((owner: Owner): (Owner | undefined)[] =>
    owner.facts.bases.map((written) => {
      const origin = this.originOf(written, owner.file);
      const base = origin && this.classAt(origin);
      if (base !== owner) return base;
      // `class TestCase(TestCase)` extends the imported one.
      const imported = ownValue(owner.file.exports, written);
      const hidden =
        imported && 'from' in imported ? this.inModule(imported.from, [imported.name], owner.file) : undefined;
      return hidden && this.classAt(hidden);
    }),
  );

  /** A class and its bases, each before those that it extends, as Python looks methods up. */
  readonly lineage = memoize((owner: Owner): Owner[] => {
    const bases = (each: Owner): Owner[] => this.basesOf(each).flatMap((base) => base ?? []);
    const order: Owner[] = [];
    const seen = new Set<Owner>();
    const visit = (each: Owner): void => {
      if (seen.has(each)) return;
      seen.add(each);
      bases(each).reverse().forEach(visit);
      order.unshift(each);
    };
    // Bases first would overflow the stack on a chain that no one writes by hand.
    if (reachable([owner], bases).size > 500) return [...reachable([owner], bases)];
    visit(owner);
    return order;
  });

  /** The bases outside the scan, by the names that their modules give them. */
  foreignBases(owner: Owner): string[] {
    return this.lineage(owner).flatMap((each) =>
      each.facts.bases.flatMap((written, at) => {
        const imported = ownValue(each.file.exports, written);
        return this.basesOf(each)[at] ? [] : imported && 'name' in imported ? imported.name : lastPart(written);
      }),
    );
  }

  helpersOf({ file, index }: Owner, name: string): Helper[] {
    return file.helpers
      .filter((facts) => facts.type === index && facts.name === name)
      .map((facts) => ({ facts, file }));
  }
}

const byModuleName = (files: readonly string[]): Map<string, string[]> =>
  groupBy(files, (file) => lastPart(dottedName(file)));

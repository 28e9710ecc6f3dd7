import type { FileFacts, TypeFacts } from '../../../model/facts.ts';
import { append, groupBy, memoize, narrow, reachable } from '../../../support/collections.ts';
import { lastPart } from '../../../support/text.ts';

/** One declaration of a type. Names in it are looked up from here. */
export interface Part {
  facts: TypeFacts;
  file: FileFacts;
}

/** A type: one declaration, or the parts of a partial class. */
export interface Type extends Part {
  parts: Part[];
}

/** Where a file is compiled. Types of one name in two such places are two types. */
export interface Home {
  /** The folder of the project that builds it. */
  module: string;
  /** The folder of the files that are compiled with it. */
  sourceSet: string;
}

/** How one language's compiler finds a type. */
export interface Naming {
  /** The full names that a simple one may stand for outside any type, in tiers of which the first with a type wins. */
  tiers(name: string, from: Part): Iterable<string[]>;
  homeOf(file: string, namespace: string): Home;
}

const keyOf = ({ fqcn, arity }: TypeFacts): string => (arity ? `${fqcn}\`${arity}` : fqcn);
export const simpleName = (written: string): string =>
  written.includes('`') ? lastPart(written).replace(/`\d+$/, '') : lastPart(written);

/** Linking starts again whenever files are added, and those that were there are as they were. */
const knownAliases = new WeakMap<FileFacts, [alias: string, target: string][]>();

function aliasesIn(file: FileFacts): [alias: string, target: string][] {
  const { imports, globalImports } = file;
  let aliases = knownAliases.get(file);
  if (!aliases) {
    const types = globalImports ? { ...globalImports.types, ...imports?.types } : imports?.types;
    aliases = [];
    for (const alias in types) {
      const target = simpleName(types[alias] ?? '');
      if (alias !== target) aliases.push([alias, target]);
    }
    knownAliases.set(file, aliases);
  }
  return aliases;
}

/** The types of one platform across the scan. */
export class TypeIndex {
  /** Every simple name that was looked up, so that files which declare it can be parsed. */
  readonly asked = new Set<string>();
  private readonly byFqcn = new Map<string, Part[]>();
  private readonly byName = new Map<string, Part[]>();
  private readonly aliases = new Set<string>();
  private readonly bases = new Map<Type, Type[][]>();
  private readonly types = new Map<TypeFacts, Type>();
  private readonly lineages = new Map<Type, readonly Type[]>();
  /** How many types are having their bases looked up. Until then, what depends on those is not final. */
  private unsettled = 0;

  constructor(
    files: readonly FileFacts[],
    private readonly naming: Naming,
  ) {
    for (const file of files) {
      if (file.skimmed) continue;
      for (const [alias, target] of aliasesIn(file)) {
        this.aliases.add(alias);
        this.asked.add(target);
      }
      for (const facts of file.types) {
        const part = { facts, file };
        append(this.byFqcn, facts.fqcn, part);
        append(this.byName, facts.name, part);
      }
    }
  }

  /** The types of a full name, of any arity and in any module. */
  readonly withFqcn = memoize((fqcn: string): Type[] => {
    const declared = this.byFqcn.get(fqcn) ?? [];
    if (declared.length < 2) return declared.map(({ facts, file }) => ({ facts, file, parts: declared }));
    // Branches of `#if` can declare one type twice in a file.
    const identity = (part: Part): string =>
      `${keyOf(part.facts)} ${part.facts.isPartial && declared.length > 1 ? this.homeOf(part).module : part.file.file}`;
    return [...groupBy(declared, identity).values()].flatMap((parts) => (parts[0] ? { ...parts[0], parts } : []));
  });

  withName(name: string): Type[] {
    return [...new Set(this.byName.get(name)?.map((part) => this.typeOf(part)))];
  }

  all(): Type[] {
    return [...this.byFqcn.keys()].flatMap(this.withFqcn);
  }

  typeOf(part: Part): Type {
    let type = this.types.get(part.facts);
    if (!type) {
      type = this.withFqcn(part.facts.fqcn).find(({ parts }) => parts.some(({ facts }) => facts === part.facts));
      this.types.set(part.facts, (type ??= { ...part, parts: [part] }));
    }
    return type;
  }

  homeOf({ file, facts }: Part): Home {
    return this.naming.homeOf(file.file, facts.namespace);
  }

  outerOf({ facts: { fqcn, name }, file }: Part): Type | undefined {
    const outer = fqcn.slice(0, -name.length - 1);
    return this.withFqcn(outer).find(({ parts }) => parts.some((part) => part.file === file));
  }

  /** What a name means where it is written. Several types mean that only the build knows which. */
  resolve(written: string, from: Part): readonly Type[] {
    return this.resolveWithin(this.typeOf(from), written, from);
  }

  private resolveWithin(within: Type | undefined, written: string, from: Part): readonly Type[] {
    const name = simpleName(written);
    const dot = written.indexOf('.');
    this.asked.add(name);
    if (dot >= 0) this.asked.add(simpleName(written.slice(0, dot)));
    if (!this.byName.has(name) && !this.aliases.has(written)) return [];

    const [first = '', ...rest] = written.split('.');
    for (let scope = within; scope; scope = this.outerOf(scope))
      for (const { facts } of this.lineage(scope)) {
        const members = this.visible([`${facts.fqcn}.${written}`], from);
        if (members.length > 0) return members;
      }
    for (const tier of this.naming.tiers(first, from)) {
      const found = this.visible(
        tier.map((start) => [start, ...rest].join('.')),
        from,
      );
      if (found.length > 0) return found;
    }
    return rest.length > 0 ? this.visible([written], from) : [];
  }

  /** What each of its bases may be: none is outside the scan, several is ambiguous. */
  basesOf(type: Type): Type[][] {
    let bases = this.bases.get(type);
    if (!bases) {
      // Stored first, as code that does not compile may inherit from itself.
      this.bases.set(type, []);
      this.unsettled++;
      // A type's own members are not in scope where it names its bases.
      bases = type.parts.flatMap((part) =>
        part.facts.bases.map((written) =>
          this.resolveWithin(this.outerOf(part), written, part).filter((base) => base !== type),
        ),
      );
      this.bases.set(type, bases);
      this.unsettled--;
    }
    return bases;
  }

  /** A type, then the bases that are known for certain, nearest first. */
  lineage(type: Type): readonly Type[] {
    const lineage = this.lineages.get(type) ?? [
      ...reachable([type], (each) => this.basesOf(each).flatMap((may) => (may.length === 1 ? may : []))),
    ];
    if (this.unsettled === 0) this.lineages.set(type, lineage);
    return lineage;
  }

  /** The same with every type that an ambiguous base may be. */
  possibleLineage(type: Type): Type[] {
    return [...reachable([type], (each) => this.basesOf(each).flat())];
  }

  /** A type and those that enclose it, nearest first. */
  enclosing(type: Type): Type[] {
    return [...reachable([type], (each) => [this.outerOf(each) ?? each])];
  }

  /** A module's own type hides a namesake in a module that it depends on. */
  private visible(names: string[], from: Part): readonly Type[] {
    const types = [...new Set(names)].flatMap((name) => {
      if (!name.includes('`')) return this.byFqcn.has(name) ? this.withFqcn(name) : [];
      const fqcn = name.replace(/`\d+/g, '');
      const arity = /`(\d+)$/.exec(name)?.[1];
      const alike = this.byFqcn.has(fqcn) ? this.withFqcn(fqcn) : [];
      return arity ? alike.filter(({ facts }) => facts.arity === Number(arity)) : alike;
    });
    if (types.length < 2) return types;
    return narrow(
      narrow(types, ({ facts }) => !facts.arity),
      ({ parts }) => parts.some(({ file }) => file === from.file),
      (type) => this.homeOf(type).sourceSet === this.homeOf(from).sourceSet,
      (type) => this.homeOf(type).module === this.homeOf(from).module,
    );
  }
}

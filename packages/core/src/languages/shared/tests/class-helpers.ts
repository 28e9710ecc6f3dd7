/** Which methods a call may run, where methods belong to classes. */
import type { FileFacts, FindHelpers, Helper, TypeFacts } from '../../../model/facts.ts';
import type { CheckRules } from '../../../model/library.ts';
import { append, groupBy, memoize, narrow } from '../../../support/collections.ts';
import { isCapitalised, typeOf } from '../../../syntax/scope.ts';
import { CHECKING_CLASS, EVIDENTLY_CHECKS, HARMLESS, MAY_CHECK, PAGE_OBJECT } from '../../../vocabulary/helpers.ts';
import type { Dialect } from './dialect.ts';
import { type Part, simpleName, type Type, type TypeIndex } from './type-index.ts';

/** The class that stands for the functions of a package that belong to none. */
export const TOP_LEVEL = 'TopLevel';

/** Static calls on a `platformClass` are never helpers, and there are very many of them. */
export const foreignMethod =
  (platformClass: RegExp): CheckRules['foreignCall'] =>
  ({ links, variable, qualifier = '' }, index, isLast) => {
    const name = links[index]?.name ?? '';
    if (index === 0) {
      if (HARMLESS.test(name)) return undefined;
      if (variable?.imported) return { name, owner: variable.imported.from };
      return variable && !MAY_CHECK.test(name) ? undefined : { name };
    }
    const receiver = links.slice(0, index);
    const first = receiver[0]?.name ?? '';
    const last = receiver.at(-1)?.name ?? '';
    const isPath = !variable && first !== '' && receiver.every(({ call }) => !call) && isCapitalised(last);
    // `Outer.Inner.check()` cannot be told from a call on a static field, so its name must say more.
    if (isPath && (index === 1 || MAY_CHECK.test(name) || !isCapitalised(receiver[1]?.name ?? '')))
      return platformClass.test(last)
        ? undefined
        : { name, owner: qualifier + receiver.map((link) => link.name).join('.') };
    const made = index > 1 ? undefined : receiver[0]?.call?.form === 'new' ? first : typeOf(variable);
    const mayCheck = isLast || (MAY_CHECK.test(name) && name !== 'then') || PAGE_OBJECT.test(made ?? '');
    return mayCheck ? { name, owner: made ?? '' } : undefined;
  };

export function classHelpers(dialect: Dialect, types: TypeIndex, files: readonly FileFacts[]): FindHelpers {
  const byName = new Map<string, (Helper & { owner: Type })[]>();
  for (const file of files)
    for (const facts of file.helpers) {
      const declaring = file.types[facts.type ?? -1];
      if (declaring) append(byName, facts.name, { facts, file, owner: types.typeOf({ facts: declaring, file }) });
    }
  const production = new Set(files.flatMap(({ skimmed }) => skimmed?.declares ?? []));
  const isScanned = memoize((written: string): boolean => {
    const name = simpleName(written);
    return production.has(name) || types.withName(name).length > 0;
  });
  const lineageOf = memoize((type: Type) => new Set(types.lineage(type)));
  const possibleLineageOf = memoize((type: Type) => new Set(types.possibleLineage(type)));

  /** The readings of a method of a type. Overloads and what it overrides make one. */
  const membersOf = (type: Type, name: string): Helper[][] => {
    const possible = byName.get(name)?.filter(({ owner }) => possibleLineageOf(type).has(owner)) ?? [];
    const certain = possible.filter(({ owner }) => lineageOf(type).has(owner));
    return certain.length > 0 ? [certain] : [...groupBy(possible, ({ owner }) => owner).values()];
  };

  const siteOf = memoize((file: FileFacts) =>
    memoize((facts: TypeFacts) => {
      const from: Part = { facts, file };
      const around = types.enclosing(types.typeOf(from));
      const resolve = memoize((written: string) => types.resolve(written, from));
      const statics = file.imports?.statics ?? [];
      const bases = around
        .flatMap((type) => types.lineage(type))
        .flatMap(({ parts }) => parts.flatMap((part) => part.facts.bases));
      const mayLeaveScan =
        bases.some((base) => !isScanned(base) && !dialect.harmlessBase.test(simpleName(base))) ||
        statics.some((owner) => !isScanned(owner) && !dialect.harmlessImport.test(simpleName(owner)));
      return { from, around, resolve, statics, mayLeaveScan };
    }),
  );

  /** Where the receiver's type is not known, every method of the name in reach is a reading. */
  const anywhere = (helpers: readonly (Helper & { owner: Type })[], from: Part): Helper[][] => {
    const near = narrow(
      helpers,
      ({ file }) => file === from.file,
      ({ owner }) => types.homeOf(owner).module === types.homeOf(from).module,
    );
    return [...groupBy(near, ({ owner }) => owner).values()];
  };

  return ({ name, owner }, file, type) => {
    const facts = file.types[type ?? -1];
    if (!facts) return 'outside';
    const { from, around, resolve, statics, mayLeaveScan } = siteOf(file)(facts);
    const named = byName.get(name) ?? [];
    const inTypes = (written: string): Helper[][] => {
      const readings = named.length > 0 ? resolve(written).map((each) => membersOf(each, name)) : [];
      // A namesake without the method is a reading too, in which nothing is checked.
      return readings.some((each) => each.length > 0)
        ? readings.flatMap((each) => (each.length > 0 ? each : [[]]))
        : [];
    };

    // `fixture.Client.Check()` looks like a qualified class, and is a call on a field.
    const isField = !!owner && /^[^.]+\.\p{Lu}/u.test(owner) && resolve(owner).length === 0;
    if (owner && !isField) {
      const members = inTypes(owner);
      if (members.length > 0) return members;
      const extensions = named.filter((helper) => helper.facts.isExtension);
      if (extensions.length > 0) return anywhere(extensions, from);
      const inSubclasses = named.filter((helper) => resolve(owner).some((base) => lineageOf(helper.owner).has(base)));
      if (inSubclasses.length > 0) return anywhere(inSubclasses, from);
      const isKnown = resolve(owner).length > 0 || production.has(simpleName(owner));
      return isKnown && !CHECKING_CLASS.test(simpleName(owner)) ? [] : 'outside';
    }
    if (owner !== undefined)
      return named.length > 0 && name.toLowerCase() !== 'verify' ? anywhere(named, from) : 'outside';

    const found = [...around.map((each) => membersOf(each, name)), ...statics.map(inTypes)];
    return (
      found.find((readings) => readings.length > 0) ?? (mayLeaveScan || EVIDENTLY_CHECKS.test(name) ? 'outside' : [])
    );
  };
}

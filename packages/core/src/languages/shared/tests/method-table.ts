import type { NamedReference } from '../../../model/reference.ts';
import { append, groupBy, narrow, once, unique } from '../../../support/collections.ts';
import type { Dialect } from './dialect.ts';
import { freeNamesOf, type MethodName, methodNameOf, sameTypes } from './result-names.ts';
import type { Method, TestClasses } from './test-classes.ts';
import { isTelling, TitleIndex } from './title-patterns.ts';

export interface Reading {
  methods: readonly Method[];
  /** It is one of `methods`. */
  isSure: boolean;
  /** It bears a method's name or display name. */
  isNamed: boolean;
}

/** The tests that one class runs, by the names under which they may be reported. */
export class MethodTable {
  private readonly named = new Map<string, Method[]>();
  private readonly aliased = new Map<string, Method[]>();
  /** Tests whose executions bear names of their own, which may be another test's. */
  private readonly namers: Method[];
  private readonly rowNames: TitleIndex<Method>;

  constructor(
    methods: readonly Method[],
    private readonly classes: TestClasses,
    private readonly dialect: Dialect,
  ) {
    for (const method of methods) {
      const { method: name } = method.test;
      append(this.named, name, method);
      // Frameworks offer to show underscores as spaces.
      const spaced = name.includes('_') ? [name.replaceAll('_', ' ').trim()] : [];
      for (const alias of unique([...(classes.describe(method)?.aliases ?? []), ...spaced]))
        append(this.aliased, alias, method);
    }
    this.namers = methods.filter((method) => classes.describe(method)?.rowName);
    this.rowNames = new TitleIndex(this.namers, (method) => classes.describe(method)?.rowName ?? []);
  }

  byName(name: string): Method[] {
    return unique([...this.byMethodName(name), ...this.byAlias(name)]);
  }

  /** `siblings` are all of one file's references to the class, which show how that file spells names. */
  reader(siblings: readonly NamedReference[]): (reference: NamedReference) => Reading {
    const bareNames = once(() => this.meaningOfBareNames(siblings));
    const ranWhole = once(() => this.ranWhole(siblings));
    const counts = once(() => groupBy(siblings, ({ name }) => name));
    return ({ name, isMethodName }) => {
      const named = this.byMethodName(name);
      if (named.length > 0 && isMethodName) return { methods: named, isSure: true, isNamed: true };
      const own = unique([...named, ...this.byAlias(name)]);
      const rows = this.rowNames.find(name).filter((method) => !own.includes(method));
      if (own.length === 0) {
        const rowName = rows[0] && this.classes.describe(rows[0])?.rowName;
        return { methods: rows, isSure: rows.length === 1 && !!rowName && isTelling(rowName, 1), isNamed: false };
      }
      const isSpelledAsMethod = named.length > 0 && !this.parse(name)?.isBare;
      if (rows.length === 0 || isSpelledAsMethod) return { methods: own, isSure: true, isNamed: true };
      if (named.length === own.length && bareNames() === 'rows')
        return { methods: rows, isSure: false, isNamed: false };
      const isOwn = bareNames() === 'methods' || (ranWhole() && counts().get(name)?.length === 1);
      return { methods: isOwn ? own : [...own, ...rows], isSure: isOwn, isNamed: true };
    };
  }

  private parse(reported: string): MethodName | undefined {
    return freeNamesOf(reported).find(({ name }) => this.named.has(name)) ?? methodNameOf(reported);
  }

  private byMethodName(name: string): readonly Method[] {
    const parsed = this.parse(name);
    const named = this.named.get(parsed?.name ?? name) ?? [];
    const types = parsed?.isBare ? '' : parsed?.inParentheses;
    if (types === undefined || !this.dialect.reportsTypes) return named;
    const count = types ? types.split(',').length : 0;
    return narrow(
      named,
      ({ method }) => sameTypes(method.parameterTypes, types),
      ({ method }) => method.parameterTypes.length === count,
    );
  }

  /** A row's arguments or number may follow the name. */
  private byAlias(name: string): Method[] {
    const ends = [name.length, ...Array.from(name.slice(0, 1000).matchAll(/ ?[([]/g), ({ index }) => index)];
    return ends.flatMap((end) => this.aliased.get(name.slice(0, end)) ?? []);
  }

  /** Where methods are written `m()`, a bare name is a row's. Where all rows bear their method's name, it is not. */
  private meaningOfBareNames(siblings: readonly NamedReference[]): 'methods' | 'rows' | undefined {
    const spelled = siblings.filter(({ name }) => this.parse(name)?.isBare === false);
    if (
      this.dialect.reportsTypes &&
      spelled.some(({ name }) => name.endsWith('()') && this.named.has(name.slice(0, -2)))
    )
      return 'rows';
    const seen = new Set(spelled.flatMap(({ name }) => this.byMethodName(name)));
    return this.namers.every((method) => seen.has(method)) ? 'methods' : undefined;
  }

  /** Several tests that run once are all there, so a row of the same name would be a second result. */
  private ranWhole(siblings: readonly NamedReference[]): boolean {
    const seen = new Set(siblings.flatMap(({ name }) => this.byName(name)));
    const plain = [...this.named.values()].flat().filter((method) => !this.classes.describe(method)?.rowName);
    return plain.length > 1 && plain.every((method) => seen.has(method));
  }
}

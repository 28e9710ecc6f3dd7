/** The outlines of one platform's files, and which definitions a name may mean. */
import { posix } from 'node:path';
import type { Callee, FunctionOutline, Outline, Term } from '../model/outline.ts';
import type { FunctionRef, TypeRef, WebSupport } from '../model/wiring.ts';
import { append, best, groupBy, memoize, reachable } from '../support/collections.ts';
import { sharedFolders } from '../support/paths.ts';
import { lastPart } from '../support/text.ts';

/** A name that more functions bear says nothing of which is meant. */
const MOST_NAMESAKES = 3;

export type Definition = FunctionRef | TypeRef;

/** Those of a list in the order of the source that lie in a definition. */
export function inside<T>(
  items: readonly T[],
  offsetOf: (item: T) => number,
  { at, end }: { at: number; end: number },
): T[] {
  const firstFrom = (offset: number): number => {
    let low = 0;
    let high = items.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (offsetOf(items[middle] as T) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return items.slice(firstFrom(at), firstFrom(end));
}

export class Program {
  private readonly byPath: Map<string, Outline>;
  private readonly byFolder: Map<string, Outline[]>;
  private readonly functions = new Map<string, FunctionRef[]>();
  private readonly types = new Map<string, TypeRef[]>();
  private readonly heirs = new Map<string, TypeRef[]>();
  private readonly refs = new Map<FunctionOutline, FunctionRef>();
  private readonly resolve: (from: string, importer: string) => string[];

  constructor(
    readonly files: readonly Outline[],
    readonly support: WebSupport,
    read: (file: string) => string,
  ) {
    this.byPath = new Map(files.map((file) => [file.file, file]));
    this.byFolder = groupBy(files, ({ file }) => posix.dirname(file));
    this.resolve = support.resolver(files, read);
    for (const file of files) {
      for (const routine of file.functions)
        if (routine.name) append(this.functions, routine.name, this.refOf(file, routine));
      for (const type of file.types) {
        const ref = { file, type };
        append(this.types, type.name, ref);
        for (const { name } of type.bases) append(this.heirs, lastPart(name), ref);
      }
    }
  }

  /** The same object each time, so that it can be a key. */
  refOf(file: Outline, routine: FunctionOutline): FunctionRef {
    const ref = this.refs.get(routine) ?? { file, routine };
    this.refs.set(routine, ref);
    return ref;
  }

  readonly typesIn = memoize((file: Outline): TypeRef[] =>
    file.types.flatMap((type) => this.types.get(type.name)?.find((ref) => ref.type === type) ?? []),
  );

  modulesOf(from: string, importer: Outline): Outline[] {
    return this.resolve(from, importer.file).flatMap((file) => this.byPath.get(file) ?? []);
  }

  /** The files whose names a file sees without an import. */
  neighboursOf(file: Outline): readonly Outline[] {
    return this.support.sharesFolder ? (this.byFolder.get(posix.dirname(file.file)) ?? []) : [file];
  }

  readonly importsOf = memoize(
    (file: Outline) => new Map(file.imports.flatMap((each) => (each.local ? [[each.local, each] as const] : []))),
  );

  functionsNamed(name: string): readonly FunctionRef[] {
    return this.functions.get(name) ?? [];
  }

  /** The nearest of that name. None if the file imports the name from a library. */
  typesNamed(written: string, near: Outline): TypeRef[] {
    const name = lastPart(written);
    const imported = this.importsOf(near).get(written.split('.')[0] ?? '');
    const homes = imported ? this.modulesOf(imported.from, near) : [];
    const all =
      this.types.get(
        imported && imported.name !== '*' && imported.name !== 'default' && written === name ? imported.name : name,
      ) ?? [];
    if (
      imported &&
      homes.length === 0 &&
      (!this.support.sharesTypes || !all.some(({ file }) => imported.from.startsWith(file.namespace)))
    )
      return [];
    return best(all, ({ file }) =>
      file === near ? 1000 : homes.includes(file) ? 900 : 1 + sharedFolders(file.file, near.file),
    );
  }

  readonly lineage = memoize((start: TypeRef): TypeRef[] => [
    ...reachable([start], ({ file, type }) =>
      type.bases.flatMap(({ name }) =>
        this.typesNamed(name, file)
          .filter((base) => base.type !== type)
          .slice(0, 1),
      ),
    ),
  ]);

  /** The parts of a type, and the functions that are declared outside it, count too. */
  readonly methodsOf = memoize((ref: TypeRef): FunctionRef[] =>
    this.support.sharesFolder
      ? this.neighboursOf(ref.file).flatMap((file) =>
          file.functions.filter(({ owner }) => owner === ref.type.name).map((routine) => this.refOf(file, routine)),
        )
      : ref.type.methods.flatMap((index) => {
          const routine = ref.file.functions[index];
          return routine ? this.refOf(ref.file, routine) : [];
        }),
  );

  method(type: TypeRef, name: string): FunctionRef[] {
    for (const each of this.lineage(type)) {
      const found = this.methodsOf(each).filter(({ routine }) => routine.name === name);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** The type whose code stands at an offset. */
  typeAt(file: Outline, at: number): TypeRef | undefined {
    const declared = this.typesIn(file).findLast(({ type }) => type.at <= at && at < type.end);
    if (declared ?? !this.support.sharesFolder) return declared;
    const owner = file.functions.find((each) => each.owner && each.at <= at && at < each.end)?.owner;
    return owner ? this.typesNamed(owner, file)[0] : undefined;
  }

  /** What a module offers under a name, through any number of modules that pass it on. */
  private exported(files: readonly Outline[], name: string, depth = 0): FunctionRef[] {
    return files.flatMap((file) => {
      const written = file.exports.find((each) => each.name === name);
      const local = nameIn(written?.value) ?? name;
      const own = this.functionsNamed(local).filter((ref) => ref.file === file && !ref.routine.owner);
      if (own.length > 0 || depth > 4) return own;
      const imported = written?.imported ?? this.importsOf(file).get(local);
      const sources = imported
        ? [imported]
        : file.exports.flatMap((each) => (each.name === '*' && each.imported ? { ...each.imported, name } : []));
      return sources.flatMap((source) => this.exported(this.modulesOf(source.from, file), source.name, depth + 1));
    });
  }

  /** The functions that a call may run. `library` is the module, if it is known to be one's. */
  calleesOf(
    { name, on, at }: Callee,
    file: Outline,
  ): { found: readonly FunctionRef[]; library?: string; isGuess?: true } {
    const namesakes = this.functionsNamed(name);
    const imported = this.importsOf(file).get(on ?? name);
    if (imported) {
      const modules = this.modulesOf(imported.from, file);
      const inner =
        on === undefined ? [] : this.modulesOf(this.support.submodule?.(imported.from, imported.name) ?? '', file);
      const found = this.exported(
        [...modules, ...inner],
        on === undefined ? (imported.name === '*' ? 'default' : imported.name) : name,
      );
      if (found.length > 0) return { found };
      if (modules.length + inner.length === 0 && this.typesNamed(on ?? lastPart(imported.from), file).length === 0)
        return { found: [], library: imported.from };
    }
    if (namesakes.length === 0) return { found: [] };
    if (on === undefined || on === 'this' || on === 'super') {
      const around = this.typeAt(file, at);
      const methods = around && (on !== undefined || this.support.sharesTypes) ? this.method(around, name) : [];
      const neighbours = this.neighboursOf(file);
      const found =
        methods.length > 0 ? methods : namesakes.filter((ref) => neighbours.includes(ref.file) && !ref.routine.owner);
      if (found.length > 0) return { found };
    } else {
      const types = on
        ? this.typesNamed(
            on.replace(/^_?[a-z]/, (first) => first.slice(-1).toUpperCase()),
            file,
          )
        : [];
      const found = types
        .flatMap((type) => [type, ...(this.heirs.get(type.type.name) ?? [])])
        .flatMap((type) => this.method(type, name));
      if (found.length > 0) return { found };
    }
    return namesakes.length > MOST_NAMESAKES || !/[a-z][A-Z_]/.test(name)
      ? { found: [] }
      : { found: namesakes, isGuess: true };
  }
}

const nameIn = (term: Term | undefined): string | undefined => (term?.is === 'name' ? term.name : undefined);

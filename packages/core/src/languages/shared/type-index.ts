import type { FileFacts, TypeFacts } from '../../model/facts.ts';
import { append, memoize } from '../../support/collections.ts';

/** The types of one language across the scan. Names resolve without a compiler, by nearness. */
export class Hierarchy {
  private readonly byName = new Map<string, TypeFacts[]>();
  private readonly byFqcn = new Map<string, TypeFacts[]>();

  constructor(files: readonly FileFacts[]) {
    for (const { types } of files)
      for (const type of types) {
        append(this.byName, type.name, type);
        append(this.byFqcn, type.fqcn, type);
      }
  }

  /** The declarations of a type: several for a partial class. */
  parts(fqcn: string): TypeFacts[] {
    return this.byFqcn.get(fqcn) ?? [];
  }

  named(name: string): TypeFacts[] {
    return this.byName.get(name) ?? [];
  }

  /** The type of that simple name whose full name shares the most with `from`. */
  find(name: string, from: string): TypeFacts | undefined {
    let best: TypeFacts | undefined;
    let bestShared = -1;
    for (const type of this.named(name)) {
      const shared = sharedLength(type.fqcn, from);
      if (shared > bestShared) [best, bestShared] = [type, shared];
    }
    return best;
  }

  /** A type's parts, then those of its bases, nearest first. */
  readonly lineage = memoize((fqcn: string): TypeFacts[] => {
    const found = new Set(this.parts(fqcn));
    for (const type of found)
      for (const name of type.bases) {
        const others = this.named(name).filter((base) => base.fqcn !== type.fqcn);
        const base = others.length === 1 ? others[0] : this.find(name, type.fqcn.slice(0, -type.name.length));
        if (base) for (const part of this.parts(base.fqcn)) found.add(part);
      }
    return [...found];
  });

  /** The lineage of a type, then of each type that encloses it. */
  readonly surroundings = memoize((fqcn: string): TypeFacts[] => {
    const outer = fqcn.slice(0, Math.max(0, fqcn.lastIndexOf('.')));
    return [...this.lineage(fqcn), ...(this.byFqcn.has(outer) ? this.surroundings(outer) : [])];
  });
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

export function unique<V>(values: Iterable<V>): V[] {
  return [...new Set(values)];
}

export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  return remembering(new Map<K, V>(), compute);
}

const passing: Map<unknown, unknown>[] = [];

/** For a module's own memo, which would otherwise grow with every scan of a watching process. */
export function memoizeForScan<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  passing.push(known);
  return remembering(known, compute);
}

export function releaseScanMemos(): void {
  for (const known of passing) known.clear();
}

function remembering<K, V>(known: Map<K, V>, compute: (key: K) => V): (key: K) => V {
  return (key) => {
    const found = known.get(key);
    if (found !== undefined || known.has(key)) return found as V;
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}

/** Consecutive parts, small enough that their text costs little memory. */
export function* slicesOf<V>(values: readonly V[], size = 500): Generator<V[]> {
  for (let start = 0; start < values.length; start += size) yield values.slice(start, start + size);
}

export function once<V>(compute: () => V): () => V {
  let known: [V] | undefined;
  return () => (known ??= [compute()])[0];
}

/** The values that pass the first test that any passes; all of them if none does. */
export function narrow<V>(values: readonly V[], ...tests: ((value: V) => boolean)[]): readonly V[] {
  for (const test of values.length > 1 ? tests : []) {
    const passed = values.filter(test);
    if (passed.length > 0) return passed;
  }
  return values;
}

/** The values with the highest score, if that is above zero. */
export function best<V>(values: readonly V[], scoreOf: (value: V) => number): V[] {
  const scores = values.map(scoreOf);
  const highest = scores.reduce((most, score) => Math.max(most, score), 0);
  return highest > 0 ? values.filter((_, at) => scores[at] === highest) : [];
}

/** `start` and all that can be reached from it, nearest first. No recursion, as chains can be long. */
export function reachable<V>(start: Iterable<V>, next: (value: V) => Iterable<V>): Set<V> {
  const found = new Set(start);
  for (const value of found) for (const other of next(value)) found.add(other);
  return found;
}

/** Users' names are keys here, and one may be `constructor`. */
export function ownValue<V>(record: Record<string, V> | undefined, key: string): V | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** How many of the sorted numbers are less than `limit`. */
export function countBelow(sorted: readonly number[], limit: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

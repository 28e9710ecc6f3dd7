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
  const known = new Map<K, V>();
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

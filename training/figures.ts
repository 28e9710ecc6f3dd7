export function share<T>(items: readonly T[], holds: (item: T) => boolean): string {
  return `${((100 * items.filter(holds).length) / items.length).toFixed(1)}% of ${items.length}`;
}

export function f1<T>(items: readonly T[], isTrue: (item: T) => boolean, isSaid: (item: T) => boolean): number {
  const said = items.filter(isSaid);
  return (2 * said.filter(isTrue).length) / (said.length + items.filter(isTrue).length);
}

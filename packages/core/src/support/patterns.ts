/** The patterns that people type for names. */

/** Tests for one of these names, in which `*` stands for any characters. */
export function nameTest(names: readonly string[]): (name: string) => boolean {
  const plain = new Set(names.filter((name) => !name.includes('*')));
  const globs = names.filter((name) => !plain.has(name)).map((name) => starSource(name, '.*'));
  if (globs.length === 0) return (name) => plain.has(name);
  const pattern = new RegExp(`^(?:${globs.join('|')})$`);
  return (name) => plain.has(name) || pattern.test(name);
}

const starSource = (name: string, star: string): string => name.replace(/[^\w*]/g, '\\$&').replaceAll('*', star);

/** Tests whether a dotted name ends in one of these: `checkDenied()`, `Contract.*`, `*.mustEqual`. A `*` stays within one part. */
export function dottedNameTest(names: readonly string[]): (dotted: string) => boolean {
  if (names.length === 0) return () => false;
  const pattern = new RegExp(
    `(?:^|\\.)(?:${names.map((name) => starSource(name.replace(/\(\)$/, ''), '[^.]*')).join('|')})$`,
  );
  return (dotted) => pattern.test(dotted);
}

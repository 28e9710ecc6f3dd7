export const dotted = (outer: string, name: string): string => (outer ? `${outer}.${name}` : name);

/** `global::A.Base<K, List<V>>(x)` gives ``A.Base`2``. */
export function typeReference(written: string): string {
  let name = written.replace(/\s|\w+::/g, '');
  for (let shorter; name !== (shorter = name.replace(/<[^<>]*>/, arityOf));) name = shorter;
  return name.replace(/\([^]*/, '');
}

const arityOf = (list: string): string => `\`${list.replace(/\([^()]*\)/g, '').split(',').length}`;

/** The test frameworks' own attributes for a test. */
export const MARKER = /^(Fact|Theory|Test|TestCase|TestCaseSource|TestMethod|DataTestMethod)$/;

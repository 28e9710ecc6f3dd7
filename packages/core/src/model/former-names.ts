/**
 * The names that the Java tool gives a class: for `p.Outer.Inner` both `p.Outer` and `p.Inner`, and for
 * a file its path from the scanned folder.
 */
export function formerNames(fqcn: string, sourceRoot = '.'): string[] {
  const parts = fqcn.split('.');
  const outermost = parts.findIndex((part) => /^\p{Lu}/u.test(part));
  const classes = outermost < 0 ? [] : parts.slice(outermost);
  const prefix = `${sourceRoot.replaceAll('/', '.')}.`;
  return [
    ...(classes.length > 1 ? classes.map((name) => [...parts.slice(0, outermost), name].join('.')) : []),
    ...(fqcn.startsWith(prefix) ? [fqcn.slice(prefix.length)] : []),
  ];
}

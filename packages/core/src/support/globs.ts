/** The globs that people type. */
import picomatch from 'picomatch';

/** A glob may name a folder. */
export const codeTest = (globs: readonly string[]): ((file: string) => boolean) =>
  picomatch(
    globs.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]),
    { dot: true },
  );

/** Matches project paths. As in `.gitignore`, a glob without a slash applies at any depth. */
export function excluder(globs: readonly string[]): (file: string) => boolean {
  const patterns = globs.flatMap((typed) => {
    const glob = typed.replaceAll('\\', '/').replace(/^\.?\/|\/$/g, '');
    const anchored = /[\\/]./.test(typed) ? glob : `**/${glob}`;
    return [anchored, `${anchored}/**`];
  });
  return patterns.length > 0 ? picomatch(patterns, { dot: true }) : () => false;
}

export const isGlob = (name: string | undefined): name is string => /[*?[{]/.test(name ?? '');

/** In a name, a slash divides nothing, and the signs that picomatch takes from regular expressions are text. */
const asName = (text: string): string =>
  text.replace(/[/\\()|+@!"]/g, (sign) => String.fromCharCode(0xe000 + sign.charCodeAt(0)));

export function globTest(glob: string, isPath: boolean): (name: string) => boolean {
  if (isPath) return picomatch(glob.replace(/[()]/g, '\\$&'), { dot: true, nonegate: true });
  const matches = picomatch(asName(glob), { dot: true });
  return (name) => matches(asName(name));
}

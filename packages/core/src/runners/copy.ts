/** Compiled code is built in a copy of the project, so that nothing switched lands in the user's build output. */
import { constants, copyFileSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Place } from '../model/test-case.ts';
import { best, groupBy, unique } from '../support/collections.ts';
import { writeWhole } from '../support/files.ts';
import { gitWorkTree, isWithin, projectPath, resolved } from '../support/paths.ts';
import { runQuietly } from './hook.ts';

/** Beside a file that describes a build, these are its output. */
const BUILT = /^(?:target|build|\.gradle|\.kotlin)$/;
const BUILD_FILE = /^(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?)$/;
/** These are large, and hold nothing that is switched. */
const LINKED = /^(?:node_modules|\.?venv|\.tox)$/;

function copyFolder(
  from: string,
  to: string,
  root: string,
  copyRoot: string,
  isTracked: (folder: string) => boolean,
): void {
  mkdirSync(to, { recursive: true });
  const entries = readdirSync(from, { withFileTypes: true });
  const isBuild = entries.some(({ name }) => BUILD_FILE.test(name));
  for (const entry of entries) {
    const { name } = entry;
    const source = join(from, name);
    const target = join(to, name);
    if (
      name === '.git' ||
      copyRoot.startsWith(source + sep) ||
      (isBuild && BUILT.test(name) && !isTracked(projectPath(root, source)))
    )
      continue;
    if (entry.isSymbolicLink()) {
      const destination = resolve(from, readlinkSync(source));
      const inside = projectPath(root, destination);
      symlinkSync(isWithin('.', inside) ? join(copyRoot, inside) : destination, target);
    } else if (entry.isDirectory() && LINKED.test(name)) symlinkSync(source, target, 'junction');
    else if (entry.isDirectory()) copyFolder(source, target, root, copyRoot, isTracked);
    else if (entry.isFile()) copyFileSync(source, target, constants.COPYFILE_FICLONE);
  }
}

/** `files` are the project's code. `texts` take the place of files, or are added. */
export async function copyProject(
  root: string,
  to: string,
  files: readonly string[],
  texts: ReadonlyMap<string, string>,
): Promise<void> {
  // Builds ask git for the commit. This repository reads the user's objects, and writes none there.
  if (gitWorkTree(root) === root)
    await runQuietly('git', ['clone', '-q', '--shared', '--no-checkout', '--template=', root, to])
      .then(() => runQuietly('git', ['reset', '-q'], { cwd: to }))
      .catch(() => undefined);
  copyFolder(root, to, root, to, (folder) => files.some((file) => isWithin(folder, file)));
  for (const [file, text] of texts) {
    // A link may lead out of the copy.
    if (isWithin('.', projectPath(to, resolved(dirname(join(to, file)))))) writeWhole(join(to, file), [text]);
  }
}

/** The guards whose switches a compiler's output blames: for each error in a switched file, the nearest one above. */
export function blamedIn(output: string, guards: readonly (Place & { number: number })[]): number[] {
  const byName = groupBy(guards, ({ file }) => basename(file));
  const errors = stripVTControlCharacters(output).matchAll(
    /^(?:\[ERROR\] (?:file:\/\/)?|e: (?:file:\/\/)?)?(\S.*?\.(?:java|kt|go)):(?:\[| ?\()?(\d+)(?:[,:] ?\d+[\])]?:? |: error)/gm,
  );
  return unique(
    Array.from(errors).flatMap(([, path = '', line]) => {
      const inFile = (byName.get(basename(path)) ?? []).filter(
        ({ file }) => path.endsWith(file) || file.endsWith(path.replace(/^\.\//, '')),
      );
      const above = inFile.filter((guard) => guard.line <= Number(line));
      return (above.length > 0 ? best(above, (guard) => guard.line) : inFile).map(({ number }) => number);
    }),
  );
}

/** The guards whose switches stand in an error: a test has read the annotation's text, or Spring has found two that differ. */
export const quotedIn = (output: string): number[] =>
  unique(Array.from(output.matchAll(/methodatlas\.Guards\)\.allows\((\d+),/g), ([, number]) => Number(number)));

/** Whether the patterns of a control's `code` lead anywhere. */
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import { memoize } from '../support/collections.ts';
import { codeTest } from '../support/globs.ts';

const NO_CODE = ['**/node_modules', '.git'];

/** Only the folder that a pattern starts with is listed, and none outside the project. */
export function codeFinder(root: string): (glob: string) => boolean {
  const filesIn = memoize((folder: string) =>
    globSync('**', { cwd: join(root, folder), dot: true, followSymbolicLinks: false, ignore: NO_CODE }).map((file) =>
      posix.join(folder, file),
    ),
  );
  return memoize((glob: string) => {
    if (glob.startsWith('/') || glob.split('/').includes('..')) return false;
    const { base, negated, isGlob } = picomatch.scan(glob);
    if (negated) return true;
    const isMeant = codeTest([glob]);
    return existsSync(join(root, glob)) || (isGlob && filesIn(base).some((file) => isMeant(file)));
  });
}

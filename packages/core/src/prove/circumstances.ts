/** What tests may depend on besides the code: variables, and files such as `.env`, a database or an installed package. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { convertPathToPattern, globSync } from 'tinyglobby';
import type { Project } from '../config/project.ts';
import { projectPath } from '../support/paths.ts';
import { compareText, sha256 } from '../support/text.ts';

/** A package manager rewrites a file at the top of `node_modules` whenever it changes anything below. */
const WITHOUT_EFFECT = ['.git', '**/node_modules/*/**/*', '**/__pycache__', '**/*methodatlas*'];
const OF_THE_SHELL = /^(?:_|SHLVL|OLDPWD)$/;

/** A digest that stays the same while none of it is touched. `code` is known by its content, and left out. */
export function circumstancesOf({ root, cacheFolder }: Project, code: ReadonlyMap<string, unknown>): string {
  const own = cacheFolder ? [convertPathToPattern(projectPath(root, cacheFolder))] : [];
  const stamps = globSync('**', {
    cwd: root,
    dot: true,
    followSymbolicLinks: false,
    ignore: [...WITHOUT_EFFECT, ...own],
  })
    .filter((file) => !code.has(file))
    .map((file) => `${file} ${statSync(join(root, file), { throwIfNoEntry: false })?.ctimeMs ?? ''}`);
  const variables = Object.entries(process.env).flatMap(([name, value = '']) =>
    OF_THE_SHELL.test(name) ? [] : `${name}=${value}`,
  );
  return sha256([...stamps, ...variables].sort(compareText).join('\0'));
}

import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { describeError, UsageError } from './errors.ts';

export function projectPath(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/') || '.';
}

/** Whether a project path is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  if (folder === '.') return path !== '..' && !path.startsWith('../');
  return path === folder || path.startsWith(`${folder}/`);
}

/** A path and the folders above it, nearest first. */
export function ancestors(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [path, ...ancestors(parent)];
}

export function gitWorkTree(path: string): string | undefined {
  return ancestors(path).find((folder) => existsSync(join(folder, '.git')));
}

export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    throw new UsageError(`Cannot scan ${path}: ${describeError(error)}. Name a file or folder of the project.`);
  }
}

/** A path that opens from where the user stands. npm starts a script in its package's folder, and says where that was. */
export function shownPath(root: string, path: string): string {
  const { INIT_CWD, npm_lifecycle_event: script } = process.env;
  const isInProject = (folder: string): boolean => isWithin('.', projectPath(root, folder));
  const here = script && INIT_CWD && isInProject(INIT_CWD) ? INIT_CWD : process.cwd();
  const absolute = resolve(root, path);
  const near = projectPath(here, absolute);
  return near.startsWith('..') && !(isInProject(here) && isInProject(absolute)) ? absolute : near;
}

/** A project path's file name, up to its first dot. */
export function stemOf(file: string): string {
  return /([^/.]*)[^/]*$/.exec(file.slice(file.lastIndexOf('/') + 1))?.[1] ?? '';
}

export function sharedFolders(a: string, b: string): number {
  const first = a.split('/');
  const second = b.split('/');
  let count = 0;
  while (count < first.length - 1 && first[count] === second[count]) count++;
  return count;
}

/** A test file may be gone by the time it is looked at. */
export const resolved = (path: string): string => (existsSync(path) ? realPath(path) : path);

import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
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
    throw new UsageError(`Cannot scan ${path}: ${describeError(error)}.`);
  }
}

import { dirname, resolve } from 'node:path';
import { statSync } from 'node:fs';
import envPaths from 'env-paths';
import { ancestors, gitWorkTree, isWithin, projectPath, realPath } from '../support/paths.ts';
import { mergeOptions, readConfiguration } from './options.ts';
import type { Options } from './schema.ts';

export interface Project {
  /** Every path in every output is relative to this. */
  root: string;
  /** The working directory, or the runner's root. */
  cwd: string;
  /** Absolute, with links resolved. */
  paths: string[];
  options: Options;
  cacheFolder?: string;
}

/** The enclosing git work tree, else the working directory, else the scanned path. */
function rootOf(cwd: string, paths: string[]): string {
  const holdsAll = (folder: string): boolean => paths.every((path) => isWithin('.', projectPath(folder, path)));
  const [first = cwd] = paths;
  const workTree = gitWorkTree(first);
  const folders = ancestors(statSync(first).isDirectory() ? first : dirname(first));
  return [...(workTree ? [workTree] : []), cwd, ...folders].find(holdsAll) ?? cwd;
}

/** `given` has been through `checkOptions`. */
export async function openProject(
  workingDirectory: string,
  typedPaths: readonly string[],
  given: Options,
): Promise<Project> {
  const cwd = realPath(workingDirectory);
  const paths = typedPaths.map((path) => realPath(resolve(cwd, path)));
  const root = rootOf(cwd, paths);
  const options = mergeOptions(await readConfiguration(root, given.config), given);
  const fromEnvironment = process.env.METHODATLAS_CACHE_DIR;
  const usual = fromEnvironment ? resolve(fromEnvironment) : envPaths('methodatlas', { suffix: '' }).cache;
  return { root, cwd, paths, options, cacheFolder: options.noCache ? undefined : (options.cacheDir ?? usual) };
}

import { existsSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import envPaths from 'env-paths';
import { UsageError } from '../support/errors.ts';
import { ancestors, gitWorkTree, isWithin, projectPath, realPath } from '../support/paths.ts';
import type { Log } from '../support/terminal.ts';
import { mergeOptions, readConfiguration, usualConfiguration } from './options.ts';
import type { Options } from './schema.ts';

export interface Project {
  /** Every path in every output is relative to this. */
  root: string;
  /** The working directory, or the runner's root. */
  cwd: string;
  /** Absolute, with links resolved. */
  paths: string[];
  options: Options;
  /** Those of the configuration file alone. */
  configured: Options;
  /** Flags that change what counts as evidence, and that no commit holds. */
  unrecorded?: string[];
  /** The configuration file that was read. */
  configuration?: string;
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
  log?: Log,
): Promise<Project> {
  const cwd = realPath(workingDirectory);
  const paths = typedPaths.map((path) => realPath(resolve(cwd, path)));
  const root = rootOf(cwd, paths);
  const configuration = given.config ?? usualConfiguration(root);
  const configured = await readConfiguration(configuration);
  const options = mergeOptions(configured, given);
  const near = given.config
    ? undefined
    : ancestors(cwd)
        .filter((folder) => folder === cwd || isWithin('.', projectPath(root, folder)))
        .map(usualConfiguration)
        .find(Boolean);
  if (near && near !== configuration)
    log?.warn(
      `${projectPath(cwd, near)} is not used, as the project root is ${projectPath(cwd, root)} and the configuration is looked for there. To use it, name it with -config or the "config" option.`,
    );
  const { overrideFile } = options;
  if (configuration && overrideFile && !given.overrideFile && !existsSync(overrideFile)) {
    // The Java tool counts from the working directory.
    const other = resolve(cwd, relative(dirname(configuration), overrideFile));
    if (other !== overrideFile)
      throw new UsageError(
        `The override file ${overrideFile} does not exist. A path in the configuration counts from its folder, and not from the working directory, where it would be ${other}.`,
      );
  }
  const fromEnvironment = process.env.METHODATLAS_CACHE_DIR;
  const usual = fromEnvironment ? resolve(fromEnvironment) : envPaths('methodatlas', { suffix: '' }).cache;
  return {
    root,
    cwd,
    paths,
    options,
    configured,
    configuration,
    cacheFolder: options.noCache ? undefined : (options.cacheDir ?? usual),
  };
}

/** For options that were typed. Those in a runner's configuration are in the commit with it. */
export function withUnrecorded(project: Project): Project {
  const { options, configured } = project;
  const added = (flag: string, key: 'assertions' | 'decisiveCalls' | 'notGuards'): string[] =>
    (options[key] ?? []).filter((name) => !configured[key]?.includes(name)).map((name) => `-${flag} ${name}`);
  const replacesBaseline = configured.baseline !== undefined && options.baseline !== configured.baseline;
  return {
    ...project,
    unrecorded: [
      ...added('assertion', 'assertions'),
      ...added('decisive-call', 'decisiveCalls'),
      ...added('not-guard', 'notGuards'),
      ...(replacesBaseline ? ['-baseline'] : []),
    ],
  };
}

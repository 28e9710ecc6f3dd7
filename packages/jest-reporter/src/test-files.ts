import { resolve } from 'node:path';
import type { SearchSource } from '@jest/core';
import type { Config, TestContext } from '@jest/reporters';
import type { readConfig } from 'jest-config';
import { glob } from 'tinyglobby';
import { jestPackage } from './running-jest.ts';

/** Every test file of every project. Jest itself tells a reporter only of those that it runs. */
export async function allTestFiles(
  { projects, rootDir }: Config.GlobalConfig,
  running: TestContext,
): Promise<string[]> {
  const core = jestPackage('@jest/core', rootDir) as { SearchSource: typeof SearchSource };
  const testsAmong = (files: string[], config: Config.ProjectConfig): string[] => {
    const search = new core.SearchSource({ ...running, config });
    return files.filter((file) => search.isTestFilePath(file));
  };
  const own = testsAmong(running.hasteFS.getAllFiles(), running.config);
  if (((projects as unknown[] | undefined) ?? []).length < 2) return own;

  const loader = jestPackage('jest-config', rootDir) as { readConfig: typeof readConfig };
  const others = await Promise.all(
    projects.map(async (project) => {
      // Like Jest, pass over what a glob of projects matches that is not one.
      const read = await loader.readConfig({ $0: '', _: [] }, project, true, rootDir, 0, true).catch(() => undefined);
      if (!read) return [];
      const { roots, moduleFileExtensions } = read.projectConfig;
      const patterns = moduleFileExtensions.map((extension) => `**/*.${extension}`);
      const options = { absolute: true, dot: true, followSymbolicLinks: false, ignore: ['**/node_modules', '**/.git'] };
      const files = await Promise.all(roots.map((cwd) => glob(patterns, { ...options, cwd })));
      return testsAmong(
        files.flat().map((file) => resolve(file)),
        read.projectConfig,
      );
    }),
  );
  return [...own, ...others.flat()];
}

import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const resolver = createRequire(import.meta.url);

/** Loads one of Jest's packages from the Jest that is running, wherever the package manager put it. */
export function jestPackage(name: string, rootDir: string): unknown {
  const paths = [dirname(realpathSync(process.argv[1] ?? rootDir)), rootDir, import.meta.dirname];
  const core = resolver.resolve('@jest/core', { paths });
  return createRequire(core)(name === '@jest/core' ? core : name);
}

import { posix } from 'node:path';
import { memoize } from '../../support/collections.ts';
import type { ProjectFiles } from '../../support/project-files.ts';

/** The folder, dotted, with the package's name in place of the last part or after it: `internal.auth_test`. */
export function packageName(file: string, name: string): string {
  const parts = file.split('/').slice(0, -1);
  if (parts.at(-1) === name.replace(/_test$/, '')) parts.pop();
  return [...parts, name].join('.');
}

/** The path under which a folder is imported, and its tests are reported. Undefined outside a module. */
export function importPaths(project: ProjectFiles): (folder: string) => string | undefined {
  const moduleOf = memoize((file: string) => /^\s*module\s+"?([^\s"]+)/m.exec(project.read(file))?.[1]);
  return memoize((folder) => {
    const [file] = project.within(folder, /^go\.mod$/);
    const module = file && moduleOf(file);
    return module ? posix.join(module, posix.relative(`/${posix.dirname(file)}`, `/${folder}`)) : undefined;
  });
}

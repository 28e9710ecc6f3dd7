/** Which files a test may reach, told by the names that files use. It errs towards too many. */
import { posix } from 'node:path';
import { platformOf, supportOfFile } from '../languages/index.ts';
import { append, memoize, reachable, unique } from '../support/collections.ts';
import { ProjectFiles } from '../support/project-files.ts';
import { isNamedAsTest } from '../support/test-code.ts';

/** A file goes by its own name, and by its folder's where it stands for that or the folder is a package. */
const namesOf = (file: string): string[] => {
  const folder = posix.basename(posix.dirname(file));
  const stem = posix.basename(file).replace(/\.\w+$/, '');
  const isOfFolder = /^(?:index|__init__)$/.test(stem) || supportOfFile(file)?.foldersArePackages;
  // A package is imported by the name of the folder above its source.
  const folders = /^(?:src|lib)$/.test(folder) ? [folder, posix.basename(posix.join(file, '../..'))] : [folder];
  return [stem, ...(isOfFolder ? folders : [])].map((name) => name.split(/[.-]/)[0] ?? '');
};

export class Reach {
  private readonly byName = new Map<string, string[]>();

  constructor(
    private readonly project: ProjectFiles,
    sources: readonly string[],
  ) {
    for (const file of sources.filter((each) => !isNamedAsTest(each)))
      for (const name of namesOf(file)) append(this.byName, name, file);
  }

  private readonly namedIn = memoize((file: string): string[] => {
    const text = this.project.read(file);
    const words = supportOfFile(file)?.filesNamedIn?.(text) ?? text.match(/\w+/g) ?? [];
    return unique([...words, ...namesOf(file).slice(1)])
      .flatMap((word) => this.byName.get(word) ?? [])
      .filter((other) => platformOf(other) === platformOf(file));
  });

  readonly from = memoize((file: string): Set<string> => reachable([file], this.namedIn));

  /** Whether the file holds the fixed start of one of these paths. */
  requests(file: string, paths: readonly string[]): boolean {
    const text = this.textOf(file);
    return paths
      .map((path) => path.split(/[:{<*(]/)[0] ?? '')
      .some((start) => start.length > 1 && text.includes(start));
  }

  private readonly textOf = memoize((file: string) => this.project.read(file));
}

import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { memoize } from './collections.ts';
import { ancestors } from './paths.ts';
import { decode } from './text.ts';

/** A view of the project for linking, by project paths. What cannot be read is empty. */
export class ProjectFiles {
  constructor(protected readonly root: string) {}

  readonly namesIn = memoize((folder: string) => this.list(folder));

  protected list(folder: string): Set<string> {
    try {
      return new Set(readdirSync(join(this.root, folder)));
    } catch {
      return new Set();
    }
  }

  exists(path: string): boolean {
    return this.namesIn(posix.dirname(path)).has(posix.basename(path));
  }

  read(file: string): string {
    try {
      return decode(readFileSync(join(this.root, file)));
    } catch {
      return '';
    }
  }

  /** The files of such a name in the folders above `path`, nearest first. */
  above(path: string, name: RegExp): string[] {
    return this.within(posix.dirname(path), name);
  }

  /** The same for a folder, itself included. */
  within(start: string, name: RegExp): string[] {
    return ancestors(start).flatMap((folder) =>
      [...this.namesIn(folder)].filter((each) => name.test(each)).map((each) => posix.join(folder, each)),
    );
  }
}

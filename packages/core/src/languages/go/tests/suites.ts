/** The types of the scanned packages, as far as they tell which methods are a suite's tests. */
import { posix } from 'node:path';
import type { FileFacts, Mark, TestFacts } from '../../../model/facts.ts';
import { groupBy, memoize, reachable } from '../../../support/collections.ts';

export const folderOf = ({ file }: { file: string }): string => posix.dirname(file);

export function markOf({ declaration }: TestFacts, name: string): Mark | undefined {
  return declaration.kind === 'function' ? declaration.marks.find((each) => each.name === name) : undefined;
}

export class Packages {
  readonly inFolder: Map<string, FileFacts[]>;

  constructor(files: readonly FileFacts[]) {
    this.inFolder = groupBy(files, folderOf);
  }

  private readonly typesIn = memoize((folder: string) =>
    groupBy(this.inFolder.get(folder)?.flatMap(({ types }) => types) ?? [], ({ name }) => name),
  );

  /** A type and all that it embeds, nearest first. */
  embedded(folder: string, type: string): string[] {
    return [...reachable([type], (name) => (this.typesIn(folder).get(name) ?? []).flatMap(({ bases }) => bases))];
  }

  declares(folder: string, type: string): boolean {
    return this.typesIn(folder).has(type);
  }
}

/** Starts the owner of a call that is given the test's `t`, and so can fail the test. */
export const TAKES_T = 'testing:';

/** Among a function's marks, this one names the types and functions with which it makes a suite to run. */
export const RUNS_SUITE = 'suite';

export const RUNS_SPECS = 'specs';

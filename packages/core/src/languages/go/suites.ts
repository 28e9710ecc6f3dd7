/** The types of the scanned packages, as far as they tell which methods are a suite's tests. */
import { posix } from 'node:path';
import type { Annotation, FileFacts, TestFacts } from '../../model/facts.ts';
import { groupBy, memoize, reachable } from '../../support/collections.ts';

export const folderOf = ({ file }: { file: string }): string => posix.dirname(file);

export function annotationOf({ declaration }: TestFacts, name: string): Annotation | undefined {
  return declaration.kind === 'method' ? declaration.annotations.find((each) => each.name === name) : undefined;
}

export const valuesOf = (annotation: Annotation | undefined): string[] =>
  (annotation?.args?.['0'] ?? []).flat().filter((value) => typeof value === 'string');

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

import type { Declared, FileFacts, TestFacts } from '../model/facts.ts';
import type { SourceUnit } from '../model/source-unit.ts';

export interface SourceFile {
  /** Relative to the project root. */
  file: string;
  text: string;
}

export type Parse = (source: SourceFile, markers: readonly string[] | undefined) => SourceUnit;

/** Settles across files what one file could not. */
export interface Linker {
  /** Files that are not parsed yet and that may change the answers. */
  wanted(): string[];
  /** Undefined when the declaration proves not to be a test. */
  declare(file: FileFacts, test: TestFacts): Declared | undefined;
}

export interface LinkContext {
  files: readonly FileFacts[];
  /** Annotations that replace the default ones. */
  markers: readonly string[] | undefined;
  /** The file that a JS import names, if it may hold test code. */
  resolveModule(specifier: string, importer: string): string | undefined;
}

/** All that discovery knows about a language. */
export interface FrontEnd {
  extensions: RegExp;
  /** Whether a scan reads this file. */
  isCandidate(file: string): boolean;
  /** A cheap look at the text. Undefined means that the file must be parsed. */
  skim(source: SourceFile, markers: readonly string[] | undefined): FileFacts['skimmed'];
  loadParser(): Promise<Parse>;
  link(context: LinkContext): Linker;
}

import type { Diagnostic } from '../model/atlas.ts';
import type { Edit } from '../model/edit.ts';
import type { Declared, DiscoveredTest, FileFacts, FindHelpers, TestFacts } from '../model/facts.ts';
import type { CheckRules } from '../model/library.ts';
import type { Finder } from '../model/reference.ts';
import type { Switcher } from '../model/switch.ts';
import type { TestCase } from '../model/test-case.ts';
import type { Candidate, TestUnit } from '../model/test-unit.ts';
import type { WebSupport } from '../model/wiring.ts';
import type { ProjectFiles } from '../support/project-files.ts';
import type { Span } from '../syntax/expression.ts';
import type { Module } from '../syntax/module.ts';

export interface SourceFile {
  /** Relative to the project root. */
  file: string;
  text: string;
}

export type Parse = (source: SourceFile) => Module;

export interface WrittenTag extends Span {
  name: string;
}

/** A test's own tags and display name, as they stand in its source. */
export interface Written {
  tags: WrittenTag[];
  hasName?: boolean;
  /** The inverse of `TagIdiom.add`. */
  erase: (tags: readonly WrittenTag[], withName: boolean) => Edit[];
}

export interface TagContext extends SourceFile {
  unit: TestUnit;
  project: ProjectFiles;
  /** The files of the scan. */
  files: readonly string[];
  /** Tells the user what else the tags need. */
  advise: (advice: string) => void;
}

/** How a language's frameworks write tags. */
export interface TagIdiom {
  /** Matches each whole line that imports what only tags need. */
  imports?: RegExp;
  written(text: string, candidate: Candidate): Written;
  /** The edits, with any imports; or why there can be none, as a clause. A name is left out where a framework has none. */
  add(context: TagContext, candidate: Candidate, tags: readonly string[], name: string | undefined): Edit[] | string;
}

/** What finds the tests of one file. It is loaded only once a file needs it. */
export interface TestReader {
  /** It respells the module's code in place, so that other passes must come first. */
  read: (module: Module, source: SourceFile, markers: readonly string[] | undefined) => TestUnit;
  checks: CheckRules;
  tags: TagIdiom;
}

export interface LinkContext {
  /** The platform's files that have been read so far, by path. */
  files: readonly FileFacts[];
  /** Annotations or functions that replace the default ones. */
  markers: readonly string[] | undefined;
  project: ProjectFiles;
  /** The scanned paths. */
  paths: readonly string[];
  /** The project's source files that this scan does not read. Listing them takes time. */
  unread(): readonly string[];
}

/**
 * Settles across files what one file could not. Its answers are cached, so apart from the finder it must read only
 * its context, and of a test only what `linkHashOf` takes in.
 */
export interface Linker {
  /** Files of a runner's configuration that cannot be read. */
  problems?(): Diagnostic[];
  /** Files that are not parsed yet and that may change the answers, at least for those in `of`. */
  wanted(of: readonly FileFacts[]): string[];
  /** Undefined when the declaration proves not to be a test. */
  declare(file: FileFacts, test: TestFacts): Declared | undefined;
  findHelpers: FindHelpers;
  /** `tests` are those that give rows. */
  finder(tests: readonly DiscoveredTest[]): Finder;
}

/** Languages whose files can refer to each other share one platform, and are linked together. */
export interface Platform {
  /** Any file may declare a name that a test uses, so files that give no rows are read as well. */
  readsAllFiles: boolean;
  link(context: LinkContext): Linker;
  /** What counts of a file that was parsed only because a linker wanted it. */
  asWanted(facts: FileFacts): FileFacts;
}

/** All that is true of one language. Nothing outside `languages/` knows more than this. */
export interface LanguageSupport {
  /** For people, and for a language model. */
  name: string;
  extensions: RegExp;
  /** The end of a test file's name, where that is more than an extension and no part of its tests' names. */
  testSuffix?: RegExp;
  /** Files that its runner loads though nothing imports them. */
  loadedUnasked?: RegExp;
  /** Whether a scan reads this file. */
  isCandidate(file: string): boolean;
  /** A cheap look at the text. Undefined means that the file must be parsed. */
  skim(source: SourceFile, markers: readonly string[] | undefined): FileFacts['skimmed'];
  loadParser(): Promise<Parse>;
  loadTestReader(): Promise<TestReader>;
  /** The languages of a platform share one. */
  loadWeb(): Promise<WebSupport>;
  /** Absent where guards cannot be tried. */
  loadSwitcher?(): Promise<Switcher>;
  platform: Platform;
  /** A test's name in a sentence. */
  nameOf(test: Pick<TestCase, 'fqcn' | 'method'>): string;
  /** Whether its path suggests that a file's tests have this `fqcn`. */
  mayDeclare(file: string, fqcn: string): boolean;
  /** The first word of each file's or folder's name that the text may refer to. Absent where any word may. */
  filesNamedIn?(text: string): string[];
  /** The files of a folder see each other, and others import them as one. */
  foldersArePackages?: true;
  /** Its markers are the functions that declare tests. */
  marksByFunction?: true;
  /** Where only some tests can have tags. */
  takesTags?(test: Pick<TestCase, 'fqcn' | 'method'>): boolean;
  /** The lines that writing tags may add to what a model is shown. */
  tagImport?: RegExp;
  /** Examples for the prompt. Stored answers are keyed by the prompt, so these never change. */
  idioms: { interactions: string; stubbing: string };
}

/** The ways in which something outside the source names a test, and what such a name can come to. */
import type { DiscoveredTest } from './facts.ts';
import type { TestCase } from './test-case.ts';

/** As a runner names it from inside the run. */
export interface TitledReference {
  /** The file that ran. */
  file: string;
  /** Suite titles, then the test's. */
  titles: string[];
  line?: number;
  project?: string;
}

/** `junit` is the XML that runners of every language write. */
export type ResultFormat =
  'junit' | 'trx' | 'nunit' | 'xunit' | 'testng' | 'open-test' | 'gradle' | 'go-test' | 'pytest';

/** As a results file names it. */
export interface NamedReference {
  className: string;
  name: string;
  /** The suites around it, outermost first. */
  suites: readonly string[];
  /** No suite is left out, as many formats leave out those inside a class. */
  hasAllSuites?: boolean;
  /** The source file or the assembly, as the machine that ran it spelled the path. */
  file?: string;
  /** `name` starts with the method's own name, and is not possibly a display name. */
  isMethodName?: boolean;
}

/** All that one results file names. */
export interface NamedReferences {
  /** The file's project path. */
  source: string;
  format: ResultFormat;
  references: readonly NamedReference[];
}

/** As this tool's own outputs name it, and so people's decisions. */
export interface Selector {
  fqcn?: string;
  file?: string;
  method?: string;
  testId?: string;
}

/** As it was at an earlier revision. */
export interface EarlierTest extends Pick<
  TestCase,
  'id' | 'language' | 'file' | 'fqcn' | 'method' | 'bodyHash' | 'knownFrom'
> {
  shapeHash?: string;
  /** Present if it was a security test. */
  verdict?: object;
  /** A test that was no security test had its body even then, so such a test is not what became of it. */
  hasTwin?: true;
}

/** Tags that write-back took from the classifier. */
export interface SuggestedTags extends EarlierTest {
  tags: string[];
}

type Tests = readonly DiscoveredTest[];

/** References that come to the same share one object. */
export type Resolution =
  /**
   * `hides` are tests that ran as a part of this one, and of whose own outcome it says nothing. `starts` are
   * tests that it was to run, whose results bear its name and a slash before their own.
   */
  | { kind: 'test'; test: DiscoveredTest; hides?: Tests; starts?: Tests }
  /** Every one of these is meant by some reference that shares this resolution, but it is not known by which. */
  | { kind: 'each'; tests: Tests }
  /** It means one of `suspects`; or one of `remote`, should that have no result of its own; or no known test. */
  | { kind: 'doubt'; suspects: Tests; remote: Tests }
  /** It means the class or file around these tests, or one of their hooks. */
  | { kind: 'container'; tests: Tests }
  /** It means a test of the project that the scan leaves out. */
  | { kind: 'outside' };

/** Nothing that was read bears the name of its class or file. */
export const NO_TEST: Resolution = { kind: 'doubt', suspects: [], remote: [] };
/** Its class or file was read, and has no such test. */
export const UNDECLARED: Resolution = { ...NO_TEST };

/** What the languages of one platform make of runners' names. Each answer has one item for each reference. */
export interface Finder {
  named(references: NamedReferences): Resolution[];
  /** The references are one file's, in the order of declaration. */
  titled(references: readonly TitledReference[]): Resolution[];
}

/** The one way from a reference to a test. It knows nothing of what is said about the test. */
export interface Resolver extends Finder {
  /** By the names as they are written, and only failing that as globs. */
  selected(selector: Selector): readonly TestCase[];
  /** Today's test for each earlier one that still exists, also under another name. `plain` are the ids of those that are no security tests. */
  successors<T extends EarlierTest>(earlier: readonly T[], plain: ReadonlySet<string>): Map<T, TestCase>;
}

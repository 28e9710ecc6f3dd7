import type { Classification, Origin } from '../model/classification.ts';
import type { DiscoveredTest } from '../model/facts.ts';
import type { TestCase } from '../model/test-case.ts';
import type { Taxonomy } from './taxonomy.ts';

export interface Classified {
  /** One for each test. */
  classifications: Classification[];
  /** Set when the classifier answered nothing and cannot: what is wrong, and what to do. */
  startFailure?: string;
}

export interface Classifier {
  /** Of its verdicts. Absent for the one that gives none. */
  origin?: Origin;
  taxonomy: Taxonomy;
  /**
   * It needs syntax trees, which last only while a file is parsed. The scan then has it judge each test
   * there, and keeps the verdict with the file's facts.
   */
  readsTrees: boolean;
  /** `signal` aborts when its time is up. */
  classify(tests: readonly DiscoveredTest[], signal: AbortSignal): Promise<Classified>;
  /** For a test that is known only from results. */
  byName(test: TestCase): Promise<Classification>;
}

export interface ManualFolders {
  work: string;
  responses: string;
}

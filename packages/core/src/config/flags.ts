import type { AiOptions, Options, OutputMode } from './schema.ts';

export type OptionKey = Exclude<keyof Options, 'ai'> | `ai.${keyof AiOptions}`;

export interface Flag {
  name: string;
  key: OptionKey;
  /** The value's name in the help; a switch has none. */
  value?: string;
  /** What a switch sets its key to, if not `true`. */
  sets?: OutputMode;
  help: string;
}

type Row = [flag: string, key: OptionKey, help: string];

const FORMATS: [OutputMode, string][] = [
  ['plain', 'One readable line a test, in place of CSV'],
  ['json', 'A flat JSON array'],
  ['sarif', 'SARIF 2.1.0'],
  ['github-annotations', 'Workflow commands for GitHub Actions, worst first'],
];

const ROWS: Row[] = [
  ['content-hash', 'contentHash', 'Add the hash of the enclosing class'],
  ['ai-confidence', 'ai.confidence', 'Add the certainty of the verdict'],
  ['drift-detect', 'driftDetect', 'Add whether the security tag and the verdict agree'],
  ['emit-source-root', 'emitSourceRoot', 'Add the scanned path that holds the test'],
  ['details', 'details', 'Add place, id, status, check counts, classifier and priority'],
  ['emit-controls', 'emitControls', 'Add the confirmed controls and the suggested ASVS sections'],
  ['emit-metadata', 'emitMetadata', 'Start with comment lines: version, time and taxonomy'],
  ['security-only', 'securityOnly', 'Only security tests'],
  ['min-confidence N', 'minConfidence', 'Leave out verdicts less certain than N (0 to 1)'],
  ['include-non-security', 'includeNonSecurity', 'In SARIF, list the other tests too'],
  ['findings-only', 'findingsOnly', 'In SARIF and annotations, leave out the inventory and sound placebos'],
  ['sarif-omit-scores', 'sarifOmitScores', "Leave scores out of SARIF's messages"],
  ['file-suffix S', 'fileSuffixes', 'Only files that end so; java:Test.java is for one language; repeatable'],
  ['property KEY=VALUE', 'properties', 'functionNames=NAME names a JS function that declares a test; repeatable'],
  ['test-marker NAME', 'testMarkers', 'What marks a test, in place of the defaults; repeatable'],
  ['exclude GLOB', 'exclude', 'Leave these paths out; repeatable'],
  ['assertion NAME', 'assertions', 'Your own assertion function; * is a wildcard; repeatable'],
  ['decisive-call NAME', 'decisiveCalls', 'A call that is itself a grant or a denial; * is a wildcard; repeatable'],
  ['own-guard NAME', 'guards', 'A guard of your own that is not found; * is a wildcard; repeatable'],
  ['not-guard NAME', 'notGuards', 'What is listed as a guard and is none; * is a wildcard; repeatable'],
  ['ai', 'ai.enabled', 'Classify the tests'],
  [
    'ai-provider NAME',
    'ai.provider',
    'builtin, auto (default), ollama, openai, openrouter, anthropic, azure_openai, groq, xai or mistral',
  ],
  ['ai-model NAME', 'ai.model', 'The model, or the Azure deployment (default qwen2.5-coder:7b)'],
  ['ai-base-url URL', 'ai.baseUrl', "In place of the provider's usual address"],
  ['ai-api-key KEY', 'ai.apiKey', 'The key itself'],
  ['ai-api-key-env NAME', 'ai.apiKeyEnv', 'The environment variable that holds the key'],
  ['ai-api-version VERSION', 'ai.apiVersion', "Azure OpenAI's API version (default 2024-10-21)"],
  ['ai-header HEADER', 'ai.headers', 'Send "Name: value" with every request; repeatable'],
  ['ai-taxonomy FILE', 'ai.taxonomyFile', 'Your own taxonomy, for a model'],
  ['ai-taxonomy-mode MODE', 'ai.taxonomyMode', 'default, or the shorter optimized'],
  ['ai-max-class-chars N', 'ai.maxClassChars', 'Larger classes stay unclassified (default 40000)'],
  ['ai-timeout-sec N', 'ai.timeoutSec', 'For one request (default 90)'],
  ['ai-max-retries N', 'ai.maxRetries', 'After a temporary failure (default 1)'],
  ['ai-concurrency N', 'ai.concurrency', 'Requests at a time (default 12; 2 for Ollama)'],
  ['ai-budget-sec N', 'ai.budgetSec', 'The longest wait for the model (default 60 after a test run, else none)'],
  ['ai-cache FILE', 'ai.cache', "Read a model's answers from this file"],
  ['ai-cache-out FILE', 'ai.cacheOut', "Write a model's answers to this file"],
  ['ai-cache-only', 'ai.cacheOnly', 'Use stored answers and send nothing'],
  ['cache-dir DIR', 'cacheDir', "In place of the user's cache folder"],
  ['no-cache', 'noCache', 'Neither read nor write the cache folder'],
  ['workers N', 'workers', 'Threads that analyse files (default: by cores and input)'],
  ['performance', 'performance', "Print where the run's time went, by stage"],
  ['override-file FILE', 'overrideFile', "People's decisions, which beat the classifier's"],
  ['require-approval', 'requireApproval', 'Apply no override that lowers scrutiny without "by" and "justification"'],
  ['promote-ai', 'promoteAi', "With -apply-tags-from-csv, fill empty cells from the classifier's columns"],
  ['controls FILE', 'controls', 'In place of methodatlas-controls.yaml at the project root'],
  ['emit-coverage', 'emitCoverage', "Also write the Java tool's file of controls by tag"],
  ['coverage-mapping FILE', 'coverageMapping', 'Its mapping from tags to controls'],
  ['coverage-file FILE', 'coverageFile', 'In place of controls-coverage.json'],
  ['fail-on RULES', 'failOn', 'Exit 1 on these rules, or at this priority and above; joined by commas'],
  ['baseline FILE', 'baseline', 'A baseline, or an earlier methodatlas.json; only new findings fail'],
  ['out DIR', 'out', 'Where the report files go'],
  ['results GLOB', 'results', 'Results files to join; repeatable'],
  ['mutations FILE', 'mutations', 'A report of Stryker or PIT to join; repeatable'],
  ['shard I/N', 'shard', 'This report is part I of N, to be merged'],
  ['no-source', 'noSource', 'Leave source excerpts out of the report files'],
  ['allow-incomplete', 'allowIncomplete', 'Merge despite a missing shard or parts of other code'],
  ['config FILE', 'config', 'In place of methodatlas.yaml at the project root'],
];

export const FLAGS: Flag[] = [
  ...FORMATS.map(([name, help]): Flag => ({ name, key: 'outputMode', sets: name, help })),
  ...ROWS.map(([flag, key, help]): Flag => {
    const [name = '', value] = flag.split(' ');
    return { name, key, value, help };
  }),
];

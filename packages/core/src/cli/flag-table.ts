/** Every flag. The parser, the help and the reference are made from this and the table of commands. */
import type { AiOptions, Options, OutputMode } from '../config/schema.ts';

export type OptionKey = Exclude<keyof Options, 'ai'> | `ai.${keyof AiOptions}`;

export interface Flag {
  help: string;
  /** Its setting in the configuration. A flag that belongs to one command has none. */
  key?: OptionKey;
  /** The value's name in the help. A switch has none. */
  value?: string;
  /** What a switch sets its key to, if not `true`. */
  sets?: OutputMode;
  repeats?: true;
}

const OWN = {
  'dry-run': { help: 'Print the changes, and write nothing' },
  'mismatch-limit': { value: 'N', help: 'Write nothing if N tests are in only the CSV or only the source' },
  verbose: { help: 'List the tests of the CSV and of the source' },
  'promote-ai': { key: 'promoteAi', help: "Fill empty cells from the classifier's columns" },
  update: { help: 'Renew the baseline. Ids after it name the tests or guards to renew' },
  import: { value: 'FILE', help: "The page's download, or a CSV" },
  guard: { value: 'ID', repeats: true, help: 'Only this guard, by its id or as FILE:LINE' },
  control: { value: 'ID', repeats: true, help: 'Only this control' },
  since: { value: 'REF', help: 'Only the guards that changes since this git ref may concern' },
  'budget-sec': { value: 'N', help: 'Stop trying after N seconds. The next run goes on from there' },
  framework: { value: 'NAME', help: "Only this framework's controls" },
  key: { value: 'FILE', help: 'A key in PEM form: the private one to sign, the public one to check' },
  'key-env': { value: 'NAME', help: 'The environment variable that holds the private key' },
  'allow-incomplete': { key: 'allowIncomplete', help: 'Merge despite a missing shard or parts of other code' },
} satisfies Record<string, Flag>;

const FILES = {
  out: { key: 'out', value: 'DIR', help: 'Where the files go' },
  'no-source': { key: 'noSource', help: 'Leave source code out' },
  results: { key: 'results', value: 'GLOB', repeats: true, help: 'Results files to join' },
  mutations: { key: 'mutations', value: 'FILE', repeats: true, help: 'A report of Stryker or PIT to join' },
  shard: { key: 'shard', value: 'I/N', help: 'This report is part I of N, to be merged' },
} satisfies Record<string, Flag>;

const GATE = {
  'fail-on': { key: 'failOn', value: 'RULES', repeats: true, help: 'Exit 1 on these rules, or from this priority on' },
  baseline: { key: 'baseline', value: 'FILE', help: 'The baseline. Only findings that it lacks fail the gate' },
} satisfies Record<string, Flag>;

const DECISIONS = {
  'override-file': { key: 'overrideFile', value: 'FILE', help: "People's decisions, which beat the classifier's" },
  'require-approval': {
    key: 'requireApproval',
    help: 'An override that lowers scrutiny needs "by" and "justification"',
  },
  controls: { key: 'controls', value: 'FILE', help: 'The controls file, in place of methodatlas-controls.yaml' },
} satisfies Record<string, Flag>;

const TESTS = {
  exclude: { key: 'exclude', value: 'GLOB', repeats: true, help: 'Leave these paths out' },
  'file-suffix': {
    key: 'fileSuffixes',
    value: 'S',
    repeats: true,
    help: 'Only files that end so. java:Test.java is for one language',
  },
  'test-marker': {
    key: 'testMarkers',
    value: 'NAME',
    repeats: true,
    help: 'What marks a test, in place of the defaults',
  },
  property: {
    key: 'properties',
    value: 'KEY=VALUE',
    repeats: true,
    help: 'functionNames=NAME names a JS function that declares a test',
  },
  assertion: {
    key: 'assertions',
    value: 'NAME',
    repeats: true,
    help: 'An assertion function of your own. * is a wildcard',
  },
  'decisive-call': {
    key: 'decisiveCalls',
    value: 'NAME',
    repeats: true,
    help: 'A call that is itself a grant or a denial. * is a wildcard',
  },
} satisfies Record<string, Flag>;

const GUARDS = {
  'own-guard': { key: 'guards', value: 'NAME', repeats: true, help: 'A guard that is not found. * is a wildcard' },
  'not-guard': {
    key: 'notGuards',
    value: 'NAME',
    repeats: true,
    help: 'What is listed as a guard and is none. * is a wildcard',
  },
} satisfies Record<string, Flag>;

const OUTPUT = {
  plain: { key: 'outputMode', sets: 'plain', help: 'Print one readable line a test' },
  json: { key: 'outputMode', sets: 'json', help: 'Print JSON' },
  sarif: { key: 'outputMode', sets: 'sarif', help: 'Print SARIF 2.1.0' },
  'github-annotations': {
    key: 'outputMode',
    sets: 'github-annotations',
    help: 'Print annotations for GitHub Actions, worst first',
  },
  'security-only': { key: 'securityOnly', help: 'List only security tests' },
  'min-confidence': { key: 'minConfidence', value: 'N', help: 'Leave out verdicts less certain than N (0 to 1)' },
  'emit-source-root': { key: 'emitSourceRoot', help: 'Add the scanned path that holds the test' },
  'emit-metadata': { key: 'emitMetadata', help: 'Start with comment lines: version, time and taxonomy' },
  'include-non-security': { key: 'includeNonSecurity', help: 'In SARIF, list the other tests too' },
  'findings-only': {
    key: 'findingsOnly',
    help: 'In SARIF and annotations, leave out the inventory and sound placebos',
  },
  'sarif-omit-scores': { key: 'sarifOmitScores', help: "Leave scores out of SARIF's messages" },
} satisfies Record<string, Flag>;

const COLUMNS = {
  details: { key: 'details', help: 'Add place, id, status, check counts, classifier and priority' },
  'content-hash': { key: 'contentHash', help: 'Add the hash of the enclosing class' },
  'ai-confidence': { key: 'ai.confidence', help: 'Add the certainty of the verdict' },
  'drift-detect': { key: 'driftDetect', help: 'Add whether the security tag and the verdict agree' },
  'emit-controls': { key: 'emitControls', help: 'Add the confirmed controls and the suggested ASVS sections' },
} satisfies Record<string, Flag>;

const ANSWERS = {
  'ai-taxonomy': { key: 'ai.taxonomyFile', value: 'FILE', help: 'Your own categories, for a model' },
  'ai-taxonomy-mode': { key: 'ai.taxonomyMode', value: 'MODE', help: 'default, or the shorter optimized' },
  'ai-max-class-chars': {
    key: 'ai.maxClassChars',
    value: 'N',
    help: 'Larger classes stay unclassified (default 40000)',
  },
  'ai-cache': { key: 'ai.cache', value: 'FILE', help: "Read a model's answers from this file" },
  'ai-cache-out': { key: 'ai.cacheOut', value: 'FILE', help: "Write a model's answers to this file" },
} satisfies Record<string, Flag>;

const CLASSIFIER = {
  ai: { key: 'ai.enabled', help: 'Classify the tests. Without -ai-provider, it looks for a model' },
  'ai-provider': {
    key: 'ai.provider',
    value: 'NAME',
    help: 'builtin (offline), auto, ollama, openai, openrouter, anthropic, azure_openai, groq, xai or mistral',
  },
  'ai-model': { key: 'ai.model', value: 'NAME', help: 'The model, or the Azure deployment (default qwen2.5-coder:7b)' },
  'ai-base-url': { key: 'ai.baseUrl', value: 'URL', help: "In place of the provider's usual address" },
  'ai-api-key': { key: 'ai.apiKey', value: 'KEY', help: 'The key itself' },
  'ai-api-key-env': { key: 'ai.apiKeyEnv', value: 'NAME', help: 'The environment variable that holds the key' },
  'ai-api-version': { key: 'ai.apiVersion', value: 'VERSION', help: "Azure OpenAI's API version (default 2024-10-21)" },
  'ai-header': { key: 'ai.headers', value: 'HEADER', repeats: true, help: 'Send "Name: value" with every request' },
  'ai-timeout-sec': { key: 'ai.timeoutSec', value: 'N', help: 'The longest wait for one answer (default 90)' },
  'ai-max-retries': { key: 'ai.maxRetries', value: 'N', help: 'Further tries after a temporary failure (default 1)' },
  'ai-concurrency': { key: 'ai.concurrency', value: 'N', help: 'Requests at a time (default 12; 2 for Ollama)' },
  'ai-budget-sec': {
    key: 'ai.budgetSec',
    value: 'N',
    help: 'The longest wait for all answers (default 60 after a test run, else none)',
  },
  'ai-cache-only': { key: 'ai.cacheOnly', help: 'Use stored answers, and send nothing' },
} satisfies Record<string, Flag>;

const COVERAGE = {
  'emit-coverage': { key: 'emitCoverage', help: "Also write the Java tool's file of controls by tag" },
  'coverage-mapping': { key: 'coverageMapping', value: 'FILE', help: 'Its mapping from tags to controls' },
  'coverage-file': { key: 'coverageFile', value: 'FILE', help: 'Its name, in place of controls-coverage.json' },
} satisfies Record<string, Flag>;

const GENERAL = {
  config: { key: 'config', value: 'FILE', help: 'The settings, in place of methodatlas.yaml' },
  'cache-dir': { key: 'cacheDir', value: 'DIR', help: "In place of the user's cache folder" },
  'no-cache': { key: 'noCache', help: 'Neither read nor write the cache folder' },
  workers: { key: 'workers', value: 'N', help: 'Threads that read files (default: by cores and input)' },
  performance: { key: 'performance', help: "Print where the run's time went, by stage" },
} satisfies Record<string, Flag>;

/** In the order of the help. */
export const FLAG_GROUPS = {
  'For one command': OWN,
  'Files and results': FILES,
  'The gate': GATE,
  'Decisions and controls': DECISIONS,
  'Which tests are read': TESTS,
  'Which guards are listed': GUARDS,
  Output: OUTPUT,
  'Columns that reports always have': COLUMNS,
  'The classifier': CLASSIFIER,
  "A model's prompts and answers": ANSWERS,
  'Coverage by tags': COVERAGE,
  General: GENERAL,
};

type KeysOf<T> = T extends unknown ? keyof T : never;
export type GroupName = keyof typeof FLAG_GROUPS;
export type FlagName = KeysOf<(typeof FLAG_GROUPS)[GroupName]>;

export const FLAGS: ReadonlyMap<string, Flag> = new Map(
  Object.values(FLAG_GROUPS).flatMap((flags) => Object.entries<Flag>(flags)),
);

export const namesIn = (...groups: GroupName[]): FlagName[] =>
  groups.flatMap((group) => Object.keys(FLAG_GROUPS[group]) as FlagName[]);

const CORE = '^packages/core/src';
const FOUNDATIONS = ['model', 'support'];
/** A stage takes what is true of a language from the registry, never from a language's folder. */
const STAGE = [...FOUNDATIONS, 'config', 'languages/index.ts'];

/** What each folder of core may import besides itself. A folder that is not listed may import nothing. */
const LAYERS = {
  model: [],
  support: ['model'],
  config: FOUNDATIONS,
  checks: FOUNDATIONS,
  classify: STAGE,
  results: STAGE,
  overrides: STAGE,
  evidence: FOUNDATIONS,
  controls: [...STAGE, 'evidence'],
  rules: [...STAGE, 'evidence'],
  gate: STAGE,
  diff: STAGE,
  // Guards are found with the parsers that read the tests.
  mutation: [...STAGE, 'evidence', 'inventory/parse-file.ts'],
  prove: [...STAGE, 'evidence', 'mutation'],
  pack: [...STAGE, 'evidence', 'report', 'rules', 'stored', 'overrides/schema.ts', 'mutation/trials.ts'],
  // An earlier report's controls are judged by today's rule.
  stored: [...STAGE, 'controls/matrix.ts', 'mutation/trials.ts'],
  // It runs check analysis on each file while the tree is there.
  inventory: [...STAGE, 'checks'],
  // Formats show the rules' help texts, and which findings fail the gate.
  report: [...STAGE, 'evidence', 'rules', 'gate/failures.ts'],
  // It analyses a file again before it is written.
  'write-back': [...STAGE, 'inventory', 'diff/scan-csv.ts', 'stored/file.ts'],
  pipeline: [
    ...STAGE,
    'inventory',
    'classify',
    'results',
    'overrides',
    'controls',
    'evidence',
    'rules',
    'gate',
    'stored',
    'report',
    'diff',
    'write-back',
    'mutation',
    'prove',
    'pack',
  ],
  cli: [...STAGE, 'pipeline', 'report', 'diff'],
};

const inCore = (...paths) => paths.map((path) => `${CORE}/${path}(/|$)`);
const allow = (from, to) => ({ from: { path: from }, to: { path: to } });

export default {
  allowedSeverity: 'error',
  allowed: [
    ...Object.entries(LAYERS).map(([layer, others]) => allow(inCore(layer), inCore(layer, ...others))),
    allow(
      `${CORE}/languages/(\\w+)/`,
      inCore('languages/$1', 'languages/shared', 'languages/language.ts', ...FOUNDATIONS),
    ),
    // Kotlin runs on Java's frameworks and libraries.
    allow(inCore('languages/kotlin'), inCore('languages/java')),
    allow(inCore('languages/index.ts'), [`${CORE}/languages/\\w+(/index)?\\.ts$`, ...inCore('model')]),
    allow(inCore('languages/language.ts', 'languages/unread.ts'), inCore(...FOUNDATIONS)),
    allow(inCore('index.ts'), inCore(...FOUNDATIONS, 'config', 'pipeline', 'report', 'diff', 'stored')),
    allow(inCore('support/build-info.ts'), '^package\\.json$'),
    allow('^packages/core/page/', [
      '^packages/core/page/',
      ...inCore('model', 'report/html/data.ts', 'support/collections.ts'),
      'node_modules/preact/',
    ]),
    // `startRun` has a way in of its own, so that a runner does not load the rest.
    allow('^packages/(?!core/)([^/]+)/', ['^packages/$1/', ...inCore('index.ts', 'pipeline/start-run.ts')]),
    {
      from: { pathNot: [...inCore('model'), '^packages/core/page/'] },
      to: { dependencyTypesNot: ['local', 'aliased'], pathNot: '^packages/' },
    },
  ],
  forbidden: [{ name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } }],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    doNotFollow: { path: 'node_modules' },
  },
};

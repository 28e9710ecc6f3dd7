const CORE = '^packages/core/src';
const FOUNDATIONS = ['syntax', 'model', 'support', 'vocabulary', 'evidence', 'decisions'];
/** A stage takes what is true of a language from the registry, never from a language's folder. */
const STAGE = [...FOUNDATIONS, 'config', 'languages/index.ts'];

const SCAN = [
  'guards',
  'inventory',
  'classify',
  'results',
  'overrides',
  'controls',
  'rules',
  'gate',
  'stored',
  'report',
  'mutation',
];

/** What each folder of core may import besides itself. A folder that is not listed may import nothing. */
const LAYERS = {
  syntax: ['support'],
  model: ['syntax'],
  support: ['syntax', 'model'],
  vocabulary: ['model', 'support'],
  evidence: FOUNDATIONS,
  decisions: ['model', 'support'],
  config: FOUNDATIONS,
  checks: FOUNDATIONS,
  runners: [...FOUNDATIONS, 'results', 'run/(run-events|hand-over).ts'],
  guards: STAGE,
  classify: STAGE,
  results: STAGE,
  overrides: STAGE,
  controls: STAGE,
  rules: STAGE,
  gate: STAGE,
  diff: STAGE,
  // Guards are found with the parsers that read the tests.
  mutation: [...STAGE, 'inventory/parse-file.ts'],
  prove: [...STAGE, 'runners', 'results/secrets.ts', 'run/watch(-command)?.ts', 'mutation/named-files.ts'],
  pack: [...STAGE, 'report', 'rules', 'stored', 'overrides/schema.ts', 'mutation/trials.ts'],
  // An earlier report's controls are judged by today's rule.
  stored: [...STAGE, 'controls/matrix.ts', 'mutation/trials.ts'],
  // It runs check analysis on each file while the tree is there.
  inventory: [...STAGE, 'checks'],
  // Formats show the rules' help texts, and which findings fail the gate.
  report: [...STAGE, 'rules', 'gate/failures.ts'],
  // It analyses a file again before it is written.
  'write-back': [...STAGE, 'inventory', 'diff/scan-csv.ts', 'stored/file.ts'],
  pipeline: [...STAGE, ...SCAN],
  run: [...STAGE, ...SCAN, 'pipeline', 'runners'],
  commands: [...STAGE, ...SCAN, 'pipeline', 'run', 'runners', 'diff', 'write-back', 'prove', 'pack'],
  cli: [...STAGE, 'commands', 'runners'],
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
    allow(inCore('index.ts'), inCore(...FOUNDATIONS, 'config', 'pipeline', 'run', 'report', 'diff', 'stored')),
    allow(inCore('support/build-info.ts'), '^package\\.json$'),
    allow('^packages/core/page/', [
      '^packages/core/page/',
      ...inCore(
        'model',
        'decisions',
        'evidence/(defence|wording).ts',
        'vocabulary/asvs.ts',
        'report/html/data.ts',
        'support/(collections|decisions).ts',
      ),
      'node_modules/(preact|stemmer)/',
    ]),
    // `startRun` has a way in of its own, so that a runner does not load the rest.
    allow('^packages/(?!core/)([^/]+)/', [
      '^packages/$1/',
      ...inCore('index.ts', 'run/start-run.ts', 'runners/javascript/switched.ts'),
    ]),
    {
      from: { pathNot: [...inCore('model', 'syntax'), '^packages/core/page/'] },
      to: { dependencyTypesNot: ['local', 'aliased'], pathNot: '^packages/' },
    },
  ],
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'declared-in-its-package',
      severity: 'error',
      from: {},
      to: { dependencyTypes: ['npm-no-pkg', 'npm-unknown'] },
    },
    {
      name: 'front-ends-know-no-tests',
      severity: 'error',
      from: { path: `${CORE}/languages/\\w+/(?!index)[^/]+$` },
      to: {
        path: [
          `${CORE}/languages/\\w+/(tests|web)/`,
          ...inCore('model/(facts|test-case|test-unit|library).ts', 'checks'),
        ],
      },
    },
  ],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
    doNotFollow: { path: 'node_modules' },
  },
};

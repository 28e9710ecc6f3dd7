import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

const FOUNDATIONS = ['model', 'support', 'config'];

/** The folders of core that each one may import. Data flows one way, through the pipeline. */
const LAYERS = {
  model: [],
  support: ['model'],
  config: ['model', 'support'],
  discover: FOUNDATIONS,
  checks: FOUNDATIONS,
  classify: FOUNDATIONS,
  results: FOUNDATIONS,
  rules: FOUNDATIONS,
  review: FOUNDATIONS,
  // Formats show the rules' help texts, and which findings fail the gate.
  report: [...FOUNDATIONS, 'rules', 'review'],
  // Runs the stages that work on one file at a time.
  inventory: [...FOUNDATIONS, 'discover', 'checks', 'classify'],
};
const FOLDERS = [...Object.keys(LAYERS), 'pipeline', 'cli'];

const forbid = (files, regex, message) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});

const layering = Object.entries(LAYERS).flatMap(([layer, allowed]) => {
  const others = FOLDERS.filter((folder) => folder !== layer && !allowed.includes(folder)).join('|');
  const message = `${layer}/ may import only: ${allowed.join(', ') || 'itself'}.`;
  return ['*', '*/*'].map((depth, level) =>
    forbid([`packages/core/src/${layer}/${depth}.ts`], `^(\\.\\./){${level + 1}}((${others})/|[\\w-]+\\.ts)`, message),
  );
});

export default defineConfig(
  globalIgnores(['dist', '**/reports', '**/build']),
  js.configs.recommended,
  {
    files: ['**/*.ts'],
    ignores: ['test/**', 'vitest.config.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  { files: ['test/**/*.ts', 'vitest.config.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['examples/**/*.js'],
    languageOptions: {
      sourceType: 'commonjs',
      globals: Object.fromEntries(
        ['describe', 'it', 'expect', 'jest', 'beforeEach', 'Buffer', '__dirname'].map((name) => [name, 'readonly']),
      ),
    },
  },
  layering,
  forbid(['packages/!(core)/src/*.ts'], '^\\.\\./|^@methodatlas/', 'Adapters import only methodatlas/core.'),
);

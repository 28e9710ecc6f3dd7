import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['dist', '**/reports', '**/build', 'test/guards/applications']),
  js.configs.recommended,
  {
    files: ['**/*.ts', '**/*.tsx'],
    ignores: ['test/**', 'vitest.config.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: 'ObjectExpression > SpreadElement > ObjectExpression', message: 'Write the properties out.' },
        { selector: 'ArrayExpression > SpreadElement > ArrayExpression', message: 'Write the items out.' },
        {
          selector: 'VariableDeclarator[id.type="ArrayPattern"] > ArrayExpression.init:not(:has(> SpreadElement))',
          message: 'Declare each variable by itself.',
        },
      ],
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
);

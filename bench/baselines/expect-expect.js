// ESLint with the one rule that finds tests without checks.
import jest from 'eslint-plugin-jest';
import tseslint from 'typescript-eslint';

export default [
  {
    files: ['**/*.{js,jsx,ts,tsx}'],
    languageOptions: { parser: tseslint.parser },
    plugins: { jest },
    settings: { jest: { globalPackage: 'vitest' } },
    rules: { 'jest/expect-expect': 'warn' },
  },
];

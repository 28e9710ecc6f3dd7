import type { TestCase } from '../model/test-case.ts';

/** The start of an entry for the override file. JSON strings are YAML strings. */
export function overrideSnippet({ fqcn, method }: Pick<TestCase, 'fqcn' | 'method'>, fields: string[]): string[] {
  return [
    `  - fqcn: ${JSON.stringify(fqcn)}`,
    ...[`method: ${JSON.stringify(method)}`, ...fields].map((field) => `    ${field}`),
  ];
}

import type { TestCaseResult } from '@jest/reporters';

const keyOf = (file: string, { fullName, location }: TestCaseResult): string =>
  `${file}:${location?.line ?? 0} ${fullName}`;

/** When a whole `describe` is retried, its sound tests run again too. Only the single attempts tell them from the flaky one. */
export class Attempts {
  private readonly passed = new Map<string, Set<number>>();
  private readonly failed = new Set<string>();

  note(file: string, attempt: TestCaseResult): void {
    const key = keyOf(file, attempt);
    if (attempt.status === 'failed') this.failed.add(key);
    else this.passed.set(key, (this.passed.get(key) ?? new Set<number>()).add(attempt.invocations ?? 1));
  }

  /** An attempt that was not seen may have failed. */
  passedAll(file: string, result: TestCaseResult): boolean {
    const key = keyOf(file, result);
    const count = result.invocations ?? 1;
    return count <= 1 || (!this.failed.has(key) && this.passed.get(key)?.size === count);
  }
}

/** The override entries that say what a reviewer decided about one test. */
import type { Decision, OverrideEntry } from '../src/model/decision.ts';
import { detailOf, type Test } from './report.ts';

export function asSecurity({ verdict, categories }: Test, category?: string): Decision {
  const tags = category ? [category] : verdict === 'security' && categories ? categories.split(', ') : [];
  return { securityRelevant: true, tags: tags.length > 0 ? ['security', ...tags] : undefined };
}

export function entryFor(test: Test, decision: Decision): OverrideEntry {
  const { target, testHash } = detailOf(test);
  // What lowers scrutiny was judged on this source, and lapses when that changes.
  const lowers =
    !!(decision.checks ?? decision.accept) || (decision.securityRelevant === false && test.verdict !== 'not-security');
  return {
    fqcn: test.fqcn || undefined,
    method: test.method,
    ...target,
    ...decision,
    testHash: lowers ? testHash : undefined,
  };
}

export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

import type { Entry } from '../model/atlas.ts';
import type { Target } from '../model/decision.ts';
import type { TestCase } from '../model/test-case.ts';
import { groupBy } from '../support/collections.ts';

const nameOf = ({ fqcn, method }: TestCase): string =>
  `${fqcn.replace(/[$+]/g, '.')}\n${method.trim().replace(/\(\)$/, '')}`;

/** The least that an override must say to mean one test alone. */
export function targetsAmong(entries: readonly Entry[]): (test: TestCase) => Target {
  const namesakes = groupBy(entries, ({ test }) => nameOf(test));
  return (test) => {
    const { fqcn, file, method, id } = test;
    // An empty name would be read as none, and so as the whole class.
    const needsId = (namesakes.get(nameOf(test))?.length ?? 0) > 1 || !method.trim();
    return { ...(fqcn ? { fqcn } : { file }), method, testId: needsId ? id : undefined };
  };
}

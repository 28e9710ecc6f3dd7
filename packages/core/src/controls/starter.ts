/** The file that `init controls` writes. Suggestions are comments, as only a person can confirm a test. */
import { isSecurity, suggestedSections } from '../evidence/entry.ts';
import { isReal, strengthOf } from '../evidence/strength.ts';
import type { Entry } from '../model/atlas.ts';
import { groupBy } from '../support/collections.ts';
import { scalar } from '../support/decisions.ts';
import { plural } from '../support/text.ts';
import { ASVS, asvsId, REQUIREMENTS, SECTIONS } from '../vocabulary/asvs.ts';

const MOST_TESTS = 5;

export function starterText(entries: readonly Entry[]): string {
  const worthOf = ({ test, classification }: Entry & { classification: { confidence: number } }): number =>
    Number(isReal(strengthOf(test))) + classification.confidence;
  const bySection = groupBy(
    entries.filter(isSecurity).sort((a, b) => worthOf(b) - worthOf(a)),
    (entry) => suggestedSections(entry)[0],
  );
  const blocks = [...SECTIONS].flatMap(([section, title]) => {
    const tests = bySection.get(section) ?? [];
    const requirements = [...REQUIREMENTS].filter(([number]) => number.startsWith(`${section}.`));
    const lines = [
      `- id: CONTROL-${section}`,
      `  title: ${scalar(title)}`,
      '  satisfies:',
      ...requirements.map(([number, { level, title: what }]) => `    # - ${asvsId(number)} # L${level}: ${what}`),
      `  tests: # ${Math.min(MOST_TESTS, tests.length)} of ${plural(tests.length, 'suggestion')}`,
      ...tests
        .slice(0, MOST_TESTS)
        .map(({ test }) => `    - { fqcn: ${scalar(test.fqcn)}, method: ${scalar(test.method)} }`),
    ];
    return tests.length > 0 ? lines.map((line) => `  # ${line}`).join('\n') : [];
  });
  return `# The controls that the report answers for. Only a test that is linked here, in an override or by a tag verifies one.
frameworks: ['${ASVS}:L1'] # or L2, L3, or the path of your own catalogue

controls:
  # - id: ${asvsId('4.4.1')}
  #   notApplicable: The product has no WebSockets.

  # What follows are the classifier's suggestions. Read the tests; then take the # from a control, from the
  # requirements that it meets, and from the tests that verify it. The report's review does the same with one key.

${blocks.join('\n\n')}
`;
}

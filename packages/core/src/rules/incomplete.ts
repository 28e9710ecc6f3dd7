import { nameOf } from '../languages/index.ts';
import { about, aboutDiagnostics, type Draft, type Rule } from './rule.ts';

export const incomplete: Rule = {
  id: 'scan/incomplete',
  level: 'warning',
  priority: 'high',
  title: 'Incomplete evidence',
  meaning:
    'Part of the picture is unknown: a file could not be read, a test has no verdict, or a result belongs to no test for certain.',
  remedy:
    'Remove the cause that the message names, and run again. Leave out a file that does not matter with "exclude".',
  find: (evidence) => [
    ...aboutDiagnostics(evidence, 'source', 'results'),
    ...evidence.entries.flatMap((entry) => {
      const { classification, test } = entry;
      if (classification.kind !== 'unclassified' || classification.reason === undefined) return [];
      return about(entry, incomplete.id, `${nameOf(test)} is unclassified: ${classification.reason}`);
    }),
    ...evidence.unmatched.map(({ file, name, status }): Draft => ({
      file,
      line: 1,
      identity: `${file}\n${name}`,
      message: `The result "${name}" (${status}) matches no test declaration for certain.`,
    })),
  ],
};

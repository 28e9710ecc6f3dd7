import { nameOf } from '../languages/index.ts';
import type { Evidence } from '../model/atlas.ts';
import { UNKNOWN_LANGUAGE } from '../model/languages.ts';
import { groupBy } from '../support/collections.ts';
import { plural } from '../support/text.ts';
import { about, aboutDiagnostics, type Draft, type Rule } from './rule.ts';

export const incomplete: Rule = {
  id: 'scan/incomplete',
  level: 'warning',
  priority: 'high',
  title: 'Incomplete evidence',
  meaning:
    'Part of the picture is unknown: a file could not be read, a test has no verdict or no readable source, or a result belongs to no test for certain.',
  remedy:
    'Remove the cause that the message names, and run again. Leave out a file that does not matter with "exclude".',
  find: (evidence) => [
    ...aboutDiagnostics(evidence, 'source', 'results'),
    ...evidence.entries.flatMap((entry) => {
      const { classification, test } = entry;
      if (classification.kind !== 'unclassified' || classification.reason === undefined) return [];
      return about(entry, incomplete.id, `${nameOf(test)} is unclassified: ${classification.reason}`);
    }),
    ...aboutUnreadLanguages(evidence),
    ...evidence.scope.linkedFolders.map((file): Draft => ({
      file,
      line: 1,
      identity: `link ${file}`,
      priority: 'medium',
      message: 'This link to a folder is not followed, so any tests behind it are missing.',
    })),
    ...evidence.unmatched.map(({ file, name, status }): Draft => ({
      file,
      line: 1,
      identity: `${file}\n${name}`,
      message: `The result "${name}" (${status}) matches no test declaration for certain.`,
    })),
  ],
};

function aboutUnreadLanguages({ entries }: Evidence): Draft[] {
  const tests = entries.flatMap(({ test }) => (test.knownFrom ? test : []));
  return [...groupBy(tests, ({ language }) => language)].map(([language, same]) => {
    const what =
      language === UNKNOWN_LANGUAGE
        ? `${plural(same.length, 'test')} with no readable source`
        : plural(same.length, `${language} test`);
    return {
      file: same[0]?.file ?? '.',
      line: 1,
      identity: language,
      // Reading such a language is not in the user's hands, but finding a missing source is.
      priority: language === UNKNOWN_LANGUAGE ? undefined : 'medium',
      message: `Known only from results, so that checks are unknown and verdicts rest on names: ${what}.`,
    };
  });
}

/** What each runner's names for its tests mean. */
import { basename, join } from 'node:path';
import type { TestStart } from '../model/journal.ts';
import type { Finder, NamedReference } from '../model/reference.ts';
import type { TestCase } from '../model/test-case.ts';
import { groupBy } from '../support/collections.ts';
import { projectPath, resolved } from '../support/paths.ts';
import { referenceTo } from './pytest/log.ts';

/** The same for all rows of one test. */
export function declarationOf({ runner, key, group, line }: TestStart): string {
  if (runner === 'pytest') return key.replace(/\[[^]*/, '');
  if (runner === 'jvm') return key.replace(/\/\[(?:test-template-invocation|dynamic-\w+):[^]*/, '');
  // The methods of a suite are subtests too.
  if (runner === 'go') return /^[^/]*(?:\/Test[^/]*)?/.exec(key)?.[0] ?? key;
  return line ? `${group}:${line}` : key;
}

/** What must run for a test that leans on those before it. The last of them stands for it. */
export function withEarlierTests<T extends TestStart>(test: T, suite: readonly T[]): T[] {
  // Each step is a process of its own there.
  if (test.runner === 'go') return [suite.find(({ key }) => key === test.key.split('/')[0]) ?? test];
  return suite.slice(0, suite.indexOf(test) + 1).filter(({ group }) => group === test.group);
}

/** A subtest runs when its parent does. */
export const isOutermost = ({ runner, key }: TestStart): boolean => runner !== 'go' || !key.includes('/');

/** A build must not run again for each trial, but a script may start a server that the tests need. */
export const takesWholeCommand = ({ runner }: TestStart): boolean => runner === 'pytest' || runner === 'javascript';

function namedReference({ runner, key, group, className = '', name = '' }: TestStart, root: string): NamedReference {
  if (runner === 'pytest') return referenceTo(key, projectPath(root, resolved(group)));
  return runner === 'go'
    ? { className: group, name: key, suites: [] }
    : { className, name, suites: [], isMethodName: true };
}

/** The declared test that each is, where that is certain. `root` is where they ran. */
export function identify<T extends TestStart>(tests: readonly T[], resolver: Finder, root: string): Map<T, TestCase> {
  const found = new Map<T, TestCase>();
  const batches = groupBy(tests, ({ launch, runner, group, project = '' }) =>
    runner === 'javascript' ? `${launch} ${project} ${group}` : launch,
  );
  for (const batch of batches.values()) {
    const [{ runner, folder = root, group: path } = { runner: 'go', group: '' }] = batch;
    const file = projectPath(root, resolved(path));
    const resolutions =
      runner === 'javascript'
        ? resolver.titled(batch.map(({ titles = [], line }) => ({ file, titles, line })))
        : resolver.named({
            format: runner === 'jvm' ? 'gradle' : runner === 'go' ? 'go-test' : 'pytest',
            source: projectPath(root, join(folder, 'build', 'results')),
            references: batch.map((test) => namedReference(test, root)),
          });
    batch.forEach((test, at) => {
      const resolution = resolutions[at];
      if (resolution?.kind === 'test') found.set(test, resolution.test.test);
    });
  }
  return found;
}

/** What tells a test from the others without the folder or the process that it ran in. */
export const lastingNameOf = ({ runner, group, titles, key }: TestStart): unknown[] =>
  runner === 'javascript' ? [basename(group), titles, key.split(' ').at(-1)] : [key, runner === 'go' && group];

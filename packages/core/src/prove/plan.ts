/** Which guards to try, with which tests, in which package or module. */
import { posix } from 'node:path';
import { closest } from 'fastest-levenshtein';
import { isSecurity } from '../evidence/entry.ts';
import type { Atlas } from '../model/atlas.ts';
import type { TestCase } from '../model/test-case.ts';
import { findGuards, type GuardedFile } from '../mutation/guards.ts';
import { namedIn } from '../mutation/named-files.ts';
import { groupBy, memoize, unique } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { gitRecords } from '../support/git.ts';
import { codeTest } from '../support/globs.ts';
import { isWithin, stemOf } from '../support/paths.ts';
import type { ProjectFiles } from '../support/project-files.ts';
import { isTestSupport, mayHoldTests } from '../support/test-code.ts';
import { pit } from './pit.ts';
import { stryker } from './stryker.ts';
import type { Tester } from './tester.ts';

export interface Narrowing {
  control?: string;
  since?: string;
}

export interface Part {
  tester: Tester;
  folder: string;
  securityTests: TestCase[];
  guarded: Map<string, GuardedFile>;
  /** All its files with guards, also those that are not to be tried now. */
  withGuards: Set<string>;
}

const NOT_PRODUCTION =
  /(?:^|\/)(?:dist|build|target|coverage|vendor|fixtures|__mocks__|\.[^/]+)\/|\.(?:d|min|config)\.\w+$/;
const MAY_HOLD_GUARD = /\bif\b|\b(?:check|assert|require|ensure|verify|validate|enforce|authori[sz]e)/;

function changedSince(root: string, since: string): Set<string> {
  const [commit] = gitRecords(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${since}^{commit}`]);
  if (!commit) throw new UsageError(`The option -since needs a git ref, and "${since}" is none here.`);
  const edited = gitRecords(root, ['diff', '-z', '--name-only', '--no-renames', '--no-ext-diff', commit.trim(), '--']);
  return new Set([...edited, ...gitRecords(root, ['ls-files', '-z', '--others', '--exclude-standard'])]);
}

/** Narrowing chooses guards, and never tests: one that is left out may be the one that notices. */
function wantedFiles(
  root: string,
  atlas: Atlas,
  project: ProjectFiles,
  { control, since }: Narrowing,
): (file: string) => boolean {
  const namedBy = (isMeant: (test: TestCase) => boolean): ((file: string) => boolean) => {
    const tests = atlas.entries.filter((entry) => isSecurity(entry) && isMeant(entry.test));
    const texts = unique(tests.map(({ test }) => test.file)).map((file) => `${file} ${project.read(file)}`);
    return (file) => texts.some((text) => text.includes(stemOf(file.replace(/\/index\.\w+$/, ''))));
  };
  const conditions: ((file: string) => boolean)[] = [];
  if (control) {
    const rows = atlas.matrix?.rows ?? [];
    const row = rows.find(({ id }) => id.toLowerCase() === control.toLowerCase());
    if (!row)
      throw new UsageError(
        `Unknown control "${control}". The nearest is "${closest(
          control,
          rows.map(({ id }) => id),
        )}".`,
      );
    const code = rows
      .filter((each) => each === row || row.satisfiedBy.includes(each.id))
      .flatMap((each) => each.code ?? []);
    conditions.push(code.length > 0 ? codeTest(code) : namedBy(({ id }) => row.tests.includes(id)));
  }
  if (since) {
    const changed = changedSince(root, since);
    const support = [...changed].filter((file) => isTestSupport(file) || mayHoldTests(file));
    const isTouched = memoize((file: string) => changed.has(file) || support.some(namedIn([project.read(file)])));
    const isNamed = namedBy(({ file }) => isTouched(file));
    conditions.push((file) => changed.has(file) || isNamed(file));
  }
  return (file) => conditions.every((holds) => holds(file));
}

/** `unsupported` are the security tests that no tester here can run. */
export async function plan(
  root: string,
  atlas: Atlas,
  { project, files }: { project: ProjectFiles; files: readonly string[] },
  narrowing: Narrowing,
): Promise<{ parts: Part[]; unsupported: TestCase[] }> {
  const isWanted = wantedFiles(root, atlas, project, narrowing);
  const tests = atlas.entries.filter((entry) => isSecurity(entry) && !entry.test.knownFrom).map(({ test }) => test);
  const isScanned = (file: string): boolean => atlas.provenance.paths.some((path) => isWithin(path, file));
  const isControlCode = codeTest(atlas.controlPlan?.controls.flatMap(({ code = [] }) => code) ?? []);
  const testFiles = new Set(atlas.entries.map(({ test }) => test.file));
  const isProduction = (file: string): boolean =>
    !testFiles.has(file) &&
    !mayHoldTests(file) &&
    !NOT_PRODUCTION.test(file.replace(/(?<=\/src\/main\/|^src\/main\/).*/, ''));

  const parts: Part[] = [];
  for (const tester of [stryker, pit]) {
    const folderOf = (file: string): string | undefined =>
      tester.takes.test(file)
        ? project.above(file, tester.manifest).map((manifest) => posix.dirname(manifest))[0]
        : undefined;
    const sources = groupBy(files, folderOf);
    for (const [folder, securityTests] of groupBy(tests, ({ file }) => folderOf(file))) {
      if (folder === undefined) continue;
      const own = sources.get(folder) ?? [];
      // Code outside the paths has tests outside them. Paths that hold only tests mean all that those reach.
      const holdsCode = own.some((file) => isProduction(file) && isScanned(file));
      const guarded = new Map<string, GuardedFile>();
      const withGuards = new Set<string>();
      for (const file of own.filter((each) => !testFiles.has(each))) {
        const text = isProduction(file) ? project.read(file) : '';
        const found = MAY_HOLD_GUARD.test(text) ? await findGuards(file, text, isControlCode(file)) : undefined;
        if (!found?.sites.length) continue;
        withGuards.add(file);
        if (isWanted(file) && (!holdsCode || isScanned(file))) guarded.set(file, found);
      }
      parts.push({ tester, folder, securityTests, guarded, withGuards });
    }
  }
  const taken = new Set(parts.flatMap(({ securityTests }) => securityTests));
  return { parts, unsupported: tests.filter((test) => !taken.has(test)) };
}

export const SUPPORTED =
  'prove runs Jest and Vitest in a package, and Java under Maven or Gradle. For other testers, use report -mutations.';

/** Reads what a report has left out, to tell whether security tests are there. */
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Project } from '../config/project.ts';
import { isSecurity } from '../evidence/entry.ts';
import type { Circumstances } from '../evidence/pack.ts';
import { listAround } from '../inventory/files.ts';
import type { Selection } from '../inventory/selection.ts';
import { WorkTree } from '../inventory/work-tree.ts';
import { languageOf, supportOfFile } from '../languages/index.ts';
import type { Atlas, Input } from '../model/atlas.ts';
import { isSameCode } from '../stored/gaps.ts';
import { unique } from '../support/collections.ts';
import { hasExpired } from '../support/decisions.ts';
import { today } from '../support/environment.ts';
import { excluder } from '../support/globs.ts';
import type { Log } from '../support/terminal.ts';
import { isNamedAsTest, mayHoldTests } from '../support/test-code.ts';
import { scanOffline } from './scan-paths.ts';

/** The same decisions as the report had, and none of what narrowed it. */
function widened(
  project: Project,
  { scope }: Atlas,
  files: readonly string[],
  testMarkers: string[] | undefined,
): Project {
  const { root, options } = project;
  const inputOfRole = (role: Input['role']): string | undefined =>
    scope.inputs
      .filter((input) => input.role === role)
      .map(({ file }) => resolve(root, file))
      .find((path) => existsSync(path));
  return {
    ...project,
    // A file that is named is read whatever its runner's configuration says.
    paths: [root, ...files.map((file) => join(root, file))],
    options: {
      ...options,
      exclude: undefined,
      fileSuffixes: undefined,
      shard: undefined,
      testMarkers,
      overrideFile: inputOfRole('overrides'),
      controls: inputOfRole('controls'),
    },
  };
}

export async function leftOutOf(atlas: Atlas, project: Project, log: Log): Promise<Circumstances['leftOut']> {
  const { root, options } = project;
  const { scope, provenance, entries, overrides } = atlas;
  // A person may say of any path that it holds no security test.
  const dismissed = overrides.filter(
    ({ state, decision }) =>
      (state === 'applied' || state === 'elsewhere') &&
      decision?.securityRelevant === false &&
      !hasExpired(decision, today()),
  );
  const isDismissed = excluder(dismissed.map(({ target }) => `/${target}`));
  const reported = new Set([...atlas.files, ...entries.map(({ test }) => test.file), ...scope.unreadable]);
  const isOpen = (file: string): boolean => !reported.has(file) && !isDismissed(file);
  const holdsTests = (link: string): boolean =>
    !existsSync(join(root, link)) || listAround(root, [link]).some((file) => mayHoldTests(file) && isOpen(file));
  const unknown = [...scope.unread.flatMap(({ files }) => files), ...scope.linkedFolders.filter(holdsTests)].filter(
    isOpen,
  );

  const isNarrowed =
    scope.leftOut.length + scope.excludedFiles + scope.filters.length > 0 || !provenance.paths.includes('.');
  if (!isNarrowed) return { securityTests: 0, unknown };
  const checkout = (await WorkTree.open(root, () => [])).state(
    [],
    scope.inputs.map(({ file }) => file),
    false,
  );
  const isHere = !provenance.revision || isSameCode(provenance, checkout);
  if (!isHere) return { securityTests: 0, unknown: [...unknown, ...scope.leftOut] };

  const present = scope.leftOut.filter((path) => existsSync(join(root, path)));
  const files = listAround(root, present).filter((file) => languageOf(file) && mayHoldTests(file));
  const scans: Atlas[] = [];
  for (const markers of unique([undefined, options.testMarkers]))
    scans.push(
      await scanOffline(
        widened(
          project,
          atlas,
          files.filter((file) => supportOfFile(file)?.isCandidate(file)),
          markers,
        ),
        log,
      ),
    );
  const listed = new Set(entries.map(({ test }) => test.id));
  const missed = scans
    .flatMap((scan) => scan.entries)
    .filter((entry) => isSecurity(entry) && !listed.has(entry.test.id));
  const unreadable = scans
    .flatMap((scan) => [...scan.scope.unreadable, ...scan.scope.unread.flatMap((each) => each.files)])
    .filter(isOpen);
  return {
    securityTests: unique(missed.map(({ test }) => test.id)).length,
    unknown: unique([...unknown, ...scope.leftOut.filter((path) => !present.includes(path)), ...unreadable]),
  };
}

/** The project's files that hold tests, or may. Outside the selection they are read to tell, as a name can deceive. */
export async function testFilesAround(project: Project, selection: Selection, log: Log): Promise<string[]> {
  const named = selection
    .around()
    .filter((file) => isNamedAsTest(file) && !selection.isExcluded(file) && supportOfFile(file)?.isCandidate(file));
  const outside = named.filter((file) => selection.sourceRootOf(file) === undefined);
  if (outside.length === 0) return named;
  const { files, entries } = await scanOffline(
    { ...project, paths: outside.map((file) => join(project.root, file)) },
    log,
  );
  const empty = new Set(files);
  for (const { test } of entries) empty.delete(test.file);
  return named.filter((file) => !empty.has(file));
}

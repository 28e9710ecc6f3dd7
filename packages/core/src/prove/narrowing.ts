/** Which guards a proof is to try. Narrowing chooses guards, and never tests: one that is left out may be the one that notices. */
import { closest } from 'fastest-levenshtein';
import type { Project } from '../config/project.ts';
import type { Atlas } from '../model/atlas.ts';
import { namedIn } from '../mutation/named-files.ts';
import { once, unique } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { gitRecords } from '../support/git.ts';
import { codeTest } from '../support/globs.ts';
import { isWithin, projectPath } from '../support/paths.ts';
import { ProjectFiles } from '../support/project-files.ts';
import { isTestSupport, mayHoldTests } from '../support/test-code.ts';
import { Reach } from './reach.ts';
import type { Numbered } from './switches.ts';

export interface Narrowing {
  control?: string;
  since?: string;
  guardIds?: string[];
}

function changedSince(root: string, since: string): string[] {
  const [commit] = gitRecords(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${since}^{commit}`]);
  if (!commit)
    throw new UsageError(`The option -since needs a git ref, and "${since}" is none here. Fetch it, or name another.`);
  const edited = gitRecords(root, ['diff', '-z', '--name-only', '--no-renames', '--no-ext-diff', commit.trim(), '--']);
  return [...edited, ...gitRecords(root, ['ls-files', '-z', '--others', '--exclude-standard'])];
}

function ofControl(control: string, { matrix, entries }: Atlas, reach: Reach): (file: string) => boolean {
  const rows = matrix?.rows ?? [];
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
  const testFiles = unique(entries.flatMap(({ test }) => (row.tests.includes(test.id) ? test.file : [])));
  return code.length > 0 ? codeTest(code) : (file) => testFiles.some((each) => reach.from(each).has(file));
}

export async function wantedGuards(
  { root, paths, options }: Project,
  guards: readonly Numbered[],
  sources: readonly string[],
  { control, since, guardIds }: Narrowing,
  scan: () => Promise<Atlas>,
): Promise<number[]> {
  const project = new ProjectFiles(root);
  const reach = once(() => new Reach(project, sources));
  const conditions: ((guard: Numbered) => boolean)[] = [];
  const isScanned = ({ file }: Numbered): boolean => paths.some((path) => isWithin(projectPath(root, path), file));
  // Paths that hold only tests mean all that those reach.
  if (guards.some(isScanned)) conditions.push(isScanned);
  if (guardIds) {
    const isMeant = (name: string, { id, file, line }: Numbered): boolean =>
      (name.length >= 6 && id.startsWith(name)) || name === `${file}:${line}`;
    const unknown = guardIds.find((name) => !guards.some((guard) => isMeant(name, guard)));
    if (unknown !== undefined)
      throw new UsageError(`No guard has the id or place "${unknown}". "methodatlas guards" lists them.`);
    conditions.push((guard) => guardIds.some((name) => isMeant(name, guard)));
  }
  if (control) {
    const isOfControl = ofControl(control, await scan(), reach());
    conditions.push(({ file }) => isOfControl(file));
  }
  if (since) {
    const changed = changedSince(root, since);
    const support = changed.filter((file) => isTestSupport(file) || mayHoldTests(file));
    const touched = sources.filter(
      (file) => mayHoldTests(file) && (changed.includes(file) || support.some(namedIn([project.read(file)]))),
    );
    conditions.push(({ file }) => changed.includes(file) || touched.some((each) => reach().from(each).has(file)));
  }
  const [index = 1, count = 1] = options.shard?.split('/').map(Number) ?? [];
  // Neighbours are refused in the same tests, so each shard takes a stretch of them.
  const chosen = guards.filter((guard) => conditions.every((holds) => holds(guard)));
  return chosen.filter((_, at) => Math.floor((at * count) / chosen.length) === index - 1).map(({ number }) => number);
}

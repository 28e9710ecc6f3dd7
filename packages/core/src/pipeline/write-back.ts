/** `-apply-tags` and `-apply-tags-from-csv`. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Project } from '../config/project.ts';
import { readScanCsv } from '../diff/scan-csv.ts';
import { languageOf, nameOf } from '../languages/index.ts';
import { type Atlas, keyOfUse } from '../model/atlas.ts';
import { selectorIndex } from '../results/selectors.ts';
import { append, groupBy } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { rewrite } from '../support/files.ts';
import { projectPath, shownPath } from '../support/paths.ts';
import { ProjectFiles } from '../support/project-files.ts';
import { respell } from '../support/respell.ts';
import type { Log } from '../support/terminal.ts';
import { decode, oneLine, plural, readUserFile } from '../support/text.ts';
import { type Change, changesByVerdict } from '../write-back/change.ts';
import { changesFromCsv, keyOf } from '../write-back/from-csv.ts';
import { type Patch, patchFile } from '../write-back/patch.ts';
import { overrideFileOf } from './decisions.ts';
import { warnOfGaps } from './publish.ts';
import { scanOffline, scanPaths } from './scan-paths.ts';

export interface WriteBack {
  /** Without it, the verdicts are written. */
  csv?: string;
  mismatchLimit?: number;
  isDryRun: boolean;
  isVerbose: boolean;
  print: (text: string) => void;
}

const MOST_MISMATCHES = 20;

/** Returns whether it went ahead. */
export async function writeBack(project: Project, request: WriteBack, log: Log): Promise<boolean> {
  const { root } = project;
  const { csv, isDryRun, print } = request;
  const table = csv === undefined ? undefined : readScanCsv(readUserFile(csv, 'CSV'), csv);
  if (table?.damage) throw new UsageError(table.damage);
  const atlas = table ? await scanOffline(project, log) : await scanPaths(project, 'report', log);
  warnOfGaps(atlas, project, log);

  let changes: Change[];
  if (table) {
    const { mismatchLimit = -1, isVerbose } = request;
    const tests = atlas.entries.map(({ test }) => test);
    if (isVerbose)
      log.info(
        [...table.rows.map((row) => `CSV: ${keyOf(row)}`), ...tests.map((test) => `Source: ${keyOf(test)}`)]
          .map(oneLine)
          .join('\n'),
      );
    const { mismatches, ...plan } = changesFromCsv(
      table,
      tests,
      selectorIndex(tests),
      project.options.promoteAi ?? false,
    );
    const isRefused = mismatchLimit >= 0 && mismatches.length >= Math.max(1, mismatchLimit);
    const shown = isRefused || isVerbose ? mismatches : mismatches.slice(0, MOST_MISMATCHES);
    for (const mismatch of shown) log.warn(oneLine(`Mismatch: ${mismatch}.`));
    if (shown.length < mismatches.length)
      log.warn(`${mismatches.length - shown.length} more mismatches; -verbose lists all.`);
    if (isRefused) {
      log.info(`Nothing was written, as -mismatch-limit is ${mismatchLimit}.`);
      return false;
    }
    ({ changes } = plan);
  } else {
    const names = new Map(atlas.overrides.map((use) => [keyOfUse(use), use.decision?.displayName]));
    changes = changesByVerdict(atlas.entries, ({ decidedAt = [], classification }) =>
      decidedAt
        .map((place) => names.get(place))
        .find((name) => name && classification.kind === 'security' && name === classification.displayName),
    );
  }

  const patches = await patchesFor(changes, atlas, project, log);
  const renewal = renewedHashes(project, patches);
  for (const { file, before, after, bytes, count } of [...patches, ...renewal]) {
    if (isDryRun) {
      const diff = createTwoFilesPatch(`a/${file}`, `b/${file}`, before, after, undefined, undefined, {
        context: 3,
        headerOptions: FILE_HEADERS_ONLY,
      });
      print(diff.replace(/[^\P{Cc}\t\n]/gu, ' '));
    } else {
      rewrite(join(root, file), bytes);
      print(`Patched: ${oneLine(shownPath(root, file))} (+${count} change(s))\n`);
    }
  }
  const total = `${plural(
    patches.reduce((sum, { count }) => sum + count, 0),
    'change',
  )} in ${plural(patches.length, 'file')}`;
  if (isDryRun) log.info(`Dry run: ${total}. Nothing was written.`);
  else print(`Done: ${total}.\n`);
  return true;
}

async function patchesFor(
  changes: readonly Change[],
  { files }: Atlas,
  { root, options }: Project,
  log: Log,
): Promise<Patch[]> {
  const [skipped, advice] = [new Map<string, Change[]>(), new Set<string>()];
  const skip = (change: Change, cause: string): void => {
    append(skipped, cause, change);
  };
  const shared = { project: new ProjectFiles(root), files, settings: options, skip, advise: advice.add.bind(advice) };
  const patches: Patch[] = [];
  for (const [file, own] of groupBy(changes, ({ test }) => test.file)) {
    const language = languageOf(file);
    try {
      const patch =
        language &&
        (await patchFile({ ...shared, file, language, changes: own, saved: readFileSync(join(root, file)) }));
      if (patch) patches.push(patch);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      for (const change of own) skip(change, error.message);
    }
  }
  for (const [cause, [first, ...rest]] of skipped) {
    const test = first ? `${shownPath(root, first.test.file)}:${first.test.line}: ${nameOf(first.test)}` : '';
    log.warn(
      oneLine(`${test}${rest.length > 0 ? ` (and ${rest.length} more)` : ''} is not changed as asked: ${cause}.`),
    );
  }
  for (const line of advice) log.warn(oneLine(line));
  return patches;
}

/** A test's hash survives added tags by itself. That of a class, or of a test that loses a tag, is renewed in the override file. */
function renewedHashes(project: Project, patches: readonly Patch[]): Patch[] {
  const path = overrideFileOf(project, true);
  if (!path) return [];
  const renewed = new Map(patches.flatMap(({ renewals }) => renewals));
  const saved = readFileSync(path);
  const before = decode(saved);
  let count = 0;
  const after = before.replace(/(?<=\btestHash['"]?:\s*['"]?)[\da-f]{64}/gi, (hash) => {
    count += Number(renewed.has(hash.toLowerCase()));
    return renewed.get(hash.toLowerCase()) ?? hash;
  });
  return count > 0
    ? [{ file: projectPath(project.root, path), before, after, bytes: respell(saved, after), count, renewals: [] }]
    : [];
}

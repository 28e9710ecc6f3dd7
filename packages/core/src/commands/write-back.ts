/** `-apply-tags` and `-apply-tags-from-csv`. */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Project } from '../config/project.ts';
import { confirmingTags } from '../controls/links.ts';
import { readScanCsv, type ScanTable } from '../diff/scan-csv.ts';
import { nameOf } from '../languages/index.ts';
import type { Atlas } from '../model/atlas.ts';
import { overrideFileOf, SUGGESTED_TAGS_FILE } from '../pipeline/decisions.ts';
import { warnOfGaps } from '../pipeline/publish.ts';
import { scanOffline, scanPaths } from '../pipeline/scan-paths.ts';
import { selectorIndex } from '../results/selectors.ts';
import { readSuggestedTags, renderSuggestedTags } from '../stored/suggested-tags.ts';
import { UsageError } from '../support/errors.ts';
import { projectPath, shownPath } from '../support/paths.ts';
import type { Log } from '../support/terminal.ts';
import { hashText, oneLine, plural, readUserFile } from '../support/text.ts';
import { editUserFile, whileLocked } from '../support/user-file.ts';
import { type Change, changesByVerdict } from '../write-back/change.ts';
import { changesFromCsv, keyOf } from '../write-back/from-csv.ts';
import type { Patch } from '../write-back/patch.ts';
import { Renewals, renewed } from '../write-back/renewals.ts';
import { recordWith, withoutConfirming } from '../write-back/suggestions.ts';
import { writeChanges, type Written } from '../write-back/write.ts';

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
  const { root, options } = project;
  const { csv, isDryRun, print } = request;
  const table = csv === undefined ? undefined : readScanCsv(readUserFile(csv, 'CSV'), csv);
  if (table?.damage) throw new UsageError(table.damage);
  const overrideFile = overrideFileOf(project, true);
  const renewals = overrideFile === undefined ? undefined : new Renewals(root, overrideFile);
  if (!isDryRun) await renewals?.settle();
  const atlas = table ? await scanOffline(project, log) : await scanPaths(project, 'report', log);
  warnOfGaps(atlas, project, log);

  const wished = table ? changesIn(table, atlas, project, request, log) : changesByVerdict(atlas);
  if (!wished) return false;
  const { changes, withheld } = withoutConfirming(
    wished,
    atlas.controlPlan ? confirmingTags(atlas.controlPlan) : () => false,
  );
  for (const tag of withheld)
    log.warn(
      oneLine(
        `The classifier's tag "${tag}" is not written, as it would confirm tests for a control. Name it under "tags" in an override where it is right.`,
      ),
    );

  const show = (file: string, { before, after, count }: Pick<Patch, 'before' | 'after' | 'count'>): void => {
    print(
      isDryRun ? diffOf(file, before, after) : `Patched: ${oneLine(shownPath(root, file))} (+${count} change(s))\n`,
    );
  };
  const recordFile = join(root, SUGGESTED_TAGS_FILE);
  const hadRecord = existsSync(recordFile);
  // The record comes first, so that no interruption leaves a guess that looks like a person's word.
  if (!isDryRun) await recordSuggestions(recordFile, atlas, changes);
  const onPatch = (patch: Patch): void => {
    show(patch.file, patch);
  };
  const { patches, made, ...notes } = await writeChanges(changes, {
    root,
    files: atlas.files,
    settings: options,
    isDryRun,
    renewals,
    onPatch,
  });
  if (!isDryRun) await recordSuggestions(recordFile, atlas, made);
  warnOfSkipped(notes, root, log);

  if (overrideFile) {
    const due = isDryRun
      ? renewed(
          readFileSync(overrideFile),
          patches.flatMap((patch) => patch.renewals),
        )
      : { before: '', after: '', count: renewals?.count ?? 0 };
    if (due?.count) show(projectPath(root, overrideFile), due);
  }
  if (!hadRecord && existsSync(recordFile))
    log.info(
      oneLine(
        `Commit ${shownPath(root, recordFile)} with the tags. It records which of them are the classifier's, as those confirm no control.`,
      ),
    );
  const total = `${plural(
    patches.reduce((sum, { count }) => sum + count, 0),
    'change',
  )} in ${plural(patches.length, 'file')}`;
  if (isDryRun) log.info(`Dry run: ${total}. Nothing was written.`);
  else print(`Done: ${total}.\n`);
  return true;
}

const diffOf = (file: string, before: string, after: string): string =>
  createTwoFilesPatch(`a/${file}`, `b/${file}`, before, after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  }).replace(/[^\P{Cc}\t\n]/gu, ' ');

/** Undefined if there are too many mismatches. */
function changesIn(
  table: ScanTable,
  { entries }: Atlas,
  { options }: Project,
  { mismatchLimit = -1, isVerbose }: WriteBack,
  log: Log,
): Change[] | undefined {
  const tests = entries.map(({ test }) => test);
  if (isVerbose)
    log.info(
      [...table.rows.map((row) => `CSV: ${keyOf(row)}`), ...tests.map((test) => `Source: ${keyOf(test)}`)]
        .map(oneLine)
        .join('\n'),
    );
  const { mismatches, changes } = changesFromCsv(table, tests, selectorIndex(tests), options.promoteAi ?? false);
  const isRefused = mismatchLimit >= 0 && mismatches.length >= Math.max(1, mismatchLimit);
  const shown = isRefused || isVerbose ? mismatches : mismatches.slice(0, MOST_MISMATCHES);
  for (const mismatch of shown) log.warn(oneLine(`Mismatch: ${mismatch}.`));
  if (shown.length < mismatches.length)
    log.warn(`${mismatches.length - shown.length} more mismatches; -verbose lists all.`);
  if (isRefused) log.info(`Nothing was written, as -mismatch-limit is ${mismatchLimit}.`);
  return isRefused ? undefined : changes;
}

async function recordSuggestions(path: string, atlas: Atlas, changes: readonly Change[]): Promise<void> {
  await whileLocked(path, async () => {
    const tests = recordWith(readSuggestedTags(path), atlas, changes, (file) => existsSync(join(dirname(path), file)));
    const bytes = Buffer.from(renderSuggestedTags(tests));
    if (tests.length === 0) rmSync(path, { force: true });
    else await editUserFile(path, (saved) => (saved && hashText(saved) === hashText(bytes) ? undefined : { bytes }));
  });
}

function warnOfSkipped({ skipped, advice }: Pick<Written, 'skipped' | 'advice'>, root: string, log: Log): void {
  for (const [cause, [first, ...rest]] of skipped) {
    const test = first ? `${shownPath(root, first.test.file)}:${first.test.line}: ${nameOf(first.test)}` : '';
    log.warn(
      oneLine(`${test}${rest.length > 0 ? ` (and ${rest.length} more)` : ''} is not changed as asked: ${cause}.`),
    );
  }
  for (const line of advice) log.warn(oneLine(line));
}

import { join } from 'node:path';
import { openProject, type Project } from '../config/project.ts';
import { LANGUAGES } from '../languages/index.ts';
import type { Atlas } from '../model/atlas.ts';
import { passesGate, publish, warnOfGaps } from '../pipeline/publish.ts';
import { scanPaths } from '../pipeline/scan-paths.ts';
import { withAllColumns } from '../report/columns.ts';
import { renderOutput } from '../report/render.ts';
import { VERSION } from '../support/build-info.ts';
import { UsageError } from '../support/errors.ts';
import { shownPath } from '../support/paths.ts';
import type { Log } from '../support/terminal.ts';
import { oneLine, readUserFile } from '../support/text.ts';
import type { Arguments } from './arguments.ts';
import { helpText } from './help.ts';

/** Returns the exit code. */
export async function runCommand({ command, operands, options, update }: Arguments, log: Log): Promise<number> {
  const print = (text: string): number => {
    process.stdout.write(text);
    return 0;
  };
  if (command === 'help') return print(helpText());
  if (command === 'version') return print(`${VERSION}\n`);
  if (command === 'diff') return print(await diffFiles(operands, log));
  if (command === 'init') return print((await import('./init.ts')).init(operands, process.cwd()));
  if (command === 'scan' && options.out)
    throw new UsageError('The scanner prints to standard output. For files, run "methodatlas report -out DIR".');

  const project = await openProject(
    process.cwd(),
    command === 'merge' ? [] : operands.length > 0 ? operands : ['.'],
    options,
    log,
  );
  if (command === 'baseline') {
    await (await import('../pipeline/baseline.ts')).writeBaseline(project, update, log);
    return 0;
  }
  const atlas =
    command === 'merge'
      ? await (await import('../pipeline/merge.ts')).mergeReports(operands, project, log)
      : await scanPaths(project, command === 'scan' ? 'rows' : 'report', log);

  if (command === 'scan') {
    warnOfGaps(atlas, project, log);
    for (const { rule, file, line, message } of atlas.findings)
      if (rule === 'override/stale') log.warn(oneLine(`${shownPath(project.root, file)}:${line}: ${message}`));
    if (atlas.unmatched.length > 0)
      log.warn(`${atlas.unmatched.length} of the results match no test for certain; -sarif names them.`);
    if (atlas.entries.length === 0)
      log.warn(
        `No tests were found in ${oneLine(atlas.provenance.paths.join(', '))}. It reads ${new Intl.ListFormat('en').format(Object.values(LANGUAGES).map(({ name }) => name))}.`,
      );
    print(renderOutput(atlas, project.options, log.warn));
  } else {
    await publish(atlas, project, mavenFolder(atlas, project), log);
    // The configuration's format is the scanner's; annotations suit a report as well.
    if (options.outputMode ?? project.options.outputMode === 'github-annotations')
      print(renderOutput(atlas, withAllColumns(project.options)));
  }
  return passesGate(atlas, project, log) ? 0 : 1;
}

function mavenFolder({ entries }: Atlas, { cwd }: Project): string | undefined {
  const isMaven = entries.some(
    ({ outcome }) =>
      outcome.kind === 'matched' &&
      /(^|\/)target\/(surefire|failsafe)-reports\//.test(outcome.executions[0]?.file ?? ''),
  );
  return isMaven ? join(cwd, 'target', 'methodatlas') : undefined;
}

async function diffFiles(operands: readonly string[], log: Log): Promise<string> {
  const [{ compareScans }, { readScanCsv }] = await Promise.all([
    import('../diff/delta.ts'),
    import('../diff/scan-csv.ts'),
  ]);
  const [before, after] =
    operands.length === 2 ? operands.map((path) => readScanCsv(readUserFile(path, 'CSV'), path)) : [];
  if (!before || !after)
    throw new UsageError('The option -diff needs two files: methodatlas -diff BEFORE.csv AFTER.csv');
  for (const { damage } of [before, after]) if (damage) log.warn(oneLine(damage));
  return compareScans(before, after).text;
}

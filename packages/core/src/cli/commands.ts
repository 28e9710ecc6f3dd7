import { join } from 'node:path';
import { openProject, type Project } from '../config/project.ts';
import type { Options } from '../config/schema.ts';
import { LANGUAGES } from '../languages/index.ts';
import type { Atlas } from '../model/atlas.ts';
import { passesGate, publish, warnOfGaps, warnOfLooseEntries } from '../pipeline/publish.ts';
import { scanManually, scanPaths } from '../pipeline/scan-paths.ts';
import { withAllColumns } from '../report/columns.ts';
import { renderOutput } from '../report/render.ts';
import { VERSION } from '../support/build-info.ts';
import { UsageError } from '../support/errors.ts';
import type { Log } from '../support/terminal.ts';
import { oneLine, readUserFile } from '../support/text.ts';
import type { Arguments } from './arguments.ts';
import { helpText } from './help.ts';

const print = (text: string): void => {
  process.stdout.write(text);
};

/** Returns the exit code. */
export async function runCommand(given: Arguments, log: Log): Promise<number> {
  const { command, operands, options, flags } = given;
  const open = (paths: readonly string[]): Promise<Project> =>
    openProject(process.cwd(), paths.length > 0 || command === 'merge' ? paths : ['.'], options, log);

  switch (command) {
    case 'help':
      print(helpText());
      return 0;
    case 'version':
      print(`${VERSION}\n`);
      return 0;
    case 'diff':
      print(await diffFiles(operands, log));
      return 0;
    case 'init':
      if (operands.join() === 'controls')
        print(await (await import('../pipeline/start-controls.ts')).startControls(await open([]), log));
      else print((await import('./init.ts')).init(operands, process.cwd()));
      return 0;
    case 'baseline':
      await (await import('../pipeline/baseline.ts')).writeBaseline(await open(operands), given.update, log);
      return 0;
    case 'review':
      if (!flags.import || operands.length > 0) throw new UsageError('Usage: methodatlas review -import FILE');
      await (await import('../pipeline/review.ts')).importDecisions(flags.import, await open([]), log);
      return 0;
    case 'apply-tags':
    case 'apply-tags-from-csv':
      return applyTags(await open(operands), flags, log);
    case 'manual-prepare':
    case 'manual-consume': {
      const [work, responses, ...paths] = operands;
      if (!work || !responses) throw new UsageError(`Usage: methodatlas -${command} WORK RESPONSES [path...]`);
      return askManually(await open(paths), { work, responses }, command === 'manual-prepare', log);
    }
    case 'scan': {
      if (options.out)
        throw new UsageError('The scanner prints to standard output. For files, run "methodatlas report -out DIR".');
      const project = await open(operands);
      return printRows(await scanPaths(project, 'rows', log), project, log);
    }
    case 'report': {
      const project = await open(operands);
      return writeReport(await scanPaths(project, 'report', log), project, options, log);
    }
    case 'prove': {
      const budgetSec = flags['budget-sec'] === undefined ? undefined : Number(flags['budget-sec']);
      if (!((budgetSec ?? 1) > 0 && (budgetSec ?? 1) <= 1e6))
        throw new UsageError('The option -budget-sec must be a number of seconds.');
      const [project, { prove }] = [await open(operands), await import('../pipeline/prove.ts')];
      return writeReport(
        await prove(project, { budgetSec, control: flags.control, since: flags.since }, log),
        project,
        options,
        log,
      );
    }
    case 'pack': {
      const [reports, ...rest] = operands;
      if (!reports || rest.length > 0 || !options.out)
        throw new UsageError('Usage: methodatlas pack REPORTS -out DIR|FILE.zip [-key FILE | -key-env NAME]');
      const limit = { framework: flags.framework, controls: flags.control?.split(/\s*,\s*/) };
      const request = { ...limit, reports, out: options.out, key: flags.key, keyEnv: flags['key-env'] };
      await (await import('../pipeline/pack.ts')).pack(request, await open([]), log);
      return 0;
    }
    case 'verify': {
      const [path, ...rest] = operands;
      if (!path || rest.length > 0) throw new UsageError('Usage: methodatlas verify PACK [-key PUBLIC_KEY]');
      const { isSound, text } = (await import('../pipeline/pack.ts')).verify(path, flags.key);
      print(text);
      return isSound ? 0 : 1;
    }
    case 'merge': {
      const project = await open([]);
      const { mergeReports } = await import('../pipeline/merge.ts');
      return writeReport(await mergeReports(operands, project, log), project, options, log);
    }
  }
}

function printRows(atlas: Atlas, project: Project, log: Log): number {
  warnOfGaps(atlas, project, log);
  warnOfLooseEntries(atlas, project, log);
  if (atlas.unmatched.length > 0)
    log.warn(`${atlas.unmatched.length} of the results match no test for certain; -sarif names them.`);
  if (atlas.entries.length === 0)
    log.warn(
      `No tests were found in ${oneLine(atlas.provenance.paths.join(', '))}. It reads ${new Intl.ListFormat('en').format(Object.values(LANGUAGES).map(({ name }) => name))}.`,
    );
  print(renderOutput(atlas, project.options, log.warn));
  return passesGate(atlas, project, log) ? 0 : 1;
}

async function writeReport(atlas: Atlas, project: Project, typed: Options, log: Log): Promise<number> {
  await publish(atlas, project, mavenFolder(atlas, project), log);
  // The configuration's format is the scanner's; annotations suit a report as well.
  if (typed.outputMode ?? project.options.outputMode === 'github-annotations')
    print(renderOutput(atlas, withAllColumns(project.options)));
  return passesGate(atlas, project, log) ? 0 : 1;
}

async function applyTags(project: Project, flags: Arguments['flags'], log: Log): Promise<number> {
  const limit = flags['mismatch-limit'] ?? '-1';
  if (!/^(?:-1|\d+)$/.test(limit))
    throw new UsageError('The option -mismatch-limit must be a whole number, or -1 for none.');
  const { writeBack } = await import('../pipeline/write-back.ts');
  const request = { csv: flags['apply-tags-from-csv'], mismatchLimit: Number(limit), print };
  return (await writeBack(project, { ...request, isDryRun: 'dry-run' in flags, isVerbose: 'verbose' in flags }, log))
    ? 0
    : 1;
}

async function askManually(
  project: Project,
  folders: Parameters<typeof scanManually>[1],
  prepares: boolean,
  log: Log,
): Promise<number> {
  const asking = { ...project, options: { ...project.options, ai: { ...project.options.ai, enabled: true } } };
  if (!prepares) return printRows(await scanManually(asking, folders, log), asking, log);
  const prepared = (path: string): void => {
    print(`Prepared: ${oneLine(path)}\n`);
  };
  warnOfGaps(await scanManually(asking, folders, log, prepared), asking, log);
  return 0;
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

import { openProject, type Project, withUnrecorded } from '../config/project.ts';
import { VERSION } from '../support/build-info.ts';
import { UsageError } from '../support/errors.ts';
import { describeStages } from '../support/stages.ts';
import { type Log, print } from '../support/terminal.ts';
import type { Arguments } from './arguments.ts';
import { usageOf } from './command-table.ts';
import { helpOf, overview } from './help.ts';

/** Returns the exit code. */
export async function runCommand(given: Arguments, log: Log): Promise<number> {
  if (given.asks) {
    print({ overview, help: () => helpOf(given.command), version: () => `${VERSION}\n` }[given.asks]());
    return 0;
  }
  let { options } = given;
  const code = await dispatch(given, log, async (paths) => {
    const typed = paths.length > 0 || given.command === 'merge' ? paths : ['.'];
    const project = withUnrecorded(await openProject(process.cwd(), typed, given.options, log));
    ({ options } = project);
    return project;
  });
  if (options.performance) log.info(describeStages());
  return code;
}

async function dispatch(
  given: Arguments,
  log: Log,
  open: (paths: readonly string[]) => Promise<Project>,
): Promise<number> {
  const { command, operands, options, flags } = given;
  const lacks = (what: string): UsageError => new UsageError(`This command needs ${what}.\n${usageOf(command)}`);
  switch (command) {
    case 'diff': {
      const [before, after, ...rest] = operands;
      if (!before || !after || rest.length > 0) throw lacks('two files');
      print((await import('../commands/diff.ts')).diffFiles(before, after, log));
      return 0;
    }
    case 'init':
      if (operands.join() === 'controls')
        print(await (await import('../commands/init-controls.ts')).startControls(await open([]), log));
      else print((await import('../commands/init.ts')).init(operands, process.cwd()));
      return 0;
    case 'baseline':
      await (await import('../commands/baseline.ts')).writeBaseline(await open(operands), given.update, log);
      return 0;
    case 'review':
      if (!flags.import || operands.length > 0) throw lacks('one file, after -import');
      await (await import('../commands/review.ts')).importDecisions(flags.import, await open([]), log);
      return 0;
    case 'apply-tags':
    case 'apply-tags-from-csv':
      return applyTags(await open(operands), flags, log);
    case 'manual-prepare':
    case 'manual-consume': {
      const [work, responses, ...paths] = operands;
      if (!work || !responses) throw lacks('a folder for the prompts and one for the replies');
      return (await import('../commands/manual.ts')).askManually(
        await open(paths),
        { work, responses },
        command === 'manual-prepare',
        log,
      );
    }
    case 'scan':
      return (await import('../commands/scan.ts')).scanCommand(await open(operands), log);
    case 'report':
      return (await import('../commands/report.ts')).report(await open(operands), options, log);
    case 'run':
      if (given.testCommand.length === 0) throw lacks('your test command, after --');
      return (await import('../commands/run.ts')).run(await open(operands), given.testCommand, options, log);
    case 'guards':
      await (await import('../commands/guards.ts')).listGuards(await open(operands), log);
      return 0;
    case 'prove': {
      const budgetSec = flags['budget-sec'] === undefined ? undefined : Number(flags['budget-sec']);
      if (!((budgetSec ?? 1) > 0 && (budgetSec ?? 1) <= 1e6))
        throw new UsageError('The option -budget-sec must be a number of seconds.');
      const request = {
        command: given.testCommand,
        budgetSec,
        control: flags.control,
        since: flags.since,
        guardIds: flags.guard?.split(','),
      };
      return (await import('../commands/prove.ts')).prove(await open(operands), request, options, log);
    }
    case 'pack': {
      const [reports, ...rest] = operands;
      if (!reports || rest.length > 0 || !options.out) throw lacks('the folder of one report, and -out');
      const limit = { framework: flags.framework, controls: flags.control?.split(/\s*,\s*/) };
      const request = { ...limit, reports, out: options.out, key: flags.key, keyEnv: flags['key-env'] };
      await (await import('../commands/pack.ts')).pack(request, await open([]), log);
      return 0;
    }
    case 'verify': {
      const [path, ...rest] = operands;
      if (!path || rest.length > 0) throw lacks('one pack');
      const { isSound, text } = (await import('../commands/verify.ts')).verify(path, flags.key);
      print(text);
      return isSound ? 0 : 1;
    }
    case 'merge': {
      const project = await open([]);
      if (operands.length === 0 || !project.options.out) throw lacks('folders with reports, and -out');
      const { mergeReports } = await import('../commands/merge.ts');
      const { writeReport } = await import('../commands/report.ts');
      return writeReport(await mergeReports(operands, project, log), project, options, log);
    }
  }
}

async function applyTags(project: Project, flags: Arguments['flags'], log: Log): Promise<number> {
  const limit = flags['mismatch-limit'] ?? '-1';
  if (!/^(?:-1|\d+)$/.test(limit))
    throw new UsageError('The option -mismatch-limit must be a whole number, or -1 for none.');
  const { writeBack } = await import('../commands/write-back.ts');
  const request = { csv: flags['apply-tags-from-csv'], mismatchLimit: Number(limit), print };
  return (await writeBack(project, { ...request, isDryRun: 'dry-run' in flags, isVerbose: 'verbose' in flags }, log))
    ? 0
    : 1;
}

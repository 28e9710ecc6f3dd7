import { openProject, type Project, withUnrecorded } from '../config/project.ts';
import { VERSION } from '../support/build-info.ts';
import { UsageError } from '../support/errors.ts';
import { describeStages } from '../support/stages.ts';
import { type Log, print } from '../support/terminal.ts';
import { type Arguments, RUN_USAGE } from './arguments.ts';
import { helpText } from './help.ts';

/** Returns the exit code. */
export async function runCommand(given: Arguments, log: Log): Promise<number> {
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
  switch (command) {
    case 'help':
      print(helpText());
      return 0;
    case 'version':
      print(`${VERSION}\n`);
      return 0;
    case 'diff':
      print((await import('../commands/diff.ts')).diffFiles(operands, log));
      return 0;
    case 'init':
      if (operands.join() === 'controls')
        print(await (await import('../commands/init-controls.ts')).startControls(await open([]), log));
      else print((await import('../commands/init.ts')).init(operands, process.cwd()));
      return 0;
    case 'baseline':
      await (await import('../commands/baseline.ts')).writeBaseline(await open(operands), given.update, log);
      return 0;
    case 'review':
      if (!flags.import || operands.length > 0) throw new UsageError('Usage: methodatlas review -import FILE');
      await (await import('../commands/review.ts')).importDecisions(flags.import, await open([]), log);
      return 0;
    case 'apply-tags':
    case 'apply-tags-from-csv':
      return applyTags(await open(operands), flags, log);
    case 'manual-prepare':
    case 'manual-consume': {
      const [work, responses, ...paths] = operands;
      if (!work || !responses) throw new UsageError(`Usage: methodatlas -${command} WORK RESPONSES [path...]`);
      return (await import('../commands/manual.ts')).askManually(
        await open(paths),
        { work, responses },
        command === 'manual-prepare',
        log,
      );
    }
    case 'scan': {
      if (options.out)
        throw new UsageError('The scanner prints to standard output. For files, run "methodatlas report -out DIR".');
      return (await import('../commands/scan.ts')).scanCommand(await open(operands), log);
    }
    case 'report':
      return (await import('../commands/report.ts')).report(await open(operands), options, log);
    case 'run':
      if (given.testCommand.length === 0) throw new UsageError(RUN_USAGE);
      return (await import('../commands/run.ts')).run(await open(operands), given.testCommand, options, log);
    case 'guards':
      print(await (await import('../commands/guards.ts')).listGuards(await open(operands), options, log));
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
      if (!reports || rest.length > 0 || !options.out)
        throw new UsageError('Usage: methodatlas pack REPORTS -out DIR|FILE.zip [-key FILE | -key-env NAME]');
      const limit = { framework: flags.framework, controls: flags.control?.split(/\s*,\s*/) };
      const request = { ...limit, reports, out: options.out, key: flags.key, keyEnv: flags['key-env'] };
      await (await import('../commands/pack.ts')).pack(request, await open([]), log);
      return 0;
    }
    case 'verify': {
      const [path, ...rest] = operands;
      if (!path || rest.length > 0) throw new UsageError('Usage: methodatlas verify PACK [-key PUBLIC_KEY]');
      const { isSound, text } = (await import('../commands/verify.ts')).verify(path, flags.key);
      print(text);
      return isSound ? 0 : 1;
    }
    case 'merge': {
      const project = await open([]);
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

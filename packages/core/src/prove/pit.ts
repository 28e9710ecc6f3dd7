/** Drives PIT's command line, which changes classes in memory alone and needs nothing in the build. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { termsIn } from '../mutation/direction.ts';
import { readPit } from '../mutation/pit.ts';
import { unique } from '../support/collections.ts';
import { buildFor } from './jvm-build.ts';
import { ALREADY_FAILING, failure, runProgram } from './process.ts';
import type { Job, Tester } from './tester.ts';

/** PIT cannot keep to lines, so it is kept to the classes, methods and kinds of change that the guards need. */
function narrowing({ guarded, securityTests }: Job): Record<string, string[]> {
  const all = [...guarded.values()];
  const sites = all.flatMap((file) => file.sites);
  const guarding = new Set(sites.map(({ routine }) => routine));
  const jumps = sites.flatMap(termsIn).filter(({ jumpsAt }) => jumpsAt !== undefined);
  const kinds = unique(jumps.map(({ jumpsAt, lets }) => (jumpsAt === lets ? 'ELSE' : 'IF')));
  const outermost = ({ fqcn }: { fqcn: string }): string => /^(?:[a-z_]\w*\.)*[^.]+/.exec(fqcn)?.[0] ?? fqcn;
  // A base class's tests run under the names of its subclasses, which may have no test of their own.
  const hasBases = securityTests.some(({ file }) =>
    /Abstract|Base|Contract|Support/.test(file.slice(file.lastIndexOf('/'))),
  );
  return {
    targetClasses: all.flatMap(({ classes }) => classes.flatMap((name) => [name, `${name}$*`])),
    excludedMethods: [
      '<init>',
      '<clinit>',
      ...unique(all.flatMap(({ routines }) => routines)).filter((name) => !guarding.has(name)),
    ],
    targetTests: hasBases ? ['*'] : unique(securityTests.map(outermost)).flatMap((name) => [name, `${name}$*`]),
    includedTestMethods: unique(securityTests.map(({ method }) => method)),
    mutators: [
      ...kinds.flatMap((kind) => [`REMOVE_CONDITIONALS_EQUAL_${kind}`, `REMOVE_CONDITIONALS_ORDER_${kind}`]),
      ...(sites.some(({ callee }) => callee) ? ['VOID_METHOD_CALLS'] : []),
    ],
  };
}

export const pit: Tester = {
  manifest: /^(?:pom\.xml|build\.gradle(?:\.kts)?)$/,
  takes: /\.java$/,

  async run(job) {
    const { root, folder, scratch, signal, log } = job;
    log.progress('MethodAtlas: compiling');
    const { classes, classPath, tools } = await buildFor(job);
    // PIT's own jars come last, so that the project's versions of shared libraries win.
    writeFileSync(join(scratch, 'classpath.txt'), [...classPath, ...tools].join('\n'));
    const settings = {
      ...Object.fromEntries(Object.entries(narrowing(job)).map(([key, values]) => [key, values.join()])),
      classPathFile: join(scratch, 'classpath.txt'),
      mutableCodePaths: classes.join(),
      sourceDirs: '.',
      reportDir: scratch,
      outputFormats: 'XML',
      fullMutationMatrix: 'true',
      timestampedReports: 'false',
      failWhenNoMutations: 'false',
      includeLaunchClasspath: 'false',
      threads: String(availableParallelism()),
      jvmArgs: '-XX:TieredStopAtLevel=1',
    };
    const args = [
      '-XX:TieredStopAtLevel=1',
      '-cp',
      tools.join(delimiter),
      'org.pitest.mutationtest.commandline.MutationCoverageReport',
      ...Object.entries(settings).map(([key, value]) => `--${key}=${value}`),
    ];
    // A file of arguments has no limit of length.
    writeFileSync(join(scratch, 'arguments.txt'), args.map((each) => `"${each.replace(/[\\"]/g, '\\$&')}"`).join('\n'));

    const program = process.env.JAVA_HOME ? join(process.env.JAVA_HOME, 'bin/java') : 'java';
    const onOutput = (text: string): void => {
      const step = /PIT >> INFO : (.*)/.exec(text)?.[1];
      if (step) log.progress(`MethodAtlas: PIT: ${step}`);
    };
    const command = {
      program,
      args: [`@${join(scratch, 'arguments.txt')}`],
      cwd: join(root, folder),
      install: 'apt-get install default-jdk',
      onOutput,
    };
    const ended = await runProgram(command, signal);
    if (!ended.isOk && !signal.aborted)
      throw failure(
        ended.output.includes('did not pass without mutation') ? ALREADY_FAILING : 'PIT failed:',
        ended,
        /SEVERE|Exception/,
      );
    const report = join(scratch, 'mutations.xml');
    const reading =
      existsSync(report) && readPit(readFileSync(report, 'utf8'), { ...job, source: `${folder}/_` }, signal.aborted);
    return reading && 'mutants' in reading ? reading : { mutants: [], tests: [] };
  },
};

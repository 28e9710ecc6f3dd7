/** Drives the project's own StrykerJS, in its sandbox. */
import { existsSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { escapePath } from 'tinyglobby';
import { isWorthTrying, termsIn } from '../mutation/direction.ts';
import { readStryker, type StrykerReport } from '../mutation/stryker.ts';
import { groupBy, unique } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { ancestors, projectPath } from '../support/paths.ts';
import type { Span } from '../syntax/expression.ts';
import { ALREADY_FAILING, failure, runProgram } from './process.ts';
import type { Change } from './stryker-plugin.ts';
import type { Job, Tester } from './tester.ts';

const SANDBOX = '.stryker-tmp/methodatlas';

type ReportedMutant = StrykerReport['files'][string]['mutants'][number] & { fileName: string };
interface Wanted {
  file: string;
  range: string;
  change: Change;
}
interface Event {
  tests?: { id: string; name: string; fileName?: string; startPosition?: { line: number; column: number } }[];
  mutant?: ReportedMutant;
}

function runnerOf({ project, folder, securityTests }: Job): 'jest' | 'vitest' {
  const names = [...project.namesIn(folder)].join(' ');
  const usesVitest = securityTests.some(({ file }) => /['"]vitest['"]/.test(project.read(file)));
  if (usesVitest || /\bvitest\.config\./.test(names)) return 'vitest';
  const manifests = project
    .above(`${folder}/_`, /^package\.json$/)
    .map((file) => project.read(file))
    .join();
  return !/\bjest\.config\./.test(names) && manifests.includes('"vitest"') ? 'vitest' : 'jest';
}

/** Each change that lets through, with its place as a range that Stryker takes. */
function wantedIn({ guarded, folder }: Job): Wanted[] {
  return [...guarded].flatMap(([path, { sites, lines }]) => {
    const at = (offset: number): string => `${lines.line(offset)}:${lines.column(offset) - 1}`;
    const wanted = ({ start, end }: Span, change: Change): Wanted => ({
      file: posix.relative(folder, path),
      range: `${at(start)}-${at(end)}`,
      change,
    });
    return sites.flatMap((site) =>
      site.callee
        ? wanted(site, 'removed')
        : termsIn(site)
            .filter((term) => isWorthTrying(term, site))
            .map(({ expression, lets }) => wanted(expression, lets)),
    );
  });
}

/** A file that also holds security tests is run whole, so Jest is told the names to leave out. */
function otherTestsPattern({ tests, securityTests }: Job): string | undefined {
  const nameOf = ({ method }: { method: string }): string => method.replaceAll(' > ', ' ');
  const files = new Set(securityTests.map(({ file }) => file));
  const kept = new Set(securityTests.map((test) => nameOf(test).toLowerCase()));
  const others = tests.filter((test) => files.has(test.file) && !kept.has(nameOf(test).toLowerCase())).map(nameOf);
  return others.length > 0
    ? `^(?!(?:${others.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})$)`
    : undefined;
}

/** Unlike Stryker's list of test files, a filter also holds while mutants run. Jest 29 wants objects, and Jest 30 paths. */
function writeJestFilter(scratch: string, testFiles: readonly string[]): string {
  const path = join(scratch, 'filter.cjs');
  const isKept = `(path) => ${JSON.stringify(testFiles)}.some((file) => path.replaceAll('\\\\', '/').endsWith('/' + file))`;
  writeFileSync(
    path,
    `module.exports = async (paths) => ({ filtered: paths.filter(${isKept}).flatMap((test) => [test, { test }]) });\n`,
  );
  return path;
}

/** The project's own configuration, if it has one, says how its tests run. What is mutated and reported is ours. */
function configurationText(job: Job, runner: string, [core, adapter]: [string, string], wanted: Wanted[]): string {
  const { root, folder, project, securityTests } = job;
  const plugins = [join(adapter, 'dist/src/index.js'), createRequire(import.meta.url).resolve('#stryker-plugin')].map(
    (path) => pathToFileURL(path).href,
  );
  const fromCore = createRequire(join(realpathSync(core), 'package.json'));
  const instrumenter = dirname(fromCore.resolve('@stryker-mutator/instrumenter/package.json'));
  const changes = Object.fromEntries(wanted.map(({ file, range, change }) => [`${file}:${range}`, change]));
  // Stryker allows no glob beside a range, so a file whose name looks like one is taken whole.
  const mutate = unique(
    wanted.map(({ file, range }) =>
      escapePath(file) === file ? `${file}:${range}` : file.replace(/[[\]()*?{}!+@]/g, '?'),
    ),
  );
  const own = [...project.namesIn(folder)].find((name) => /^\.?stryker\.conf(?:ig)?\.(?:json|[cm]?js)$/.test(name));
  const address = own && JSON.stringify(pathToFileURL(join(root, folder, own)).href);
  const theirs = !own
    ? '{}'
    : own.endsWith('.json')
      ? project.read(posix.join(folder, own))
      : `(await import(${address ?? ''})).default`;
  const testFiles = unique(securityTests.map(({ file }) => posix.relative(folder, file)));
  const ours = {
    testRunner: runner,
    plugins,
    mutate,
    checkers: [],
    reporters: ['methodatlas'],
    ignorers: [],
    testFiles: runner === 'jest' ? [] : testFiles.map((file) => escapePath(file)),
    mutator: { excludedMutations: [] },
    // A guard that a `beforeAll` reaches counts as static, and any test may notice it.
    coverageAnalysis: 'perTest',
    disableBail: true,
    ignoreStatic: false,
    incremental: false,
    dryRunOnly: false,
    inPlace: false,
    tempDirName: SANDBOX,
    cleanTempDir: 'always',
    thresholds: { break: null },
    allowEmpty: true,
    logLevel: 'info',
  };
  const jest = { testNamePattern: otherTestsPattern(job), filter: writeJestFilter(job.scratch, testFiles) };
  return `import { replaceMutators } from ${JSON.stringify(plugins[1])};
await replaceMutators(${JSON.stringify(instrumenter)}, ${JSON.stringify(changes)});
const theirs = ${theirs};
export default { ...theirs, ...${JSON.stringify(ours)}, jest: { ...theirs.jest, config: { ...theirs.jest?.config, ...${JSON.stringify(jest)} } } };\n`;
}

function reportOf(events: Event[], { root, folder, project }: Job): StrykerReport {
  const pathOf = (absolute = ''): string =>
    posix.join(folder, projectPath(join(root, folder), absolute).replace(/^\.stryker-tmp\/methodatlas\/[^/]+\//, ''));
  const tests = groupBy(
    events.flatMap((event) => event.tests ?? []),
    ({ fileName }) => pathOf(fileName),
  );
  const mutants = groupBy(
    events.flatMap(({ mutant }) => mutant ?? []),
    ({ fileName }) => pathOf(fileName),
  );
  return {
    schemaVersion: '1',
    config: { disableBail: true },
    files: Object.fromEntries(
      [...mutants].map(([file, some]) => [file, { source: project.read(file), mutants: some }]),
    ),
    testFiles: Object.fromEntries(
      [...tests].map(([file, some]) => [
        file,
        {
          tests: some.map(({ id, name, startPosition: at }) => ({
            id,
            name,
            location: at && { start: { ...at, line: at.line + 1 } },
          })),
        },
      ]),
    ),
  };
}

export const stryker: Tester = {
  manifest: /^package\.json$/,
  takes: /\.[cm]?[jt]sx?$/,

  async run(job) {
    const { root, folder, scratch, signal, log } = job;
    const cwd = join(root, folder);
    const runner = runnerOf(job);
    const [core, adapter] = ['core', `${runner}-runner`].map((name) =>
      ancestors(cwd)
        .map((each) => join(each, 'node_modules/@stryker-mutator', name))
        .find((each) => existsSync(each)),
    );
    const install = `npm install --save-dev @stryker-mutator/core@9 @stryker-mutator/${runner}-runner@9`;
    if (!core || !adapter)
      throw new UsageError(
        `prove needs Stryker in ${folder === '.' ? 'the project' : folder}. To install it:\n\n  ${install}`,
      );

    const wanted = wantedIn(job);
    if (wanted.length === 0) return { mutants: [], tests: [] };
    const configuration = join(scratch, 'stryker.config.mjs');
    writeFileSync(configuration, configurationText(job, runner, [core, adapter], wanted));
    writeFileSync(join(scratch, 'events.jsonl'), '');

    let tried = 0;
    const onOutput = (text: string): void => {
      tried += text.split('methodatlas: tried').length - 1;
      log.progress(`MethodAtlas: Stryker has tried ${tried} of ${wanted.length} changes`);
    };
    const env = { METHODATLAS_PROVE: scratch };
    const args = [join(core, 'bin/stryker.js'), 'run', configuration];
    const ended = await runProgram({ program: process.execPath, args, cwd, env, install, onOutput }, signal);
    const sandbox = join(cwd, SANDBOX);
    rmSync(job.project.exists(posix.join(folder, dirname(SANDBOX))) ? sandbox : dirname(sandbox), {
      recursive: true,
      force: true,
    });
    if (!ended.isOk && !signal.aborted)
      throw failure(
        /failed (?:tests )?in the initial test run/.test(ended.output) ? ALREADY_FAILING : 'Stryker failed:',
        ended,
        /ERROR/,
      );

    const lines = readFileSync(join(scratch, 'events.jsonl'), 'utf8').split('\n').slice(0, -1);
    const reading = readStryker(
      reportOf(
        lines.map((line) => JSON.parse(line) as Event),
        job,
      ),
      { ...job, source: '.' },
    );
    if ('stale' in reading) throw new UsageError(`Stryker's result ${reading.stale}.`);
    return reading;
  },
};

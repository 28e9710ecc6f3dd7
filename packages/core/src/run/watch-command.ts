/** Runs the user's command with hooks in whatever runners it starts, and gathers what they saw. */
import type { Project } from '../config/project.ts';
import type { Launch } from '../model/journal.ts';
import type { RunResults } from '../results/join.ts';
import { shownCommand } from '../runners/command-line.ts';
import { dotnetHook } from '../runners/dotnet/hook.ts';
import { environmentWith } from '../runners/environment.ts';
import { goHook } from '../runners/go/hook.ts';
import { filesWritten, type Hook, type Session } from '../runners/hook.ts';
import { javascriptHook } from '../runners/javascript/hook.ts';
import { gradleHook } from '../runners/jvm/gradle.ts';
import { mavenHook } from '../runners/jvm/maven.ts';
import { pytestHook } from '../runners/pytest/hook.ts';
import { type Ended, Supervisor } from '../runners/supervisor.ts';
import { unique } from '../support/collections.ts';
import { describeError, errorCode } from '../support/errors.ts';
import { secretRemover } from '../support/secrets.ts';
import { firstBeginning, resultsOf } from './run-results.ts';
import { type Beginning, endOfWatch, markOf } from './watch.ts';

const HOOKS: Hook[] = [javascriptHook, pytestHook, goHook, mavenHook, gradleHook, dotnetHook];

export const NOTHING_SEEN =
  'No test run was seen. If the command failed before its tests, mend that first. MethodAtlas knows pytest, go test, Maven, Gradle, dotnet test, Jest and Vitest on this machine. For any other runner, or one in a container, name its results files with -results.';

/** The command could not be started. A shell gives the same codes. */
export class NotStarted extends Error {
  readonly code: number;

  constructor(program: string, error: unknown) {
    const isMissing = errorCode(error) === 'ENOENT';
    super(`Cannot run ${program}: ${isMissing ? 'the command was not found' : describeError(error)}.`);
    this.code = isMissing ? 127 : 126;
  }
}

export interface Watched {
  exitCode: number;
  results: RunResults;
  /** The runner was told to run only this part. */
  shard?: string;
}

/** Where the tests run, and what their hooks are to do beside watching. */
export interface Stage {
  session: Session;
  cwd: string;
  variables?: Record<string, string>;
  /** Is given the command's output as well as the terminal. */
  onOutput?: (text: string) => void;
}

export function sessionOf(project: Project, folder: string, { files }: Required<Beginning>): Session {
  const names = [...files.keys()];
  return {
    folder,
    root: project.root,
    isSwitched: false,
    cacheFolder: project.cacheFolder ?? folder,
    has: (pattern) => names.some((file) => pattern.test(file)),
  };
}

/** A command that fails with no failed test, as after a compile error or below a coverage threshold. */
function unexplainedFailure(
  { code, signal }: Ended,
  { titled = [], named, problems = [] }: RunResults,
): string | undefined {
  if (signal) return `the command was killed by ${signal}.`;
  const hasFailure = ({ status }: { status: string }): boolean => status === 'failed';
  const isExplained =
    problems.length > 0 ||
    titled.some(hasFailure) ||
    named?.files.some(({ results, failures }) => failures.length > 0 || results.some(hasFailure));
  return code === 0 || isExplained ? undefined : `the command exited with code ${code}, and no test failed.`;
}

/** It resolves once the command runs. `ended` gives what was seen. */
export async function watchCommand(
  project: Project,
  command: readonly string[],
  supervisor: Supervisor,
  beginning: Required<Beginning>,
  { session, cwd, variables, onOutput }: Stage = {
    session: sessionOf(project, supervisor.folder, beginning),
    cwd: project.cwd,
  },
): Promise<{ ended: Promise<Watched>; launch: Launch }> {
  const additions = (await Promise.all(HOOKS.map(async (hook) => hook.attach?.(session) ?? []))).flat();
  const own = { METHODATLAS_WATCH: session.folder, METHODATLAS_BEGAN: markOf(project, beginning), ...variables };
  const env = { ...environmentWith(additions, own, session.folder), PWD: cwd };
  const startedAt = Date.now();
  const { ended, child } = supervisor.start(command, {
    cwd,
    env,
    stdio: onOutput ? ['inherit', 'pipe', 'pipe'] : 'inherit',
  });
  for (const name of ['stdout', 'stderr'] as const)
    child[name]?.on('data', (bytes: Buffer) => {
      process[name].write(bytes);
      onOutput?.(bytes.toString());
    });
  if (child.pid === undefined)
    await ended.catch((error: unknown) => {
      throw new NotStarted(command[0] ?? '', error);
    });

  const gather = async (end: Ended): Promise<Watched> => {
    const seen = (await Promise.all(HOOKS.map(async (hook) => hook.collect(session, startedAt, command)))).flat();
    const resultFiles = filesWritten(project.options.results ?? [], cwd, startedAt);
    const withoutSecrets = secretRemover(command);
    const testsBeganAt = seen.length > 0 ? firstBeginning(seen.map(({ beganAt = 0 }) => ({ beganAt }))) : 0;
    const [results, { watched, staleBecause }] = await Promise.all([
      resultsOf({ root: session.root, cwd }, [...seen, { resultFiles }], startedAt, withoutSecrets),
      endOfWatch(project, beginning, testsBeganAt),
    ]);
    if (seen.length + resultFiles.length === 0) {
      const message = project.options.results
        ? 'The command wrote no file that -results names. Files of earlier runs are not used.'
        : NOTHING_SEEN;
      results.named?.diagnostics.push({ kind: 'results', file: '.', message });
    }
    const failure = unexplainedFailure(end, results);
    if (failure) results.problems?.push({ file: '.', message: failure });
    return {
      exitCode: end.code,
      shard: seen.find(({ shard }) => shard)?.shard,
      results: {
        ...results,
        names: unique(seen.flatMap(({ name }) => name ?? [])).sort(),
        staleBecause: results.staleBecause ?? staleBecause,
        watched: {
          ...watched,
          command: withoutSecrets(shownCommand(command, project.root, project.cwd)),
          exitCode: end.code,
        },
      },
    };
  };
  return { ended: ended.then(gather), launch: { command: [...command], cwd, env } };
}

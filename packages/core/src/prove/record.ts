/** Runs the user's command once, with every guard switchable and none off. */
import { basename, join, relative, sep } from 'node:path';
import type { Project } from '../config/project.ts';
import type { Launch, SwitchList } from '../model/journal.ts';
import { sessionOf, watchCommand, type Watched } from '../run/watch-command.ts';
import type { Beginning } from '../run/watch.ts';
import { blamedIn, copyProject, quotedIn } from '../runners/copy.ts';
import { prepareGoCopy } from '../runners/go/switched.ts';
import type { Session } from '../runners/hook.ts';
import { prepareJvmCopy } from '../runners/jvm/switched.ts';
import { runsOnlyScripts } from '../runners/own-command.ts';
import { Supervisor } from '../runners/supervisor.ts';
import { unique } from '../support/collections.ts';
import { writeWhole } from '../support/files.ts';
import { ProjectFiles } from '../support/project-files.ts';
import type { Log } from '../support/terminal.ts';
import { plural } from '../support/text.ts';
import { type Journal, readJournal } from './journal.ts';
import { makeSwitches, type Numbered, type Switches } from './switches.ts';

const MOST_ATTEMPTS = 4;
const KEPT_OUTPUT = 2_000_000;

export interface Recording {
  watched: Watched;
  journal: Journal;
  switches: Switches;
  /** Where the tests ran: the project's root, or that of its copy. */
  root: string;
  folder: string;
  wholeMs: number;
  /** How the command itself was started. */
  launch: Launch;
}

export interface RecordRequest {
  project: Project;
  command: readonly string[];
  cwd: string;
  guards: readonly Numbered[];
  sources: readonly string[];
  beginning: Required<Beginning>;
  supervisor: Supervisor;
  log: Log;
}

function writeSwitchList({ folder, cacheFolder }: Session, roots: string[], texts: ReadonlyMap<string, string>): void {
  const list: SwitchList = { roots: roots.map((root) => root + sep), cacheFolder, files: {} };
  [...texts].forEach(([file, text], at) => {
    const path = join(folder, 'switched', String(at));
    writeWhole(path, [text]);
    for (const root of roots) list.files[join(root, file)] = path;
  });
  writeWhole(join(folder, 'switches.json'), [JSON.stringify(list)]);
}

async function recordOnce(
  request: RecordRequest,
  switches: Switches,
  attempt: number,
): Promise<Recording & { output: string }> {
  const { project, command, beginning, supervisor } = request;
  const folder = join(supervisor.folder, String(attempt));
  const isCopied = switches.compiled.size > 0;
  // Builds take their names from the folder's.
  const root = isCopied ? join(folder, 'copy', basename(project.root)) : project.root;
  const variables: Record<string, string> = { METHODATLAS_SWITCHES: '1' };
  const session = { ...sessionOf(project, folder, beginning), root, isSwitched: true };
  writeSwitchList(session, unique([project.root, root]), switches.loaded);
  if (isCopied) {
    const files = [...beginning.files.keys()];
    await copyProject(project.root, root, files, switches.compiled);
    await prepareJvmCopy(session, files);
    Object.assign(variables, await prepareGoCopy(session, supervisor.folder));
  }

  let output = '';
  const onOutput = isCopied ? (text: string): void => void (output = (output + text).slice(-KEPT_OUTPUT)) : undefined;
  const cwd = join(root, relative(project.root, request.cwd));
  // A script of the project's must be the copy's.
  const line = command.map((word) =>
    word.startsWith(project.root + sep) ? root + word.slice(project.root.length) : word,
  );
  const startedAt = Date.now();
  const { ended, launch } = await watchCommand(project, line, supervisor, beginning, {
    session,
    cwd,
    variables,
    onOutput,
  });
  const watched = await ended;
  // Those files go with the copy.
  if (isCopied && watched.results.named) watched.results.named.inputs = [];
  return {
    watched,
    switches,
    root,
    folder,
    launch,
    output,
    wholeMs: Date.now() - startedAt,
    journal: await readJournal(join(folder, 'journal')),
  };
}

/** A switch that does not compile, or breaks a test, is left out, and the command starts again. */
export async function record(request: RecordRequest): Promise<Recording> {
  const { project, command, guards, sources, log } = request;
  const unbuildable = new Set<number>();
  for (let attempt = 1; ; attempt++) {
    const switches = await makeSwitches(guards, new ProjectFiles(project.root), sources, unbuildable);
    if (runsOnlyScripts(command)) switches.compiled.clear();
    const recording = await recordOnce(request, switches, attempt);
    const compiled = guards.filter(({ file, number }) => switches.compiled.has(file) && !switches.missing.has(number));
    const failures = recording.journal.tests.flatMap(({ end }) =>
      end?.status === 'failed' ? (end.message ?? []) : [],
    );
    const output = recording.watched.exitCode === 0 ? '' : recording.output;
    // A run that logs each decision quotes every switch, so only errors count.
    const errors = [...failures, ...output.split('\n').filter((line) => /Exception\b/.test(line))];
    const blamed = [...blamedIn(output, compiled), ...(failures.length > 0 ? quotedIn(errors.join('\n')) : [])];
    // Where no test has begun, the switches may be the cause though no line says so.
    const isBlocked =
      recording.watched.exitCode !== 0 && recording.watched.results.names?.length === 0 && compiled.length > 0;
    if (blamed.length === 0 && !isBlocked) return recording;
    for (const number of attempt < MOST_ATTEMPTS && blamed.length > 0 ? blamed : compiled.map((each) => each.number))
      unbuildable.add(number);
    log.info(
      `MethodAtlas: the build fails with the switches of ${plural(unbuildable.size, 'guard')}. It starts again without those.`,
    );
  }
}

/** Starts commands, and sees to it that none of them and none of our files outlive this process. */
import spawn from 'cross-spawn';
import { type ChildProcess, execFileSync, type SpawnOptions } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as setTimer } from 'node:timers/promises';
import { groupBy, reachable } from '../support/collections.ts';
import { realPath } from '../support/paths.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** How long a command may take to end by itself after a signal. */
const GRACE_MS = 10_000;
const IS_POSIX = process.platform !== 'win32';

/** It waits for the end of its input, which also comes when this process is killed outright. Each line names what then runs. */
const WATCHDOG = 'while read -r line; do running=$line; done; [ -z "$running" ] || kill -9 $running; rm -rf "$0"';

export interface Ended {
  code: number;
  /** What killed it. */
  signal?: NodeJS.Signals;
}

export interface Started {
  child: ChildProcess;
  ended: Promise<Ended>;
  kill: () => void;
}

/** Thrown once the commands have ended. */
export class Interrupted extends Error {
  constructor(readonly signal: NodeJS.Signals) {
    super(`interrupted by ${signal}`);
  }
}

export const exitCodeFor = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

function hasTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return !IS_POSIX;
  }
}

/** A process and all that it has started. */
function familyOf(pid: number): number[] {
  try {
    const rows = execFileSync('ps', ['-A', '-o', 'ppid=', '-o', 'pid='], { encoding: 'utf8', stdio: 'pipe' })
      .trim()
      .split('\n');
    const children = groupBy(
      rows.map((row) => row.trim().split(/\s+/).map(Number)),
      ([parent]) => parent,
    );
    return [...reachable([pid], (each) => children.get(each)?.flatMap(([, child]) => child ?? []) ?? [])];
  } catch {
    return [pid];
  }
}

function send(pids: Iterable<number>, signal: NodeJS.Signals): void {
  for (const pid of pids)
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended already.
    }
}

export class Supervisor {
  /** It is removed in the end. */
  readonly folder = realPath(mkdtempSync(join(tmpdir(), 'methodatlas-')));
  private interruption: NodeJS.Signals | undefined;
  /** A negative number is a group of processes. */
  private readonly running = new Set<number>();
  /** Those that may have lost their parent since the signal. */
  private readonly signalled = new Set<number>();
  private readonly watchdog = IS_POSIX
    ? spawn('/bin/sh', ['-c', WATCHDOG, this.folder], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] })
    : undefined;

  constructor() {
    for (const signal of SIGNALS) process.on(signal, this.interrupt);
    this.watchdog?.on('error', () => undefined).unref();
    this.watchdog?.stdin?.on('error', () => undefined);
  }

  private readonly interrupt = (signal: NodeJS.Signals): void => {
    const isRepeated = this.interruption !== undefined;
    this.interruption ??= signal;
    for (const target of this.running) {
      const family = familyOf(Math.abs(target));
      for (const pid of family) this.signalled.add(pid);
      // A terminal sends these two to all of its processes itself.
      if (target < 0) send([target], signal);
      else if (signal !== 'SIGINT' && signal !== 'SIGQUIT') send(family, signal);
    }
    setTimeout(
      () => {
        send([...this.running, ...this.signalled], 'SIGKILL');
      },
      isRepeated ? GRACE_MS / 10 : GRACE_MS,
    ).unref();
  };

  throwIfInterrupted(): void {
    if (this.interruption) throw new Interrupted(this.interruption);
  }

  /** A command that may use the terminal stays in our group of processes. Any other gets one of its own. */
  start([program = '', ...args]: readonly string[], options: SpawnOptions): Started {
    this.throwIfInterrupted();
    const detached = IS_POSIX && !([options.stdio].flat()[0] === 'inherit' && hasTerminal());
    const child = spawn(program, args, { ...options, detached });
    const { pid } = child;
    const targets = pid === undefined ? [] : [detached ? -pid : pid];
    const tell = (): void => void this.watchdog?.stdin?.write(`${[...this.running].join(' ')}\n`);
    for (const target of targets) this.running.add(target);
    tell();
    const closed = new Promise((resolve) => child.on('close', resolve));
    const ended = new Promise<Ended>((resolve, reject) => {
      child.on('error', reject).on('exit', (code, signal) => {
        // After a plain end, what the command has left running is meant to be, as a build's daemon is.
        if (signal ?? this.interruption)
          send([...targets.filter((target) => target < 0), ...this.signalled], 'SIGKILL');
        for (const target of targets) this.running.delete(target);
        tell();
        if (this.interruption) reject(new Interrupted(this.interruption));
        else
          // Its last output may still be in the pipes, which a daemon may hold open.
          void Promise.race([closed, setTimer(1000, undefined, { ref: false })]).then(() => {
            for (const pipe of [child.stdout, child.stderr]) pipe?.destroy();
            resolve(signal ? { code: exitCodeFor(signal), signal } : { code: code ?? 1 });
          });
      });
    });
    return {
      child,
      ended,
      kill: () => {
        send(targets, 'SIGKILL');
      },
    };
  }

  close(): void {
    for (const signal of SIGNALS) process.off(signal, this.interrupt);
    send(this.running, 'SIGKILL');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    this.watchdog?.stdin?.end();
  }
}

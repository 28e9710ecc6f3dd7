/** All that a proof has seen, as plain data. It is kept while the code, the tests and the command stay the same. */
import { readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Cause } from '../model/experiment.ts';
import type { TestEnd, TestStart } from '../model/journal.ts';
import type { Watched } from '../run/watch-command.ts';
import { lastingNameOf } from '../runners/journal-tests.ts';
import { ANALYSER } from '../support/build-info.ts';
import { unique } from '../support/collections.ts';
import { writeWhole } from '../support/files.ts';
import { projectPath } from '../support/paths.ts';
import { sha256 } from '../support/text.ts';
import { refusing } from './journal.ts';
import type { Recording } from './record.ts';
import type { Outcome, Suite } from './schedule.ts';
import { steadyTests } from './suites.ts';

export interface SeenTest extends TestStart {
  status: TestEnd['status'];
  reached: number[];
  refusedBy: number[];
}

export interface SeenTrial {
  guard: number;
  /** Indexes into the tests. */
  tests: number[];
  isShared: boolean;
  outcome?: Outcome;
}

export interface Observations {
  watched: Watched;
  /** Where the tests ran. */
  root: string;
  tests: SeenTest[];
  /** Guards that were met outside any test, and those that refused there. */
  reachedOutside: number[];
  refusedOutside: number[];
  /** Guards whose state cannot be told from the tests alone. */
  doubts: [guard: number, cause: Cause][];
  /** Guards whose switches undo only a part of the refusal. */
  partial: number[];
  /** Project paths of the files that runners loaded with their switches, and without. */
  switchedFiles: string[];
  otherFiles: string[];
  /** The files whose switches are compiled in. */
  compiledFiles: string[];
  /** The guards for which trials were planned. */
  wanted: number[];
  trials: SeenTrial[];
  /** Neither the budget nor a signal cut the trials short. */
  isFinished?: boolean;
  /** When the tests ran, and the `circumstancesOf` the project afterwards. */
  timestamp?: string;
  circumstances?: string;
}

/** It is the same in another recording of the same code. */
export const trialKey = (guard: number, isShared: boolean, [test]: readonly (TestStart | undefined)[]): string =>
  JSON.stringify([guard, isShared, test && lastingNameOf(test)]);

export function observationsOf(
  { watched, journal, switches, root }: Recording,
  suites: readonly Suite[],
  wanted: number[],
  projectRoot: string,
): Observations {
  const places = new Map(journal.tests.map((test, at) => [test, at]));
  const steady = new Set(steadyTests(journal.tests).map(({ launch, key }) => `${launch} ${key}`));
  const outside = [journal.stray, ...journal.shared.values()];
  const paths = (files: Set<string>): string[] =>
    unique([...files].map((path) => projectPath(path.startsWith(root + sep) ? root : projectRoot, path)));
  return {
    watched,
    root,
    tests: journal.tests.map(({ meetings, end, ...start }) => ({
      ...start,
      status: steady.has(`${start.launch} ${start.key}`) ? 'passed' : end?.status === 'skipped' ? 'skipped' : 'failed',
      reached: [...meetings.keys()],
      refusedBy: refusing(meetings),
    })),
    reachedOutside: unique(outside.flatMap((meetings) => [...meetings.keys()])),
    refusedOutside: unique(outside.flatMap(refusing)),
    doubts: [...journal.doubts, ...switches.missing],
    partial: switches.partial,
    switchedFiles: paths(journal.switchedFiles),
    otherFiles: paths(journal.otherFiles),
    compiledFiles: [...switches.compiled.keys()],
    wanted,
    trials: suites
      .flatMap(({ trials }) => trials)
      .map((trial) => ({ ...trial, tests: trial.tests.flatMap((test) => places.get(test) ?? []) })),
  };
}

export class EarlierProof {
  private readonly path: string | undefined;

  constructor(cacheFolder: string | undefined, ...setting: unknown[]) {
    this.path = cacheFolder && join(cacheFolder, 'proofs', `${sha256(JSON.stringify([ANALYSER, ...setting]))}.json`);
  }

  read(): Observations | undefined {
    try {
      return JSON.parse(readFileSync(this.path ?? '', 'utf8')) as Observations;
    } catch {
      return undefined;
    }
  }

  write(observations: Observations): void {
    const { staleBecause, withoutSecrets = String } = observations.watched.results;
    const clean = (key: string, value: unknown): unknown =>
      typeof value === 'string' && /^(?:name|message|key|\d+)$/.test(key) ? withoutSecrets(value) : value;
    if (this.path && !staleBecause) writeWhole(this.path, [JSON.stringify(observations, clean)]);
  }
}

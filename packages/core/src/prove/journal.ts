/** Reads a journal, and tells in which test each guard did what. */
import { createReadStream, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { TestEnd, TestStart } from '../model/journal.ts';

/** What one guard did in one stretch of a run. */
export interface Meeting {
  /** For a guard around a handler: whether it refused, at each entry. */
  entries: boolean[];
  refusesInline: boolean;
  wasLetThrough: boolean;
}

export type Meetings = Map<number, Meeting>;

export interface JournalTest extends TestStart {
  /** Absent if it never ended. */
  end?: TestEnd;
  meetings: Meetings;
  /** Other tests ran at the same time, so what it seems to have met may be theirs. */
  isOverlapped: boolean;
}

export interface Journal {
  tests: JournalTest[];
  /** What happened in set-up that tests share, by launch and group. */
  shared: Map<string, Meetings>;
  /** What happened while no test or group was known to run. */
  stray: Meetings;
  whole: Meetings;
  /** By the step of a trial, where a runner says when one begins. */
  ofSteps: Map<number, Meetings>;
  /** Guards whose refusals cannot all be seen or undone. */
  doubts: Map<number, 'form' | 'answered'>;
  switchedFiles: Set<string>;
  otherFiles: Set<string>;
}

export const groupKey = ({ launch, group }: Pick<TestStart, 'launch' | 'group'>): string => `${launch}\n${group}`;

export const hasRefused = (meeting: Meeting | undefined): boolean =>
  !!meeting && (meeting.refusesInline || meeting.entries.includes(true));

/** A process that runs tests, or one that they have started. */
interface Worker {
  running: Map<string, JournalTest>;
  waiting: Set<string>;
  group?: string;
  sharedDepth: number;
}

function meet(meetings: Meetings, guard: number, kind: string): void {
  const meeting = meetings.get(guard) ?? { entries: [], refusesInline: false, wasLetThrough: false };
  meetings.set(guard, meeting);
  // An entry counts as a refusal until the guard is seen to go on.
  const open = meeting.entries.lastIndexOf(true);
  if (kind === 'e') meeting.entries.push(true);
  else if ((kind === 'o' || kind === 'a') && open >= 0) meeting.entries[open] = false;
  else if (kind === 'r') meeting.refusesInline = true;
  else if (kind === 'l') meeting.wasLetThrough = true;
}

/** A test that has started a subtest waits for it. */
function innermost({ running, waiting }: Worker): JournalTest[] {
  const active = [...running.values()].filter(({ key }) => !waiting.has(key));
  return active.filter(
    ({ key, runner }) => runner !== 'go' || !active.some((other) => other.key.startsWith(`${key}/`)),
  );
}

export async function readJournal(path: string): Promise<Journal> {
  const journal: Journal = {
    tests: [],
    shared: new Map(),
    stray: new Map(),
    whole: new Map(),
    ofSteps: new Map(),
    doubts: new Map(),
    switchedFiles: new Set(),
    otherFiles: new Set(),
  };
  const workers = new Map<string, Worker>();
  let step: Meetings | undefined;
  const workerOf = (id: string): Worker => {
    const worker = workers.get(id) ?? { running: new Map(), waiting: new Set(), sharedDepth: 0 };
    workers.set(id, worker);
    return worker;
  };
  const sharedOf = (group: string): Meetings => {
    const meetings = journal.shared.get(group) ?? new Map<number, Meeting>();
    journal.shared.set(group, meetings);
    return meetings;
  };

  const ofGuard = (id: string, kind: string, guard: number): void => {
    if (kind === 's' || kind === 'a') journal.doubts.set(guard, kind === 's' ? 'form' : 'answered');
    if (kind === 's') return;
    // A server serves whichever tests are running.
    const own = workers.get(id);
    const candidates = own?.group === undefined ? [...workers.values()] : [own];
    const tests = candidates.flatMap(innermost);
    const groups = candidates.flatMap(({ group, sharedDepth }) =>
      tests.length === 0 || sharedDepth > 0 ? (group ?? []) : [],
    );
    for (const test of tests) test.isOverlapped ||= tests.length > 1;
    const stretches = [...tests.map(({ meetings }) => meetings), ...groups.map(sharedOf)];
    for (const meetings of [
      journal.whole,
      ...(step ? [step] : []),
      ...(stretches.length > 0 ? stretches : [journal.stray]),
    ])
      meet(meetings, guard, kind);
  };

  const ofTest = (worker: Worker, kind: string, facts: unknown): void => {
    if (kind === 'G' || kind === 'S') worker.group = groupKey(facts as TestStart);
    if (kind === 'G') worker.running.clear();
    if (kind === 'B') journal.ofSteps.set((facts as { step: number }).step, (step = new Map<number, Meeting>()));
    if (kind === 'S') {
      const test: JournalTest = { ...(facts as TestStart), meetings: new Map(), isOverlapped: false };
      journal.tests.push(test);
      worker.running.set(test.key, test);
    } else if (kind === 'W') {
      const { key, waits } = facts as { key: string; waits: boolean };
      worker.waiting[waits ? 'add' : 'delete'](key);
    } else if (kind === 'E') {
      const end = facts as TestEnd;
      const test = worker.running.get(end.key);
      if (test) test.end = end;
      worker.running.delete(end.key);
    }
  };

  if (!existsSync(path)) return journal;
  for await (const line of createInterface({ input: createReadStream(path) })) {
    const [, id = '', kind = '', what = ''] = /^(\S+) (\S) ?(.*)$/s.exec(line) ?? [];
    if (kind === 'f' || kind === 'u') (kind === 'f' ? journal.switchedFiles : journal.otherFiles).add(what);
    else if (kind === '[' || kind === ']') workerOf(id).sharedDepth += kind === '[' ? 1 : -1;
    else if (/[a-z]/.test(kind)) ofGuard(id, kind, Number(what));
    // A process that is killed may leave half a line.
    else if (what.endsWith('}')) ofTest(workerOf(id), kind, JSON.parse(what));
  }
  return journal;
}

export const refusing = (meetings: Meetings = new Map()): number[] =>
  [...meetings].flatMap(([guard, meeting]) => (hasRefused(meeting) ? guard : []));

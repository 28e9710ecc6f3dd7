/** Adds what mutants showed to the evidence: each guard's trials, and each test's counts. */
import { strengthOf } from '../evidence/strength.ts';
import type { Entry, Evidence } from '../model/atlas.ts';
import type { Guard, MutantCounts, Trial } from '../model/guard.ts';
import type { TestCase } from '../model/test-case.ts';
import { append, groupBy, unique } from '../support/collections.ts';
import { codeTest } from '../support/globs.ts';
import type { ProjectFiles } from '../support/project-files.ts';
import { sha256, shorten } from '../support/text.ts';
import type { Expression, Span } from '../syntax/expression.ts';
import { type Disabling, disablingsOf, mutantsNear, partsOf } from './direction.ts';
import { findGuards, type GuardedFile } from './guards.ts';
import type { Mutant, Mutations } from './mutant.ts';
import { mergeGuards, mergeTrials } from './trials.ts';

const LONGEST_CODE = 160;

const codeAt = ({ text }: GuardedFile, { start, end }: Span): string =>
  shorten(text.slice(start, end).replace(/\s+/g, ' '), LONGEST_CODE);

interface Showing {
  showsSource: boolean;
  tests: ReadonlyMap<string, TestCase>;
}

/** Whether a test may have failed only because an assignment, or a call that it expects, went with the condition. */
function mayMiss(test: TestCase | undefined, dropped: Expression): boolean {
  const isExpected = (name: string): boolean =>
    !!test && strengthOf(test) === 'hollow' && test.checks.some(({ why }) => why?.includes(`\`${name}\``));
  return partsOf(dropped).some(
    (part) =>
      part.kind === 'binding' || (part.kind === 'call' && 'name' in part.callee && isExpected(part.callee.name)),
  );
}

function trialOf(
  { mutant, part, what, dropped }: Disabling,
  file: GuardedFile,
  { showsSource, tests }: Showing,
): Trial {
  const { outcome, reachedBy = [], isFull } = mutant;
  const killedBy = mutant.killedBy.map((id) => (dropped && mayMiss(tests.get(id), dropped) ? '' : id));
  return {
    change: what,
    part:
      part &&
      (showsSource
        ? { code: codeAt(file, part) }
        : { at: `at ${file.lines.line(part.start)}:${file.lines.column(part.start)}` }),
    reachedBy: reachedBy.filter(Boolean),
    killedBy: killedBy.filter(Boolean),
    isComplete:
      outcome === 'survived' || (outcome === 'killed' && isFull && killedBy.length > 0 && killedBy.every(Boolean)),
  };
}

/** An operand that the tests of its guard never get to is one that they do not defend. */
function reachingOperands(all: readonly Disabling[]): Disabling[] {
  const reachedBy = unique(all.flatMap(({ mutant }) => mutant.reachedBy ?? []));
  return all.map((each) =>
    each.part && each.mutant.reachedBy?.length === 0 ? { ...each, mutant: { ...each.mutant, reachedBy } } : each,
  );
}

function guardsIn(path: string, file: GuardedFile, mutants: readonly Mutant[], showing: Showing): Guard[] {
  const { showsSource } = showing;
  const repeats = new Map<string, number>();
  const near = mutantsNear(mutants, file);
  return file.sites.map((site) => {
    const code = site.condition ? `if (${codeAt(file, site.condition.test)})` : codeAt(file, site);
    const identity = [path, site.routine, code].join('\n');
    repeats.set(identity, (repeats.get(identity) ?? 0) + 1);
    // A change to the whole guard is the plainest to read, so it comes first.
    const trials = reachingOperands(disablingsOf(site, near, file))
      .sort(
        (a, b) => Number(!!a.part) - Number(!!b.part) || Number(a.what === 'reversed') - Number(b.what === 'reversed'),
      )
      .map((each) => trialOf(each, file, showing));
    const key = sha256(`${identity}\n${repeats.get(identity) ?? 0}`).slice(0, 20);
    return { file: path, line: site.line, code: showsSource ? code : undefined, key, trials: mergeTrials(trials) };
  });
}

function countsByTest({ mutants, tests }: Mutations): Map<string, MutantCounts> {
  const reached = new Map<string, Mutant[]>();
  const killed = new Map<string, Mutant[]>();
  for (const mutant of mutants) {
    for (const id of unique(mutant.reachedBy ?? [])) append(reached, id, mutant);
    for (const id of unique(mutant.killedBy)) append(killed, id, mutant);
  }
  const listed = new Set(tests);
  return new Map(
    unique([...tests, ...reached.keys(), ...killed.keys()]).map((id) => {
      const met = reached.get(id) ?? (listed.has(id) ? [] : undefined);
      // A tester that stops at the first failure may never have run this test.
      const ranThem = met?.every(
        ({ isFull, outcome, killedBy }) => (isFull || outcome === 'survived') && killedBy.every(Boolean),
      );
      return [id, { reached: met?.length, killed: killed.get(id)?.length ?? (ranThem ? 0 : undefined) }];
    }),
  );
}

/** What has noticed a disabled guard is not hollow, however it reads. */
function asProven(entry: Entry, { file, line }: Guard): Entry {
  const why = `it fails when the guard at ${file}:${line} is disabled`;
  const checks = entry.test.checks.map((check) =>
    check.shows === 'hollow' ? { ...check, shows: 'pinned' as const, why, isProven: true as const } : check,
  );
  return { ...entry, test: { ...entry.test, checks } };
}

export async function withMutations(
  evidence: Evidence,
  mutations: Mutations,
  { project, controlCode, showsSource }: { project: ProjectFiles; controlCode: string[]; showsSource: boolean },
): Promise<Evidence> {
  const byFile = groupBy(mutations.mutants, ({ file }) => file);
  const isControlCode = codeTest(controlCode);
  const tests = new Map(evidence.entries.map(({ test }) => [test.id, test]));
  const found: Guard[] = [];
  for (const path of byFile.keys()) {
    const file = await findGuards(path, project.read(path), isControlCode(path));
    found.push(
      ...guardsIn(path, file, byFile.get(path) ?? [], { showsSource, tests }).filter(({ trials }) => trials.length > 0),
    );
  }
  const fresh = new Set(found.map(({ file }) => file));
  const guards = mergeGuards([...found, ...(evidence.guards ?? []).filter(({ file }) => !fresh.has(file))]);

  const counts = countsByTest(mutations);
  const defended = new Map(
    guards.flatMap((guard) => guard.trials.flatMap(({ killedBy }) => killedBy.map((id) => [id, guard] as const))),
  );
  const entries = evidence.entries.map((entry) => {
    const guard = defended.get(entry.test.id);
    const judged = guard && strengthOf(entry.test) === 'hollow' ? asProven(entry, guard) : entry;
    return { ...judged, mutants: counts.get(entry.test.id) ?? entry.mutants };
  });
  const { scope, diagnostics } = evidence;
  return {
    ...evidence,
    entries,
    guards,
    scope: { ...scope, inputs: [...scope.inputs, ...mutations.inputs] },
    diagnostics: [...diagnostics, ...mutations.diagnostics],
  };
}

/** Runs inside Stryker. It passes over the mutants that do not disable a guard, and reports each result at once. */
import { appendFileSync, readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';

interface StrykerMutant {
  id: string;
  fileName: string;
  replacement: string;
  /** From 0 for a checker, and from 1 for a reporter. */
  location: Record<'start' | 'end', { line: number; column: number }>;
}

const folder = process.env.METHODATLAS_PROVE ?? '';

const tell = (event: object): void => {
  appendFileSync(`${folder}/events.jsonl`, `${JSON.stringify(event)}\n`);
};

function reporter(): object {
  // The input closes when MethodAtlas ends, however it does.
  process.stdin
    .on('end', () => process.kill(-process.pid, 'SIGKILL'))
    .resume()
    .unref();
  return {
    onDryRunCompleted({ result }: { result: { tests: unknown[] } }): void {
      tell({ tests: result.tests });
    },
    onMutantTested(mutant: StrykerMutant & { status: string }): void {
      tell({ mutant });
      if (mutant.status !== 'CompileError' && mutant.status !== 'Ignored') console.log('methodatlas: tried');
    },
  };
}

function checker(): object {
  const wanted = new Set(JSON.parse(readFileSync(`${folder}/wanted.json`, 'utf8')) as string[]);
  const isWanted = ({ fileName, replacement, location: { start, end } }: StrykerMutant): boolean =>
    wanted.has(
      `${relative(process.env.METHODATLAS_PROVE_ROOT ?? '', fileName).replaceAll(sep, '/')}:${start.line + 1}:${start.column}-${end.line + 1}:${end.column} ${replacement}`,
    );
  return {
    init: () => Promise.resolve(),
    group: (mutants: StrykerMutant[]) => Promise.resolve([mutants.map(({ id }) => id)]),
    check: (mutants: StrykerMutant[]) =>
      Promise.resolve(
        Object.fromEntries(
          mutants.map((each) => [
            each.id,
            isWanted(each) ? { status: 'passed' } : { status: 'compileError', reason: 'no guard' },
          ]),
        ),
      ),
  };
}

export const strykerPlugins = [
  { kind: 'Reporter', name: 'methodatlas', factory: reporter },
  { kind: 'Checker', name: 'methodatlas', factory: checker },
];

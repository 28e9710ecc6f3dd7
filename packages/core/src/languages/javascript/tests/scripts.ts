import type { CallFacts, DiscoveredTest } from '../../../model/facts.ts';
import { groupBy, memoize, unique } from '../../../support/collections.ts';
import type { ModuleGraph } from './module-graph.ts';

/** A test with the call that declares it. */
export interface Script {
  row: DiscoveredTest;
  call: CallFacts;
  file: string;
  /** No title on its path is computed. */
  isLiteral: boolean;
  /** Whenever its file runs, the runner reports it exactly once. */
  runsOnce: boolean;
}

/** The tests, by the file under whose name a runner may report them. */
export class Scripts {
  readonly all: Script[];
  private readonly byFile: Map<string, Script[]>;

  constructor(
    tests: readonly DiscoveredTest[],
    readonly graph: ModuleGraph,
  ) {
    this.all = tests.flatMap((row): Script[] => {
      const { declaration } = row.facts;
      if (declaration.kind !== 'call') return [];
      const { reportedAs = [declaration.titles.slice(-1)], hasRows } = row.declared;
      return reportedAs.map((path) => {
        const call = { ...declaration, titles: [...declaration.titles.slice(0, -1), ...path] };
        const isLiteral = call.titles.every(({ pieces }) => !pieces);
        return { row, call, file: row.test.file, isLiteral, runsOnce: !hasRows };
      });
    });
    this.byFile = groupBy(this.all, ({ file }) => file);
  }

  declaredIn(file: string): Script[] {
    return this.byFile.get(file) ?? [];
  }

  /** Suites that a helper file declares run under the name of whichever file loads it. */
  readonly sharedWith = memoize((file: string): Script[] =>
    [...this.graph.loadedBy(file)].slice(1).flatMap((other) => this.declaredIn(other)),
  );
}

export const rowsOf = (scripts: readonly Script[]): DiscoveredTest[] => unique(scripts.map(({ row }) => row));

/** The guards, as the page's script gets them. */
import { isUndefended } from '../../evidence/experiment.ts';
import { acceptanceTest, type GuardRow, guardRows, routeName } from '../../evidence/survey.ts';
import type { Atlas } from '../../model/atlas.ts';
import { append } from '../../support/collections.ts';
import type { GuardDetail, PageData, Relation, TestDetail, TestRef } from './data.ts';

const MOST_LISTED = 30;

export class PageGuards {
  private readonly rows: (GuardRow & { isDismissed?: true })[];
  readonly indexOf: Map<string, number>;
  private readonly ofTest = new Map<string, NonNullable<TestDetail['guards']>>();

  constructor(
    private readonly atlas: Atlas,
    private readonly testIndex: ReadonlyMap<string, number>,
  ) {
    const dismissed = (atlas.survey?.dismissed ?? []).map((guard) => ({
      ...guard,
      state: 'unknown' as const,
      entryPoints: [],
      defendedBy: [],
      isDismissed: true as const,
    }));
    this.rows = [...guardRows(atlas), ...dismissed];
    this.indexOf = new Map(this.rows.map(({ id }, at) => [id, at]));
    this.rows.forEach(({ experiment, defendedBy }, at) => {
      const relations = new Map<string, [Relation, number?]>([
        ...(experiment?.reachedBy ?? []).map((id): [string, [Relation]] => [id, ['reaches']]),
        ...(experiment?.shadowed ?? []).map(({ test, by }): [string, [Relation, number?]] => [
          test,
          ['shadowed', this.indexOf.get(by)],
        ]),
        ...(experiment?.refused ?? []).map((id): [string, [Relation]] => [id, ['refused']]),
        ...defendedBy.map((id): [string, [Relation]] => [id, ['defends']]),
      ]);
      for (const [id, relation] of relations) append(this.ofTest, id, [at, ...relation]);
    });
  }

  guardsOf(testId: string): TestDetail['guards'] {
    const isPassing = ([, relation]: [number, Relation, number?]): number => Number(relation === 'reaches');
    return this.ofTest
      .get(testId)
      ?.sort((a, b) => isPassing(a) - isPassing(b))
      .slice(0, MOST_LISTED);
  }

  data(text: (value: string) => number): Pick<PageData, 'guards' | 'entryPoints' | 'isProved'> {
    const isAccepted = acceptanceTest(this.atlas.entries);
    return {
      isProved: this.atlas.experiments !== undefined,
      guards: this.rows.map((row) => {
        const { id, text: code = '', kind, state, file, line, within, isDismissed } = row;
        return [
          id,
          text(code),
          kind,
          state,
          text(file),
          line,
          within,
          isDismissed ? 'dismissed' : isUndefended(state) && isAccepted(row) ? 'accepted' : '',
        ];
      }),
      entryPoints: (this.atlas.survey?.entryPoints ?? []).map((entry) => [
        routeName(entry),
        entry.guards.flatMap((id) => this.indexOf.get(id) ?? []),
        text(entry.file),
        entry.line,
      ]),
    };
  }

  details(): GuardDetail[] {
    const refOf = (id: string): TestRef => this.testIndex.get(id) ?? id;
    const refsOf = (ids: readonly string[] | undefined): TestRef[] | undefined => ids?.slice(0, MOST_LISTED).map(refOf);
    return this.rows.map(({ cause, excerpt, experiment, defendedBy }) => ({
      ...excerpt,
      cause,
      about: refsOf(experiment?.about),
      reachedBy: refsOf(experiment?.reachedBy),
      reached: experiment?.reachedBy.length,
      refused: refsOf(experiment?.refused),
      noticed: defendedBy.slice(0, MOST_LISTED).map((id, at) => [refOf(id), experiment?.noticed[at]?.message]),
      shadowed: experiment?.shadowed
        .slice(0, MOST_LISTED)
        .map(({ test, by }) => [refOf(test), this.indexOf.get(by) ?? -1]),
    }));
  }
}

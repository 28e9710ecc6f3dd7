import { changeText } from '../evidence/defence.ts';
import type { Guard, Trial } from '../model/guard.ts';
import { groupBy, unique } from '../support/collections.ts';
import { compareText } from '../support/text.ts';

/** Several reports may have tried one change, each with its own tests. */
export function mergeTrials(trials: readonly Trial[]): Trial[] {
  return [...groupBy(trials, changeText).values()].flatMap((same) =>
    same.slice(0, 1).map(({ change, part }) => ({
      change,
      part,
      reachedBy: unique(same.flatMap(({ reachedBy }) => reachedBy)).sort(compareText),
      killedBy: unique(same.flatMap(({ killedBy }) => killedBy)).sort(compareText),
      isComplete: same.every(({ isComplete }) => isComplete),
    })),
  );
}

export function mergeGuards(guards: readonly Guard[]): Guard[] {
  return [...groupBy(guards, ({ key }) => key).values()]
    .flatMap((same) =>
      same.slice(0, 1).map((first) => ({ ...first, trials: mergeTrials(same.flatMap(({ trials }) => trials)) })),
    )
    .sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
}

export function withoutCode(guards: readonly Guard[]): Guard[] {
  return guards.map((guard) => ({
    ...guard,
    code: undefined,
    trials: guard.trials.map((trial, at) => ({
      ...trial,
      part: trial.part?.code === undefined ? trial.part : { at: String(at) },
    })),
  }));
}

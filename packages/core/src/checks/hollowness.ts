/** The chance that a test which only checks mocks is hollow: a linear model over its facts. */
import { ownValue } from '../support/collections.ts';
import { sigmoid } from '../support/numbers.ts';
import stored from './hollowness.json' with { type: 'json' };

export interface HollownessModel {
  bias: number;
  weights: Record<string, number>;
  /** From this chance on a test is hollow, whatever each of its checks reads like. Below it, nothing is certain. */
  threshold: number;
}

export function hollowChance(facts: readonly string[], { bias, weights }: HollownessModel): number {
  return sigmoid(facts.reduce((sum, fact) => sum + (ownValue(weights, fact) ?? 0), bias));
}

export const isLikelyHollow = (facts: readonly string[]): boolean => hollowChance(facts, stored) >= stored.threshold;

/** The trained classifier as `weights.json` holds it. */
import { sigmoid } from '../../support/numbers.ts';
import { type Network, vocabularyOf } from './network.ts';
import type { StoredSections } from './sections.ts';
import { type Role, ROLES } from './signals.ts';
import { lastingTerm } from './terms.ts';

export interface Calibration {
  slope: number;
  offset: number;
  /** The chance from which a test is called a security test. */
  threshold: number;
}

export interface StoredWeights {
  calibration: Calibration;
  /** For a test of which only the names are known. */
  byName: Calibration;
  /** Each role's terms, joined by spaces, in the order of their rows. */
  terms: Record<Role, string>;
  /** Base64 of signed bytes, which are multiples of `step`. */
  weights: string;
  step: number;
  sections: StoredSections;
}

const ATTACK_CHANCE = 0.45;

export function networkOf({ terms, weights, step }: StoredWeights): Network {
  const vocabulary = vocabularyOf(ROLES.map((role) => terms[role].split(' ').map(lastingTerm)));
  return { vocabulary, weights: new Int8Array(Buffer.from(weights, 'base64')), step };
}

export function chanceOf({ slope, offset }: Calibration, logOdds: number): number {
  return sigmoid(slope * logOdds + offset);
}

/** A test with an attack in it is at least doubtful, whatever its other words say. */
export function chanceWith(calibration: Calibration, logOdds: number, hasAttack: boolean): number {
  return Math.max(chanceOf(calibration, logOdds), hasAttack ? ATTACK_CHANCE : 0);
}

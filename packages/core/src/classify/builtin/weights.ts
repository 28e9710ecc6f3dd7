/** The trained classifier as the folder `model` holds it. Bytes load far faster from files of their own than from a script. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { sigmoid } from '../../support/numbers.ts';
import { type Network, vocabularyOf } from './network.ts';
import { type SectionModel, sectionModelOf } from './sections.ts';
import { type Role, ROLES } from './signals.ts';
import { lastingTerm } from './terms.ts';

export interface Calibration {
  slope: number;
  offset: number;
  /** The chance from which a test is called a security test. */
  threshold: number;
}

/** `classifier.json`. */
export interface Description {
  calibration: Calibration;
  /** For a test of which only the names are known. */
  byName: Calibration;
  /** Each role's terms, joined by spaces, in the order of their rows. */
  terms: Record<Role, string>;
  /** What one stands for in the signed bytes of `network.bin`, and in those of `sections.bin`. */
  step: number;
  sectionStep: number;
}

interface Model extends Pick<Description, 'calibration' | 'byName'> {
  network: Network;
  sections: SectionModel;
}

const ATTACK_CHANCE = 0.45;

const read = (name: string): Buffer => readFileSync(createRequire(import.meta.url).resolve(`#model/${name}`));
const signed = ({ buffer, byteOffset, length }: Buffer): Int8Array => new Int8Array(buffer, byteOffset, length);

export function loadModel(): Model {
  const description = JSON.parse(read('classifier.json').toString()) as Description;
  const { calibration, byName, terms, step, sectionStep } = description;
  const vocabulary = vocabularyOf(ROLES.map((role) => terms[role].split(' ').map(lastingTerm)));
  return {
    calibration,
    byName,
    network: { vocabulary, weights: signed(read('network.bin')), step },
    sections: sectionModelOf({ step: sectionStep, bytes: signed(read('sections.bin')) }),
  };
}

export function chanceOf({ slope, offset }: Calibration, logOdds: number): number {
  return sigmoid(slope * logOdds + offset);
}

/** A test with an attack in it is at least doubtful, whatever its other words say. */
export function chanceWith(calibration: Calibration, logOdds: number, hasAttack: boolean): number {
  return Math.max(chanceOf(calibration, logOdds), hasAttack ? ATTACK_CHANCE : 0);
}

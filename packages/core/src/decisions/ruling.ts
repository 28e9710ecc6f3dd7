/** What several decisions on one test, guard or control come to. Reports, `review -import` and the page all ask here. */
import type { Entry, OverrideUse } from '../model/atlas.ts';
import type { Decision } from '../model/decision.ts';
import { unique } from '../support/collections.ts';
import { keyOfUse } from '../support/decisions.ts';

export type Ruling = Pick<Decision, 'securityRelevant' | 'tags' | 'checks' | 'notApplicable'> &
  Required<Pick<Decision, 'controls' | 'notControls' | 'accept'>>;

/** `layers` are in rising order of authority. */
export function rulingOf(layers: readonly Decision[]): Ruling {
  const verdictAt = layers.findLastIndex(({ securityRelevant }) => securityRelevant !== undefined);
  const securityRelevant = layers[verdictAt]?.securityRelevant;
  // What is no security test verifies nothing, whatever was said of it before.
  const current = securityRelevant === false ? layers.slice(verdictAt) : layers;
  const verifies = new Map<string, boolean>();
  for (const layer of layers) {
    for (const id of layer.notControls ?? []) verifies.set(id, false);
    for (const id of layer.controls ?? [])
      if (current.includes(layer)) verifies.set(id, true);
      else verifies.delete(id);
  }
  const linked = (is: boolean): string[] => [...verifies].flatMap(([id, value]) => (value === is ? id : [])).sort();
  return {
    securityRelevant,
    // Categories describe a verdict, and go with it.
    tags: layers.findLast((layer) => layer.tags && (layer.securityRelevant ?? securityRelevant) === securityRelevant)
      ?.tags,
    checks: current.findLast(({ checks }) => checks)?.checks,
    controls: linked(true),
    notControls: linked(false),
    accept: unique(layers.flatMap(({ accept = [] }) => accept)).sort(),
    notApplicable: layers.findLast(({ notApplicable }) => notApplicable)?.notApplicable,
  };
}

/** Later layers have taken back all that this one decides. */
export function isReplaced(layer: Decision, { securityRelevant, checks, controls, notControls }: Ruling): boolean {
  const said = [
    ...(layer.securityRelevant === undefined || layer.controls || layer.checks
      ? []
      : [layer.securityRelevant === securityRelevant]),
    ...(layer.checks ? [layer.checks === checks] : []),
    ...(layer.controls ?? []).map((id) => controls.includes(id)),
    ...(layer.notControls ?? []).map((id) => notControls.includes(id)),
    ...(layer.accept ?? []).map(() => true),
  ];
  return said.length > 0 && !said.includes(true);
}

/** Which of the two comes later makes a difference. */
export const dependOnOrder = (a: Decision, b: Decision): boolean =>
  JSON.stringify(rulingOf([a, b])) !== JSON.stringify(rulingOf([b, a]));

/** Gives the decisions that apply to a test, in rising order of authority. */
export function layerReader(uses: readonly OverrideUse[]): (entry: Pick<Entry, 'decidedAt'>) => Decision[] {
  const byPlace = new Map(uses.map((use) => [keyOfUse(use), use.decision]));
  return ({ decidedAt = [] }) => decidedAt.flatMap((place) => byPlace.get(place) ?? []);
}

/** The question that an entry answers. Each has one answer, with a justification of its own. */
export function questionOf({ controls, notControls, checks, accept, notApplicable }: Decision): string {
  const control = (controls ?? notControls)?.[0];
  if (control !== undefined) return `control ${control}`;
  return checks ? 'checks' : accept ? 'accept' : notApplicable ? 'applies' : 'verdict';
}

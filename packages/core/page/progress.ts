/** A reviewer's decisions until they are imported. The browser keeps them, for each project. */
import type { Decision, OverrideEntry } from '../src/model/decision.ts';
import { overridesText } from '../src/support/decisions.ts';
import { redraw } from './address.ts';
import { entryFor, today } from './entries.ts';
import { detailOf, report, type Test, testById } from './report.ts';

export type Reviewer = Pick<Decision, 'by' | 'ticket' | 'justification'>;

interface Draft {
  id: string;
  /** The test's source and recorded decisions when it was judged. An edit or an import ends the draft. */
  state: string;
  decision: Decision;
}

interface Progress {
  reviewer: Reviewer;
  /** What each key press decided, so that it can be undone. */
  steps: Draft[][];
}

const KEY = `methodatlas review ${report.project}`;

function stateOf(test: Test): string {
  const { testHash = '', decisions = [] } = detailOf(test);
  return [testHash.slice(0, 16), ...decisions].join('\n');
}

function load(): Progress {
  const fresh = { reviewer: {}, steps: [] };
  try {
    return { ...fresh, ...(JSON.parse(localStorage.getItem(KEY) ?? '{}') as Partial<Progress>) };
  } catch {
    return fresh;
  }
}

let progress = load();
let isKept = true;
let decided: Map<Test, Decision> | undefined;

function update(changes: Partial<Progress>): void {
  progress = { ...progress, ...changes };
  decided = undefined;
  try {
    localStorage.setItem(KEY, JSON.stringify(progress));
  } catch {
    isKept = false;
  }
  redraw();
}

// Another tab has decided something.
addEventListener('storage', ({ key }) => {
  if (key !== KEY) return;
  [progress, decided] = [load(), undefined];
  redraw();
});

/** Other modules' reports share the store, so a draft may be of a test that is not here. */
function testOf({ id, state }: Draft): Test | undefined {
  const test = testById.get(id);
  return test && stateOf(test) === state ? test : undefined;
}

export const reviewer = (): Reviewer => progress.reviewer;
export const survivesReload = (): boolean => isKept;

export function setReviewer(changes: Reviewer): void {
  update({ reviewer: { ...progress.reviewer, ...changes } });
}

export function decisions(): Map<Test, Decision> {
  decided ??= new Map(
    progress.steps.flat().flatMap((draft) => {
      const test = testOf(draft);
      return test ? [[test, draft.decision] as const] : [];
    }),
  );
  return decided;
}

const filled = (fields: Reviewer): Reviewer =>
  Object.fromEntries(Object.entries(fields).filter(([, text]) => text.trim()));

/** One step. A decision adds to the test's earlier one, unless it says that this is no security test. */
export function decide(tests: readonly Test[], decisionFor: (test: Test) => Decision, justification = ''): void {
  const drafts = tests.map((test): Draft => {
    const decision = decisionFor(test);
    const earlier = decision.securityRelevant === false ? undefined : decisions().get(test);
    const signed = { ...filled(progress.reviewer), date: today(), ...filled({ justification }) };
    return { id: test.id, state: stateOf(test), decision: { ...earlier, ...decision, ...signed } };
  });
  update({ steps: [...progress.steps, drafts] });
}

/** Returns the first test of the step that was undone. */
export function undo(): Test | undefined {
  const step = progress.steps.findLast((drafts) => drafts.some(testOf));
  update({ steps: progress.steps.filter((each) => each !== step) });
  return step?.map(testOf).find(Boolean);
}

export function download(): void {
  // What the reviewer filled in afterwards holds for the decisions that lack it.
  const entries = [...decisions()].map(([test, decision]): OverrideEntry =>
    entryFor(test, { ...filled(progress.reviewer), ...decision }),
  );
  const href = URL.createObjectURL(new Blob([overridesText(entries)], { type: 'application/yaml' }));
  Object.assign(document.createElement('a'), { href, download: 'methodatlas-decisions.yaml' }).click();
}

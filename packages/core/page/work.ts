/** The reviewer's desk, which the browser keeps for each project. Nothing else on the page holds a decision. */
import * as desks from '../src/decisions/desk.ts';
import { type Ruling, rulingOf } from '../src/decisions/ruling.ts';
import type { Decision } from '../src/model/decision.ts';
import { decisionText, overridesText } from '../src/support/decisions.ts';
import { redraw } from './address.ts';
import { report } from './report.ts';
import { dayAfter, pendingFor, type Subject, subjectOf } from './subjects.ts';
import { counted } from './words.ts';

const KEY = `methodatlas decisions ${report.project}`;
const USUAL_DAYS = 90;

function load(): desks.Desk {
  try {
    const kept = { ...desks.emptyDesk(), ...(JSON.parse(localStorage.getItem(KEY) ?? '{}') as Partial<desks.Desk>) };
    return desks.withoutImported(kept, report.id, (key) => subjectOf(key)?.recorded ?? []);
  } catch {
    return desks.emptyDesk();
  }
}

let desk = load();
let isKept = true;
let said = '';

function save(changed: desks.Desk): void {
  desk = changed;
  try {
    localStorage.setItem(KEY, JSON.stringify(desk));
  } catch {
    isKept = false;
  }
}

function update(changed: desks.Desk, message = said): void {
  save(changed);
  say(message);
}

save(desk);
// Another tab has decided something.
addEventListener('storage', ({ key }) => {
  if (key !== KEY) return;
  desk = load();
  redraw();
});

export const survivesReload = (): boolean => isKept;
export const reviewer = (): desks.Desk['reviewer'] => ({ expires: dayAfter(USUAL_DAYS), ...desk.reviewer });
/** What the last key did. */
export const lastWord = (): string => said;

export function say(message: string): void {
  said = message;
  redraw();
}

export function setReviewer(changes: desks.Desk['reviewer']): void {
  update({ ...desk, reviewer: { ...desk.reviewer, ...changes } });
}

/** It is about this report, and its test has not changed since. */
export function holds({ subject, version }: desks.Pending): boolean {
  const found = subjectOf(subject);
  return found !== undefined && found.version === version;
}

export const pendingOn = (key: string): Decision[] =>
  desks
    .pendingOn(desk)
    .get(key)
    ?.flatMap((each) => (holds(each) ? each.entry : [])) ?? [];

/** Those of this report, with the justifications as they are on the screen. */
export const allPending = (): desks.Pending[] =>
  [...desks.pendingOn(desks.withNotesFiled(desk)).values()].flat().filter(({ subject }) => subjectOf(subject));

/** What will be in force once the download is imported. */
export const rulingOn = ({ key, recorded }: Subject): Ruling => rulingOf([...recorded, ...pendingOn(key)]);

export const justificationOf = ({ key }: Subject, queue: string): string => desks.justificationOf(desk, key, queue);

export function setJustification({ key }: Subject, queue: string, text: string): void {
  update(desks.withNote(desk, key, queue, text));
}

/** For when the reviewer moves on. */
export function fileNotes(): void {
  const filed = desks.withNotesFiled(desk);
  if (filed !== desk) save(filed);
}

export const textOf = (decision: Decision, subject: Subject | undefined): string =>
  decisionText(decision, subject?.kind === 'guard' ? 'guard' : 'test');

const namesOf = (decisions: readonly desks.Pending[]): string =>
  decisions.length > 1 ? counted(decisions.length, 'test') : `“${subjectOf(decisions[0]?.subject ?? '')?.name ?? ''}”`;

/** `shown` is the subject in view. */
export function decide(
  queue: string,
  shown: Subject,
  subjects: readonly Subject[],
  decisionFor: (subject: Subject) => Decision,
): void {
  const decisions = subjects.map((subject) => pendingFor(subject, decisionFor(subject)));
  update(
    desks.decide(desk, queue, shown.key, decisions),
    `${namesOf(decisions)}: ${textOf(decisions[0]?.entry ?? {}, shown)}.`,
  );
}

/** What lowers scrutiny for a time needs a reason and an end. False if either is missing. */
export function accept(queue: string, subject: Subject, rules: string[]): boolean {
  const { expires = '', justification = '' } = reviewer();
  const hasReason = (desks.typedFor(desk, subject.key, queue) ?? justification).trim() !== '';
  if (!hasReason) say('To accept a risk, first write a justification.');
  else if (expires < dayAfter(0)) say('To accept a risk, give an end date that has not passed.');
  else decide(queue, subject, [subject], () => ({ accept: rules, expires }));
  return hasReason && expires >= dayAfter(0);
}

export function withdraw(decision: desks.Pending): void {
  update(
    desks.withdraw(desks.withNotesFiled(desk), 'list', decision),
    `Removed the decision on ${namesOf([decision])}.`,
  );
}

/** Gives the subject of the step that was undone. */
export function undo(queue: string): Subject | undefined {
  const { desk: changed, undone } = desks.undo(desk, queue, holds);
  update(changed, undone ? `Undid the decision on ${namesOf(undone.decides)}.` : 'There is nothing to undo here.');
  return subjectOf(undone?.decides[0]?.subject ?? '');
}

export function download(): void {
  const entries = desks.entriesOf(desk, holds);
  const href = URL.createObjectURL(new Blob([overridesText(entries)], { type: 'application/yaml' }));
  Object.assign(document.createElement('a'), { href, download: 'methodatlas-decisions.yaml' }).click();
  say(`Downloaded ${counted(entries.length, 'decision')}. They stay listed until a report has them in force.`);
}

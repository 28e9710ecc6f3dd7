/**
 * A reviewer's work until it is imported, as plain data that knows nothing of the page. Only the steps are kept, and
 * what is pending follows from them, so that undoing one can lose nothing else.
 */
import type { Decision, OverrideEntry } from '../model/decision.ts';
import { questionOf, rulingOf } from './ruling.ts';

/** One decision on one test, guard or control. It becomes one entry of the override file. */
export interface Pending {
  /** What it is about, such as `test 0a1b`. */
  subject: string;
  /** Without the reviewer's name, which may be corrected until the download. */
  entry: OverrideEntry;
  /** The subject's source when it was judged. */
  version?: string;
  /** The report on which it was made. */
  madeOn: string;
  /** The queue in which it was made. */
  queue?: string;
}

export interface Step {
  /** Undo stays within a queue. */
  queue: string;
  decides: Pending[];
  /** It takes those decisions off the list. */
  withdraws?: true;
  /** What was typed for it, and returns to the field if it is undone. */
  note?: string;
}

export interface Desk {
  reviewer: Pick<Decision, 'by' | 'ticket' | 'justification' | 'expires'>;
  steps: Step[];
  /** Justifications that are typed and belong to no decision yet, by `noteKey`. */
  notes: Record<string, string | undefined>;
}

export const emptyDesk = (): Desk => ({ reviewer: {}, steps: [], notes: {} });

const noteKey = (subject: string, queue: string): string => `${subject}\n${queue}`;

function overrules(later: Decision, earlier: Decision): boolean {
  const isReversal = later.securityRelevant !== undefined && earlier.securityRelevant === !later.securityRelevant;
  return (
    isReversal || questionOf(later) === questionOf(earlier) || (later.securityRelevant === false && !!earlier.checks)
  );
}

const isSameAnswer = (a: Decision, b: Decision): boolean =>
  questionOf(a) === questionOf(b) &&
  a.securityRelevant === b.securityRelevant &&
  a.checks === b.checks &&
  !a.controls === !b.controls;

const known = new WeakMap<Step[], Map<string, Pending[]>>();

/** By subject, in the order in which they were made. */
export function pendingOn({ steps }: Desk): Map<string, Pending[]> {
  const bySubject = known.get(steps) ?? new Map<string, Pending[]>();
  for (const { decides, withdraws } of known.has(steps) ? [] : steps)
    for (const each of decides) {
      const earlier = bySubject.get(each.subject) ?? [];
      const kept = earlier.filter(({ entry }) =>
        withdraws ? questionOf(entry) !== questionOf(each.entry) : !overrules(each.entry, entry),
      );
      if (!withdraws) kept.push(each);
      if (kept.length > 0) bySubject.set(each.subject, kept);
      else bySubject.delete(each.subject);
    }
  known.set(steps, bySubject);
  return bySubject;
}

/** The decision that a justification typed in this queue is about. A control's queue is named by that control. */
function inView(desk: Desk, subject: string, queue: string): Pending | undefined {
  return pendingOn(desk)
    .get(subject)
    ?.findLast((each) => each.queue === queue || questionOf(each.entry) === queue);
}

export const typedFor = (desk: Desk, subject: string, queue: string): string | undefined =>
  desk.notes[noteKey(subject, queue)];

/** What the field for a justification shows. */
export const justificationOf = (desk: Desk, subject: string, queue: string): string =>
  desk.notes[noteKey(subject, queue)] ?? inView(desk, subject, queue)?.entry.justification ?? '';

export const withNote = (desk: Desk, subject: string, queue: string, text: string | undefined): Desk => ({
  ...desk,
  notes: { ...desk.notes, [noteKey(subject, queue)]: text },
});

const filled = (text: string | undefined): string | undefined => (text?.trim() ? text.trim() : undefined);

/** One step. What is typed for `shown`, the subject in view, justifies all of it. */
export function decide(desk: Desk, queue: string, shown: string, decisions: readonly Pending[]): Desk {
  const { reviewer } = desk;
  const note = desk.notes[noteKey(shown, queue)];
  const decides = decisions.map((each): Pending => {
    // Saying the same again keeps what came with it.
    const earlier = pendingOn(desk)
      .get(each.subject)
      ?.find(({ entry, version }) => isSameAnswer(entry, each.entry) && version === each.version)?.entry;
    const justification =
      note === undefined ? (earlier?.justification ?? filled(reviewer.justification)) : filled(note);
    const { entry } = each;
    return {
      ...each,
      queue,
      entry: {
        ...entry,
        tags: entry.tags ?? earlier?.tags,
        ticket: filled(reviewer.ticket) ?? earlier?.ticket,
        justification,
      },
    };
  });
  return { ...withNote(desk, shown, queue, undefined), steps: [...desk.steps, { queue, decides, note }] };
}

/** What was typed for a subject that is decided already becomes a part of that decision, once the reviewer moves on. */
export function withNotesFiled(desk: Desk): Desk {
  return Object.entries(desk.notes).reduce((result, [key, note]) => {
    const [subject = '', queue = ''] = key.split('\n');
    const target = note === undefined ? undefined : inView(result, subject, queue);
    if (!target) return result;
    const reworded = { ...target, entry: { ...target.entry, justification: filled(note) } };
    const steps = result.steps.map((step) =>
      step.decides.includes(target)
        ? { ...step, note, decides: step.decides.map((each) => (each === target ? reworded : each)) }
        : step,
    );
    return { ...withNote(result, subject, queue, undefined), steps };
  }, desk);
}

export const withdraw = (desk: Desk, queue: string, decision: Pending): Desk => ({
  ...desk,
  steps: [...desk.steps, { queue, decides: [decision], withdraws: true }],
});

/** Takes back the queue's last step. Other reports share the desk, so `isHere` says which steps are this one's. */
export function undo(
  given: Desk,
  queue: string,
  isHere: (decision: Pending) => boolean,
): { desk: Desk; undone?: Step } {
  const desk = withNotesFiled(given);
  const undone = desk.steps.findLast((step) => step.queue === queue && step.decides.some(isHere));
  const [first] = undone?.decides ?? [];
  if (!undone || !first) return { desk };
  const rest = { ...desk, steps: desk.steps.filter((step) => step !== undone) };
  // Where an earlier decision comes back, so does its own justification.
  return {
    undone,
    desk: inView(rest, first.subject, queue) ? rest : withNote(rest, first.subject, queue, undone.note),
  };
}

/**
 * Forgets the decisions that a later report has in force as they were made. One that was corrected after its download
 * stays. `recorded` gives a subject's decisions in that report.
 */
export function withoutImported(desk: Desk, report: string, recorded: (subject: string) => readonly Decision[]): Desk {
  const isImported = ({ subject, entry, madeOn }: Pending): boolean => {
    const layers = recorded(subject);
    // The import folds a verdict that has no reason of its own into an entry that says more.
    const isBare = questionOf(entry) === 'verdict' && entry.justification === undefined;
    const isThere = layers.some((each) =>
      isBare
        ? each.securityRelevant === entry.securityRelevant
        : isSameAnswer(each, entry) && each.justification === entry.justification && each.expires === entry.expires,
    );
    return (
      madeOn !== report && isThere && JSON.stringify(rulingOf([...layers, entry])) === JSON.stringify(rulingOf(layers))
    );
  };
  const settled = new Map([...pendingOn(desk)].filter(([, own]) => own.some(isImported)));
  if (settled.size === 0) return desk;
  // Their subjects' earlier steps go too, or an undo would bring back what they had overruled.
  const stays = (each: Pending): boolean =>
    !settled.has(each.subject) || (settled.get(each.subject)?.includes(each) === true && !isImported(each));
  const steps = desk.steps.map((step) => ({
    ...step,
    decides: step.decides.filter((each) => stays(each) && !(step.withdraws && settled.has(each.subject))),
  }));
  return { ...desk, steps: steps.filter(({ decides }) => decides.length > 0) };
}

/** The entries of the download. `holds` says which decisions are about this report, as it is now. */
export function entriesOf(desk: Desk, holds: (decision: Pending) => boolean): OverrideEntry[] {
  return [...pendingOn(withNotesFiled(desk)).values()]
    .flat()
    .filter(holds)
    .map(({ entry }) => ({ ...entry, by: filled(desk.reviewer.by) }));
}

/** The review's queue, and what each key does to it. */
import type { Decision } from '../src/model/decision.ts';
import { groupBy, memoize, unique } from '../src/support/collections.ts';
import { change, type Settings } from './address.ts';
import type { Command } from './keys.ts';
import type { Choices } from './parts.tsx';
import { controlById, findingsOn, report, suggestedFor, type Test, testById, tests } from './report.ts';
import { searchFor, wordsOfTest } from './search.ts';
import { keyOfTest, type Subject, subjectOf } from './subjects.ts';
import { accept, decide, pendingOn, rulingOn, undo } from './work.ts';

export const QUEUES: Choices = [
  ['', 'Doubtful and weak'],
  ['security', 'Doubtful security tests'],
  ['other', 'Doubtful other tests'],
  ['weak', 'Weak tests'],
];

export const classOf = ({ file, fqcn }: Test): string => `${file} ${fqcn}`;

const isDoubtful = ({ queues }: Test): boolean => queues.includes('doubtful');
const isWeak = ({ queues }: Test): boolean => queues.includes('weak');

function isQueued(test: Test, queue: string | undefined): boolean {
  if (queue === 'weak') return isWeak(test);
  if (queue === 'security' || queue === 'other')
    return isDoubtful(test) && (test.verdict === 'security') === (queue === 'security');
  return test.queues !== '';
}

const queueFor = memoize((key: string): Test[] => {
  const { queue, control: id = '', q } = JSON.parse(key) as Settings;
  const control = controlById.get(id);
  const isFound = searchFor(q);
  // The test that verifies a control may be one that nothing suggests, so a search there takes in all.
  const members = control
    ? unique([...suggestedFor(control), ...(q ? tests.filter((test) => !test.controls.includes(control)) : [])])
    : tests.filter((test) => isQueued(test, queue));
  const found = q ? members.filter((test) => isFound(wordsOfTest(test))) : members;
  return control ? found : [...groupBy(found, classOf).values()].flat();
});

export interface Position {
  queue: Test[];
  /** Its name, which keeps its steps and justifications apart from those of other queues. */
  name: string;
  /** The test in view, which need not be in the queue. */
  test: Test | undefined;
  /** The control whose queue this is. */
  control: string | undefined;
  isSettled: (test: Test) => boolean;
}

export function positionOf({ queue: chosen, control: id = '', q, at = '' }: Settings): Position {
  const control = controlById.get(id)?.id;
  // A weak test that is only called a security test would come back with the next report.
  const settles = (
    test: Test,
    { controls, notControls, checks, accept: accepted, securityRelevant }: Decision,
  ): boolean =>
    control
      ? (controls ?? notControls)?.includes(control) === true
      : isWeak(test)
        ? !!(checks ?? accepted) || securityRelevant === false
        : securityRelevant !== undefined;
  const isSettled = (test: Test): boolean => pendingOn(keyOfTest(test)).some((decision) => settles(test, decision));
  const queue = queueFor(JSON.stringify({ queue: chosen, control, q }));
  return {
    queue,
    name: control ? `control ${control}` : 'tests',
    control,
    isSettled,
    test: testById.get(at) ?? queue.find((test) => !isSettled(test)),
  };
}

const show = (test: Test | undefined): void => {
  change({ at: test?.id }, true);
};

function goOn({ queue, test, isSettled }: Position): void {
  const from = queue.findIndex((each) => each === test);
  show(queue.find((each, at) => at > from && !isSettled(each)));
}

/** Decides, and goes on to the next open test. */
export function settle(
  position: Position,
  shown: Subject,
  decisionFor: (subject: Subject) => Decision,
  subjects = [shown],
): void {
  decide(position.name, shown, subjects, decisionFor);
  goOn(position);
}

/** A category that the reviewer has chosen stays. */
export function asSecurity(subject: Subject, category?: string): Decision {
  const { test } = subject;
  const ruling = rulingOn(subject);
  const own = test?.verdict === 'security' && test.categories ? test.categories.split(', ') : [];
  const tags = category
    ? [category]
    : ((ruling.securityRelevant ? ruling.tags : undefined)?.filter((tag) => tag !== 'security') ?? own);
  return { securityRelevant: true, tags: tags.length > 0 ? ['security', ...tags] : undefined };
}

/** Only a security test has checks to judge, so it is made one unless that is certain. */
export function withChecks(subject: Subject, checks: Decision['checks']): Decision {
  const isCertain =
    subject.test?.verdict === 'security' && !isDoubtful(subject.test) && rulingOn(subject).securityRelevant !== false;
  return { ...(isCertain ? {} : asSecurity(subject)), checks };
}

export const linking = (control: string) => (): Decision => ({ securityRelevant: true, controls: [control] });

export const openRulesOf = (test: Test): string[] =>
  unique(findingsOn(test).flatMap(({ rule, note }) => (note === 'accepted' ? [] : rule)));

export interface Commands {
  main: Command[];
  more: Command[];
}

export function commandsAt(
  position: Position,
  subject: Subject | undefined,
  focus: Record<'chooser' | 'justification', () => void>,
): Commands {
  const { queue, test, control, name } = position;
  const at = queue.findIndex((each) => each === test);
  const going = (key: string, label: string, to: () => Test | undefined): Command => ({
    key,
    label,
    run: () => {
      show(to() ?? test);
    },
  });
  const moves = [
    going('k', 'Previous', () => (test ? queue[at - 1] : queue.at(-1))),
    going('j', 'Next', () => queue[at + 1]),
    going('u', 'Undo', () => undo(name)?.test),
  ];
  if (!test || !subject) return { main: moves, more: [] };
  const deciding = (
    key: string,
    label: string,
    decisionFor: (each: Subject) => Decision,
    some?: () => Subject[],
  ): Command => ({
    key,
    label,
    run: () => {
      settle(position, subject, decisionFor, some?.());
    },
  });
  // Here "no" must not say that it is no security test at all.
  if (control)
    return {
      main: [
        deciding('y', 'Verifies it', linking(control)),
        deciding('n', 'Not this control', () => ({ notControls: [control] })),
        ...moves,
      ],
      more: [],
    };

  // A sure verdict on a weak test is not swept up with its doubtful neighbours.
  const ofClass = unique([
    test,
    ...queue.filter(
      (each) =>
        each.file === test.file &&
        each.fqcn === test.fqcn &&
        isDoubtful(each) &&
        pendingOn(keyOfTest(each)).length === 0,
    ),
  ]);
  const classmates = (): Subject[] => ofClass.flatMap((each) => subjectOf(keyOfTest(each)) ?? []);
  const rejection = (): Decision => ({ securityRelevant: false });
  const rules = openRulesOf(test);
  const accepting = (): void => {
    if (accept(name, subject, rules)) goOn(position);
    else focus.justification();
  };
  const categories = report.categories.filter((category) => category !== 'uncategorised').slice(0, 9);
  return {
    main: [
      isWeak(test)
        ? deciding('y', 'Security, and weak', (each) => ({ ...asSecurity(each), checks: 'weak' }))
        : deciding('y', 'Security test', (each) => asSecurity(each)),
      deciding('n', 'Not security', rejection),
      ...(isWeak(test) || test.checks === 'Unknown'
        ? [deciding('s', 'Checks are sound', (each) => withChecks(each, 'sound'))]
        : []),
      ...moves,
    ],
    more: [
      { key: 'l', label: 'Link to a control', run: focus.chooser },
      ...(rules.length > 0 ? [{ key: 'a', label: 'Accept the risk', run: accepting }] : []),
      deciding('Y', `Class: security (${ofClass.length})`, (each) => asSecurity(each), classmates),
      deciding('N', `Class: not security (${ofClass.length})`, rejection, classmates),
      ...categories.map((category, index) =>
        deciding(String(index + 1), category, (each) => asSecurity(each, category)),
      ),
    ],
  };
}

/** The review's queue, and what each key does to it. */
import type { Decision } from '../src/model/decision.ts';
import { groupBy, memoize, unique } from '../src/support/collections.ts';
import { change, type Settings } from './address.ts';
import { asSecurity } from './entries.ts';
import type { Choices } from './parts.tsx';
import { decide, decisions, undo } from './progress.ts';
import { controlById, report, suggestedFor, type Test, testById, tests } from './report.ts';
import { searchFor, wordsOf } from './words.ts';

export const QUEUES: Choices = [
  ['', 'Doubtful and weak'],
  ['security', 'Doubtful security tests'],
  ['other', 'Doubtful other tests'],
  ['weak', 'Weak tests'],
];

export const classOf = ({ file, fqcn }: Test): string => `${file} ${fqcn}`;

const isDoubtful = ({ queues }: Test): boolean => queues.includes('doubtful');

function isQueued(test: Test, queue: string | undefined): boolean {
  if (queue === 'weak') return test.queues.includes('weak');
  if (queue === 'security' || queue === 'other')
    return isDoubtful(test) && (test.verdict === 'security') === (queue === 'security');
  return test.queues !== '';
}

const queueFor = memoize((key: string): Test[] => {
  const { queue, control: id = '', q = '' } = JSON.parse(key) as Settings;
  const control = controlById.get(id);
  const isFound = searchFor(q);
  // The test that verifies a control may be one that nothing suggests, so a search there takes in all.
  const members = control
    ? unique([...suggestedFor(control), ...(q ? tests.filter((test) => !test.controls.includes(control)) : [])])
    : tests.filter((test) => isQueued(test, queue));
  return [...groupBy(q ? members.filter((test) => isFound(wordsOf(test))) : members, classOf).values()].flat();
});

export interface Position {
  /** A class's tests stand together. */
  queue: Test[];
  /** The test in view, which need not be in the queue. */
  test: Test | undefined;
  /** The control whose queue this is. */
  control: string | undefined;
  isSettled: (test: Test) => boolean;
}

export function positionOf({ queue: name, control: id = '', q, at = '' }: Settings): Position {
  const control = controlById.get(id)?.id;
  // A test that is linked to one control may verify the next as well.
  const isSettled = (test: Test): boolean =>
    control ? decisions().get(test)?.controls?.includes(control) === true : decisions().has(test);
  const queue = queueFor(JSON.stringify({ queue: name, control, q }));
  return { queue, control, isSettled, test: testById.get(at) ?? queue.find((test) => !isSettled(test)) };
}

export interface Command {
  /** A capital letter takes Shift. */
  key: string;
  label: string;
  run: () => void;
}

const show = (test: Test | undefined): void => {
  change({ at: test?.id }, true);
};

/** Decides, and goes on to the next open test. */
export function settle(
  { queue, test, isSettled }: Position,
  some: Test[],
  decisionFor: (test: Test) => Decision,
  justification: string,
): void {
  decide(some, decisionFor, justification);
  const from = queue.findIndex((each) => each === test);
  show(queue.find((each, at) => at > from && !isSettled(each)));
}

export function linking(control: string): (test: Test) => Decision {
  return (test) => ({
    securityRelevant: true,
    controls: unique([...(decisions().get(test)?.controls ?? []), control]),
  });
}

/** In groups, as they are shown. `takeJustification` gives what was typed for this test, and clears it. */
export function commandsAt(position: Position, link: () => void, takeJustification: () => string): Command[][] {
  const { queue, test, control } = position;
  const at = queue.findIndex((each) => each === test);
  const going = (key: string, label: string, to: () => Test | undefined): Command => ({
    key,
    label,
    run() {
      takeJustification();
      show(to() ?? test);
    },
  });
  const moves = [
    going('j', 'Next', () => queue[at + 1]),
    going('k', 'Previous', () => (test ? queue[at - 1] : queue.at(-1))),
    going('u', 'Undo', undo),
  ];
  if (!test) return [moves];
  // Here "no" must not say that it is no security test at all.
  if (control) {
    const linkingBy = (key: string, label: string): Command => ({ key, label, run: link });
    const passing = going('n', 'Not this control', () => queue[at + 1]);
    return [[linkingBy('y', `Verifies ${control}`), linkingBy('l', 'The same'), passing, ...moves]];
  }

  const deciding = (key: string, label: string, some: Test[], decisionFor: (test: Test) => Decision): Command => ({
    key,
    label,
    run() {
      settle(position, some, decisionFor, takeJustification());
    },
  });
  // A sure verdict on a weak test is not swept up with its doubtful neighbours.
  const rest = queue.filter(
    (each) => each === test || (classOf(each) === classOf(test) && isDoubtful(each) && !decisions().has(each)),
  );
  const ofClass = rest.includes(test) ? rest : [test, ...rest];
  const rejection = (): Decision => ({ securityRelevant: false });
  const categories = report.categories.filter((category) => category !== 'uncategorised').slice(0, 9);
  return [
    [
      deciding('y', 'Security test', [test], asSecurity),
      deciding('n', 'Not security', [test], rejection),
      deciding('Y', `Class: security (${ofClass.length})`, ofClass, asSecurity),
      deciding('N', `Class: not security (${ofClass.length})`, ofClass, rejection),
      ...(test.queues.includes('weak') || test.checks === 'Unknown'
        ? [
            deciding('s', 'Checks are sound', [test], (each) => ({
              ...(isDoubtful(each) && asSecurity(each)),
              checks: 'sound',
            })),
          ]
        : []),
      { key: 'l', label: 'Link to a control', run: link },
      ...moves,
    ],
    categories.map((category, index) =>
      deciding(String(index + 1), category, [test], (each) => asSecurity(each, category)),
    ),
  ];
}

/** Draws the view that the address names. */
import { type FunctionComponent, type JSX, render } from 'preact';
import { currentAddress, noteDialog, type Settings, type ViewProps, VIEWS } from './address.ts';
import { ControlsView } from './controls-view.tsx';
import { DecisionsView } from './decisions-view.tsx';
import { TestDialog } from './dialog.tsx';
import { FindingsView } from './findings-view.tsx';
import { GuardDialog } from './guard-dialog.tsx';
import { GuardsView } from './guards-view.tsx';
import { Modal } from './modal.tsx';
import { ReviewView } from './review-view.tsx';
import { subjectOf } from './subjects.ts';
import { TestsView } from './tests-view.tsx';

/** The other views are in the file as they stand. */
const DRAWN: Record<string, FunctionComponent<ViewProps>> = {
  controls: ControlsView,
  guards: GuardsView,
  findings: FindingsView,
  tests: TestsView,
  review: ReviewView,
  decisions: DecisionsView,
};

const printMedia = matchMedia('print');
let isPrintAsked = false;
let shownView: string | undefined;
/** Where the reader was in each view that they have left, by its address. */
const scrolled = new Map<string, number>();
let isFollowingLink = false;

function dialogFor({ test, guard }: Settings): JSX.Element | null {
  if (!test && !guard) return null;
  const subject = subjectOf(test ? `test ${test}` : `guard ${guard ?? ''}`);
  if (subject?.test) return <TestDialog key={test} subject={subject} test={subject.test} />;
  if (subject?.guard) return <GuardDialog subject={subject} guard={subject.guard} />;
  return (
    <Modal title={`This ${test ? 'test' : 'guard'} is not in the report`}>
      <p>It may have been renamed, moved or deleted since the link was made. The search may find it.</p>
    </Modal>
  );
}

function draw(event?: Event): void {
  const { view, settings } = currentAddress();
  const isPrinting = isPrintAsked || printMedia.matches;
  const dialog = isPrinting ? null : dialogFor(settings);
  const isNewView = shownView !== undefined && shownView !== view;
  if (isNewView) scrollTo(0, 0);
  for (const name of VIEWS) {
    const section = document.getElementById(`view-${name}`);
    const View = DRAWN[name];
    if (!section) continue;
    const isShown = isPrinting ? name !== 'review' : name === view;
    section.hidden = !isShown;
    if (View) render(isShown ? <View settings={settings} isPrinting={isPrinting} /> : null, section);
    document.querySelector(`nav a[href="#/${name}"]`)?.setAttribute('aria-current', name === view ? 'page' : 'false');
  }
  noteDialog(dialog !== null, !isNewView, event?.type === 'hashchange');
  render(dialog, document.getElementById('dialog') ?? document.body);
  if (isNewView && !dialog) document.getElementById(`view-${view}`)?.focus({ preventScroll: true });
  const place = isNewView && !isFollowingLink ? scrolled.get(location.hash) : undefined;
  if (place !== undefined) scrollTo(0, place);
  isFollowingLink = false;
  shownView = view;
}

history.scrollRestoration = 'manual';
addEventListener(
  'click',
  ({ target }) => {
    isFollowingLink = target instanceof Element && target.closest('a[href]') !== null;
    scrolled.set(location.hash, scrollY);
  },
  true,
);
for (const type of ['beforeprint', 'afterprint'])
  addEventListener(type, () => {
    isPrintAsked = type === 'beforeprint';
    for (const folded of document.querySelectorAll('details')) folded.open ||= isPrintAsked;
    draw();
  });
for (const type of ['hashchange', 'redraw']) addEventListener(type, draw);
printMedia.addEventListener('change', draw);
draw();

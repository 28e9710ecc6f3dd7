/** Draws the view that the address names. */
import { type FunctionComponent, render } from 'preact';
import { currentAddress, type ViewProps, VIEWS } from './address.ts';
import { ControlsView } from './controls-view.tsx';
import { TestDialog } from './dialog.tsx';
import { FindingsView } from './findings-view.tsx';
import { testById } from './report.ts';
import { ReviewView } from './review-view.tsx';
import { TestsView } from './tests-view.tsx';

/** The other views are in the file as they stand. */
const DRAWN: Record<string, FunctionComponent<ViewProps>> = {
  controls: ControlsView,
  findings: FindingsView,
  tests: TestsView,
  review: ReviewView,
};

const printMedia = matchMedia('print');
let isPrintAsked = false;
let shownView: string | undefined;

function draw(): void {
  const { view, settings } = currentAddress();
  const isPrinting = isPrintAsked || printMedia.matches;
  const dialog = document.getElementById('dialog');
  const test = testById.get(settings.test ?? '');
  for (const name of VIEWS) {
    const section = document.getElementById(`view-${name}`);
    const View = DRAWN[name];
    if (!section) continue;
    const isShown = isPrinting ? name !== 'review' : name === view;
    section.hidden = !isShown;
    if (View) render(isShown ? <View settings={settings} isPrinting={isPrinting} /> : null, section);
    document.querySelector(`nav a[href="#/${name}"]`)?.setAttribute('aria-current', name === view ? 'page' : 'false');
  }
  if (dialog) render(test && !isPrinting ? <TestDialog key={test.id} test={test} /> : null, dialog);
  if (shownView !== undefined && shownView !== view && !test) {
    document.getElementById(`view-${view}`)?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  shownView = view;
}

for (const type of ['beforeprint', 'afterprint'])
  addEventListener(type, () => {
    isPrintAsked = type === 'beforeprint';
    for (const folded of document.querySelectorAll('details')) folded.open ||= isPrintAsked;
    draw();
  });
for (const type of ['hashchange', 'redraw']) addEventListener(type, draw);
printMedia.addEventListener('change', draw);
draw();

/** The address holds the view, its filters and the open test, so that a reload, Back and a link all keep them. */

export type Settings = Record<string, string | undefined>;

export interface Address {
  view: string;
  settings: Settings;
}

export interface ViewProps {
  settings: Settings;
  /** A print is the whole record, whatever the filters. */
  isPrinting: boolean;
}

export const VIEWS = Array.from(document.querySelectorAll('.view'), ({ id }) => id.replace('view-', ''));

export function currentAddress(): Address {
  const [name = '', query = ''] = location.hash.replace(/^#\/?/, '').split(/\?(.*)/);
  return {
    view: VIEWS.includes(name) ? name : (VIEWS[0] ?? ''),
    settings: Object.fromEntries(new URLSearchParams(query)),
  };
}

export function linkTo(view: string, settings: Settings = {}): string {
  const query = new URLSearchParams(
    Object.entries(settings).flatMap(([key, value]) => (value ? [[key, value]] : [])),
  ).toString();
  return `#/${view}${query && `?${query}`}`;
}

/** The present address with other settings. */
export function linkWith(changes: Settings): string {
  const { view, settings } = currentAddress();
  return linkTo(view, { ...settings, ...changes });
}

/** `isPassing` is for a step that Back should not return to, such as a typed letter. */
export function change(changes: Settings, isPassing = false): void {
  try {
    history[isPassing ? 'replaceState' : 'pushState'](null, '', linkWith(changes));
  } catch {
    // A browser may limit how often the history changes.
    location.replace(linkWith(changes));
  }
  redraw();
}

export function redraw(): void {
  dispatchEvent(new Event('redraw'));
}

/** Whether the step before the dialog was this view without it. */
let isDialogOwnStep = false;
let wasDialogOpen: boolean | undefined;

export function noteDialog(isOpen: boolean, isSameView: boolean, isNewStep: boolean): void {
  if (isOpen && wasDialogOpen === false) isDialogOwnStep = isSameView;
  else if (isNewStep) isDialogOwnStep = false;
  wasDialogOpen = isOpen;
}

/** Leaves no step behind that Back would reopen. */
export function closeDialog(): void {
  const { test, guard } = currentAddress().settings;
  if (!test && !guard) return;
  if (isDialogOwnStep) history.back();
  else change({ test: undefined, guard: undefined }, true);
  isDialogOwnStep = false;
}

/** Keys that decide, whatever the keyboard's layout. */
import { useLayoutEffect } from 'preact/hooks';

export interface Command {
  /** A capital letter takes Shift. */
  key: string;
  label: string;
  run: () => void;
}

/** Where the layout has no Latin letters, a key goes by its place. */
function letterOf({ key, code, shiftKey }: KeyboardEvent): string {
  const letter = /^[ -~]+$/.test(key) ? key : code.replace(/^(?:Key|Digit)/, '');
  // Caps Lock must not settle a class.
  return shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}

export function useKeys(commands: readonly Command[], isInDialog = false): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const { key, target } = event;
      if (
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        event.defaultPrevented ||
        !!document.querySelector('dialog[open]') !== isInDialog
      )
        return;
      if (target instanceof HTMLInputElement) {
        if (key !== 'Enter' && key !== 'Escape') return;
        event.preventDefault();
        target.closest<HTMLElement>('[tabindex="-1"]')?.focus({ preventScroll: true });
        return;
      }
      const letter = letterOf(event);
      // A held key must not settle a whole queue.
      const command = event.repeat && !'jk'.includes(letter) ? undefined : commands.find((each) => each.key === letter);
      if (command) event.preventDefault();
      command?.run();
    };
    addEventListener('keydown', press);
    return () => {
      removeEventListener('keydown', press);
    };
  });
}

/** A dialog that the address opens. */
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { closeDialog } from './address.ts';
import { Action } from './parts.tsx';

export function Modal({ title, children }: { title: ComponentChildren; children: ComponentChildren }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    const opener = document.activeElement;
    element?.showModal();
    return () => {
      element?.close();
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby="detail-title" onCancel={closeDialog}>
      <div class="top">
        <h2 id="detail-title">{title}</h2>
        <Action onUse={closeDialog}>Close</Action>
      </div>
      <div tabIndex={-1}>{children}</div>
    </dialog>
  );
}

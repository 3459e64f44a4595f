import { useEffect, useEffectEvent, useRef } from "react";

export const modifierKey = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

/** How long the first key of a pair waits for the second. */
const pairMs = 2000;

/** Listeners get a key in this order: the window with `capture`, the document, and the window without it. */
function useKeyDown(on: EventTarget, handle: (event: KeyboardEvent) => void, capture = false) {
  const onKeyDown = useEffectEvent(handle);
  useEffect(() => {
    const listener = (event: Event) => onKeyDown(event as KeyboardEvent);
    on.addEventListener("keydown", listener, capture);
    return () => on.removeEventListener("keydown", listener, capture);
  }, [on, capture]);
}

/** Whether a key is pressed alone, and is not meant for a control, a dialog or a menu. */
function isBare({ ctrlKey, metaKey, altKey, target }: KeyboardEvent) {
  if (ctrlKey || metaKey || altKey) return false;
  return !(target instanceof Element && target.closest("input, textarea, select, [role=dialog], [role=menu]"));
}

/** Runs the action on a key that is pressed alone. A shortcut on the document wins over one on the window. */
export function useShortcut(key: string, action: () => void, on: EventTarget = document) {
  useKeyDown(on, (event) => {
    if (event.key !== key || event.defaultPrevented || !isBare(event)) return;
    event.preventDefault();
    action();
  });
}

/** Runs the action on a key with Ctrl or Command, wherever the focus is. */
export function useModifiedShortcut(key: string, action: () => void) {
  useKeyDown(window, (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey || event.key.toLowerCase() !== key) return;
    event.preventDefault();
    action();
  });
}

/** For pairs such as G then I: calls the action with the key after `first`. No other shortcut gets that key. */
export function useKeyAfter(first: string, action: (key: string) => void) {
  const waitsUntil = useRef(0);
  useKeyDown(
    window,
    (event) => {
      const second = event.timeStamp < waitsUntil.current;
      waitsUntil.current = 0;
      if (!isBare(event) || event.key.length !== 1) return;
      if (second) {
        event.preventDefault();
        event.stopPropagation();
        action(event.key);
      } else if (event.key === first) {
        waitsUntil.current = event.timeStamp + pairMs;
      }
    },
    true,
  );
}

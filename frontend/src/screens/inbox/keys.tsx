import { useEffect, useRef } from "react";
import type { InboxItem } from "@/api/records";
import { Key } from "@/ui/Key";
import { useShortcut } from "@/ui/shortcut";

const rows = "section[aria-label=Inbox] li[data-index]";

const rowAt = (index: number) => document.querySelector(`${rows}[data-index="${index}"]`);
const focusedRow = () => document.activeElement?.closest<HTMLElement>(rows);

function focusTitle(row?: Element | null) {
  row?.querySelector<HTMLElement>("h2 a")?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

function move(by: number) {
  const from = focusedRow();
  focusTitle(from ? rowAt(Number(from.dataset.index) + by) : firstInView());
}

function firstInView() {
  const all = [...document.querySelectorAll(rows)];
  const top = all[0]?.closest("section")?.getBoundingClientRect().top ?? 0;
  return all.find((row) => row.getBoundingClientRect().bottom > top + 1);
}

/** The box of an answer that needs words, else the main button, else the first control that would do anything. */
const mainControls = ["textarea[required]", "[data-button=primary]:enabled", "select", "[data-button]:enabled"];

function focusMainControl() {
  const row = focusedRow() ?? firstInView();
  mainControls
    .map((selector) => row?.querySelector<HTMLElement>(selector))
    .find(Boolean)
    ?.focus();
}

/**
 * J and K go through the items, A goes to an item's main control, and Escape goes back to its title. When the item that
 * has the focus goes, the title of the next one gets it. No key acts by itself, so one too many does no harm.
 */
export function useItemKeys(items: InboxItem[] | undefined, start: string | undefined) {
  useShortcut("j", () => move(1));
  useShortcut("k", () => move(-1));
  useShortcut("a", focusMainControl);

  const last = useRef<{ row: HTMLElement; index: number }>(undefined);
  useEffect(() => {
    // A dialog that an item has opened is outside its row.
    const onFocus = () => {
      if (document.activeElement?.closest("[role=dialog]")) return;
      const row = focusedRow();
      last.current = row ? { row, index: Number(row.dataset.index) } : undefined;
    };
    const onKey = ({ key, defaultPrevented }: KeyboardEvent) =>
      key === "Escape" && !defaultPrevented && focusTitle(focusedRow());
    document.addEventListener("focusin", onFocus);
    document.addEventListener("keydown", onKey);
    return () => {
      document.removeEventListener("focusin", onFocus);
      document.removeEventListener("keydown", onKey);
    };
  }, []);

  useEffect(() => {
    if (!items || !last.current || last.current.row.isConnected || document.activeElement !== document.body) return;
    rowAt(Math.min(last.current.index, items.length - 1))
      ?.querySelector<HTMLElement>("h2 a")
      ?.focus({ preventScroll: true });
  }, [items]);

  useEffect(() => {
    if (!start) return;
    // The list draws its rows once it has been measured.
    const frame = requestAnimationFrame(() => focusTitle(document.querySelector(`${rows}[aria-current]`)));
    return () => cancelAnimationFrame(frame);
  }, [start]);
}

export function KeyHints() {
  return (
    <p className="mr-2 flex items-center gap-1 text-muted text-sm max-md:hidden pointer-coarse:hidden">
      <Key>J</Key>
      <Key>K</Key>
      <span className="mr-2">next, previous</span>
      <Key>A</Key>
      main action
    </p>
  );
}

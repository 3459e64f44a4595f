import { type KeyboardEvent, useRef, useState } from "react";
import type { Task } from "@/api/records";

type Status = Task["status"];

export type CarryHandlers = ReturnType<typeof useCarry>["handlers"];

const columnOf = (status?: Status) => document.querySelector(`[data-column="${status}"]`);

/** Moves a card by keyboard, a whole column at a time. Nothing is stored until it is dropped. */
export function useCarry(statuses: Status[], drop: (task: Task, to: Status) => void) {
  const [carried, setCarried] = useState<{ task: Task; to: Status }>();
  const droppedId = useRef<string>(undefined);

  const focusNeighbour = (from: Status, step: number) => {
    const at = statuses.indexOf(from);
    const beyond = step > 0 ? statuses.slice(at + 1) : statuses.slice(0, at).reverse();
    beyond
      .map((status) => columnOf(status)?.querySelector("a"))
      .find(Boolean)
      ?.focus();
  };

  const onKeyDown = (event: KeyboardEvent, task: Task) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (event.altKey || event.metaKey) return;
    if (carried?.task.id !== task.id) {
      if (event.key === " ") setCarried({ task, to: task.status });
      else if (step) focusNeighbour(task.status, step);
      else return;
    } else if (step) {
      const to = statuses[statuses.indexOf(carried.to) + step] ?? carried.to;
      setCarried({ task, to });
      columnOf(to)?.scrollIntoView({ inline: "nearest", block: "nearest" });
    } else if (event.key === " " || event.key === "Enter") {
      setCarried(undefined);
      droppedId.current = task.id;
      drop(task, carried.to);
    } else if (event.key === "Escape") setCarried(undefined);
    else return;
    event.preventDefault();
  };

  /** A card that changes column is drawn anew, and takes back the focus that it lost. */
  const onDrawn = (card: HTMLElement | null, id: string) => {
    if (id === droppedId.current && document.activeElement === document.body) card?.focus({ preventScroll: true });
  };

  const onGone = (id: string) => carried?.task.id === id && setCarried(undefined);

  return { carried, handlers: { onKeyDown, onDrawn, onGone } };
}

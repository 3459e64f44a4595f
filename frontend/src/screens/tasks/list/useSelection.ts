import { type KeyboardEvent, useRef, useState } from "react";
import type { Task } from "@/api/records";

export type Selection = ReturnType<typeof useSelection>;

/** Which of a list's tasks are selected. A task that leaves the list is not. hasMore says that not all are loaded. */
export function useSelection(tasks: Task[], hasMore: boolean) {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  // With this, the whole list is selected, and ids are the exceptions.
  const [allBut, setAllBut] = useState(false);
  // Where a range starts, and what was selected before it.
  const anchor = useRef<{ id: string; before: ReadonlySet<string> }>(undefined);

  const select = (chosen: Task[]) => {
    anchor.current = undefined;
    setIds(new Set(chosen.map(({ id }) => id)));
    setAllBut(false);
  };
  const selectAll = () => {
    select(hasMore ? [] : tasks);
    setAllBut(hasMore);
  };
  const toggle = (id: string) => {
    const next = new Set(ids);
    if (!next.delete(id)) next.add(id);
    anchor.current = { id, before: next };
    setIds(next);
  };
  const extend = (from: number, to: number) => {
    const anchored = tasks.findIndex(({ id }) => id === anchor.current?.id);
    const start = anchored < 0 ? from : anchored;
    if (anchored < 0) anchor.current = { id: tasks[from]?.id ?? "", before: ids };
    const range = tasks.slice(Math.min(start, to), Math.max(start, to) + 1);
    setIds(new Set([...(anchor.current?.before ?? []), ...range.map(({ id }) => id)]));
  };

  const onClick = (task: Task, shift: boolean) =>
    shift ? extend(tasks.indexOf(task), tasks.indexOf(task)) : toggle(task.id);

  const onKeyDown = (event: KeyboardEvent) => {
    const index = Number((event.target as Element).closest<HTMLElement>("li[data-index]")?.dataset.index);
    const task = tasks[index];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const command = event.ctrlKey || event.metaKey;
    if (event.key === "Escape") select([]);
    else if (event.key === "a" && command) selectAll();
    else if (task && !command && (event.key === "x" || event.key === " ")) toggle(task.id);
    else if (task && step && event.shiftKey && tasks[index + step]) extend(index, index + step);
    else return;
    event.preventDefault();
  };

  const has = (id: string) => ids.has(id) !== allBut;
  const loaded = allBut || ids.size > 0 ? tasks.filter(({ id }) => has(id)) : [];
  const reachesUnloaded = allBut && hasMore;
  /** It is undefined while it depends on a total that is not known. */
  const countOutOf = (total: number | undefined) => {
    if (!reachesUnloaded) return loaded.length;
    return total === undefined ? undefined : total - (tasks.length - loaded.length);
  };
  return { has, loaded, allBut, reachesUnloaded, countOutOf, select, selectAll, onClick, onKeyDown };
}

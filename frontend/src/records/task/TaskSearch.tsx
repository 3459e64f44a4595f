import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ComponentProps, type KeyboardEvent, useId, useState } from "react";
import { api, at } from "@/api/client";
import { readFirst } from "@/api/lists";
import type { Task } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { Input } from "@/ui/Field";
import { Status } from "@/ui/Status";

const shown = 6;

interface Props extends ComponentProps<"input"> {
  /** Ids that are not offered. */
  except: string[];
  onPick(task: Task): void;
}

/** Finds one of the company's tasks by key, title or description. */
export function TaskSearch({ except, onPick, ...input }: Props) {
  const companyId = useCompany().id;
  const listId = useId();
  const [typed, setTyped] = useState("");
  const [focused, setFocused] = useState(false);
  const [activeId, setActiveId] = useState<string>();
  const q = typed.trim();
  const open = focused && q !== "";
  const limit = Math.min(shown + except.length, 500);
  const { data, failureReason, isPlaceholderData } = useQuery({
    queryKey: ["task", "matching", companyId, q, limit],
    queryFn: () =>
      readFirst(limit, (paging) => api.GET("/companies/{id}/tasks", at(companyId, { q, order: "newest", ...paging }))),
    enabled: open,
    placeholderData: keepPreviousData,
  });
  const found = (open && data?.items.filter(({ id }) => !except.includes(id)).slice(0, shown)) || [];
  const active = found.find(({ id }) => id === activeId) ?? found[0];

  const pick = (task: Task) => {
    setTyped("");
    onPick(task);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (!open || event.ctrlKey || event.metaKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActiveId(found.at((found.indexOf(active as Task) + step) % found.length)?.id);
    else if (event.key === "Escape") setTyped("");
    else if (event.key !== "Enter") return;
    else if (active && !isPlaceholderData) pick(active);
    event.preventDefault();
  };
  return (
    <div className="relative min-w-0 flex-1">
      <Input
        role="combobox"
        aria-expanded={open}
        aria-controls={listId}
        aria-activedescendant={active && `${listId}-${active.id}`}
        data-takes-escape={open || undefined}
        placeholder="Search by key or title"
        maxLength={500}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
        onKeyDown={onKeyDown}
        {...input}
      />
      <div hidden={!open} className="absolute inset-x-0 z-10 mt-1 rounded-lg border bg-raised p-1 shadow-lg">
        <div id={listId} role="listbox" aria-label="Matching tasks">
          {found.map((task) => (
            <div
              key={task.id}
              id={`${listId}-${task.id}`}
              role="option"
              tabIndex={-1}
              aria-selected={task === active}
              className="flex h-7 cursor-default items-center gap-2 rounded px-2 hover:bg-hover aria-selected:bg-hover"
              onMouseDown={(event) => {
                event.preventDefault();
                pick(task);
              }}
            >
              <TaskLabel task={task} />
            </div>
          ))}
        </div>
        {open && (failureReason || !active) && (
          <p role="status" className="px-2 py-1 text-muted">
            {failureReason?.message ?? (data && !isPlaceholderData ? "No task matches." : "Searching…")}
          </p>
        )}
      </div>
    </div>
  );
}

/** A task in one line, inside a flex row. */
export function TaskLabel({ task }: { task: Task }) {
  return (
    <>
      <Status status={task.status} iconOnly />
      <span className="shrink-0 text-muted tabular-nums">{task.key}</span>
      <span className="truncate">{task.title}</span>
    </>
  );
}

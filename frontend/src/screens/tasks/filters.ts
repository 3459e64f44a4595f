import { useDeferredValue, useMemo } from "react";
import { useSearch, useSearchParams } from "wouter";
import type { TaskFilter } from "@/api/queries";
import { priorityChoices } from "@/records/task/Priority";
import { taskStatuses } from "@/records/task/taskChoices";
import { lastView, rememberView } from "./lastView";

const filterNames = ["status", "assignee", "project", "priority", "q"] as const;

type Name = (typeof filterNames)[number] | "view";
export type ChangeAddress = (changes: Partial<Record<Name, string>>) => void;

export const noFilters = Object.fromEntries(filterNames.map((name) => [name, ""]));

function filterOf(params: URLSearchParams): TaskFilter {
  const statuses = taskStatuses.filter((status) => params.get("status")?.split(",").includes(status));
  return {
    status: statuses.length > 0 ? statuses : undefined,
    assigneeAgentId: params.get("assignee") || undefined,
    projectId: params.get("project") || undefined,
    priority: priorityChoices.find(({ value }) => value === params.get("priority"))?.value,
    q: params.get("q") || undefined,
  };
}

/** The filters and the view, which live in the address. A bare /tasks opens the view that was chosen last. */
export function useTasksAddress() {
  // Deferred as the shell's screen is, so that the filters stay until the next screen shows.
  const search = useDeferredValue(useSearch());
  const [, setParams] = useSearchParams();
  const filter = useMemo(() => filterOf(new URLSearchParams(search)), [search]);
  const chosen = search ? new URLSearchParams(search).get("view") : lastView();
  const view = chosen === "board" ? "board" : "list";

  const change: ChangeAddress = (changes) => {
    if (changes.view) rememberView(changes.view);
    setParams(
      (params) => Object.entries({ view, ...Object.fromEntries(params), ...changes }).filter(([, value]) => value),
      { replace: true },
    );
  };
  return { filter, view, change };
}

import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import type { Task } from "@/api/records";
import { useTeam } from "@/records/agent/queries";
import { useProjects } from "@/records/project/queries";
import { useWorkspaces } from "@/records/workspace/queries";
import { Button } from "@/ui/Button";
import { Menu, MenuChoice } from "@/ui/Menu";
import { statusLabel } from "@/ui/Status";
import { priorityChoices } from "./Priority";

export interface Choice<T extends string = string> {
  value: T;
  label: string;
}

export const taskStatuses: Task["status"][] = [
  "backlog",
  "todo",
  "in_progress",
  "in_review",
  "blocked",
  "done",
  "cancelled",
];

export const statusChoices = taskStatuses.map((value) => ({ value, label: statusLabel(value) }));

export const namedChoices = (records: { id: string; name: string }[] = []) =>
  records.map(({ id, name }) => ({ value: id, label: name }));

/** What a person can set a task's fields to. An empty value stands for null. */
export function useTaskChoices() {
  const agents = useTeam();
  return {
    status: statusChoices.filter(({ value }) => value !== "in_progress"),
    priority: priorityChoices,
    assignee: [{ value: "", label: "Unassigned" }, ...namedChoices(agents)],
    project: [{ value: "", label: "No project" }, ...namedChoices(useProjects().data)],
    workspace: [{ value: "", label: "Automatic" }, ...namedChoices(useWorkspaces().data)],
  };
}

interface Props<T extends string> {
  value?: string | null;
  options: readonly Choice<T>[];
  onChange(value: T): void;
  disabled?: boolean;
  variant?: "secondary" | "quiet";
  className?: string;
  children: ReactNode;
}

/** For a choice that takes effect at once. A select would not do: its arrow keys choose every value that they pass. */
export function ChoiceMenu<T extends string>({ value, options, onChange, children, ...button }: Props<T>) {
  const trigger = (
    <Button {...button}>
      <span className="flex min-w-0 items-center gap-1 *:truncate">{children}</span>
      <ChevronDown aria-hidden className="size-3 shrink-0 text-muted" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuChoice value={(value === null ? "" : value) as T} options={options} onChange={onChange} />
    </Menu>
  );
}

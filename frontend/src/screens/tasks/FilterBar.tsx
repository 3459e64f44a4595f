import { X } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { TaskFilter } from "@/api/queries";
import { isFiltered } from "@/api/queries";
import { useAgents } from "@/records/agent/queries";
import { useProjects } from "@/records/project/queries";
import { priorityChoices } from "@/records/task/Priority";
import { type Choice, ChoiceMenu, namedChoices, statusChoices } from "@/records/task/taskChoices";
import { Button } from "@/ui/Button";
import { SearchBox } from "@/ui/SearchBox";
import { type ChangeAddress, noFilters } from "./filters";

const typingPauseMs = 150;

const openStatuses = { value: "backlog,todo,in_progress,in_review,blocked", label: "Open" };

export function FilterBar({ filter, change }: { filter: TaskFilter; change: ChangeAddress }) {
  const assignees = [{ value: "none", label: "Unassigned" }, ...namedChoices(useAgents().data)];
  const projects = namedChoices(useProjects().data);
  const statuses = [openStatuses, ...statusChoices];
  return (
    <div className="flex shrink-0 items-center gap-1.5 border-b px-4 py-2 max-md:overflow-x-auto max-md:py-1.5 md:flex-wrap">
      <TextFilter text={filter.q ?? ""} onChange={(q) => change({ q })} />
      <Filter
        label="Status"
        value={filter.status?.join()}
        options={statuses}
        onChange={(status) => change({ status })}
      />
      <Filter
        label="Assignee"
        value={filter.assigneeAgentId}
        options={assignees}
        onChange={(assignee) => change({ assignee })}
      />
      <Filter label="Project" value={filter.projectId} options={projects} onChange={(project) => change({ project })} />
      <Filter
        label="Priority"
        value={filter.priority}
        options={priorityChoices}
        onChange={(priority) => change({ priority })}
      />
      {isFiltered(filter) && (
        <Button variant="quiet" icon={X} onClick={() => change(noFilters)}>
          Clear
        </Button>
      )}
    </div>
  );
}

interface FilterProps {
  label: string;
  value?: string;
  options: Choice[];
  onChange(value: string): void;
}

function Filter({ label, value = "", options, onChange }: FilterProps) {
  const chosen = value.split(",").map((part) => options.find((option) => option.value === part)?.label ?? "…");
  const name = options.find((option) => option.value === value)?.label ?? chosen.join(", ");
  return (
    <ChoiceMenu
      variant={value ? "secondary" : "quiet"}
      className="max-w-56"
      value={value}
      options={[{ value: "", label: "Any" }, ...options]}
      onChange={onChange}
    >
      <span>{value ? `${label}: ${name}` : label}</span>
    </ChoiceMenu>
  );
}

function TextFilter({ text, onChange }: { text: string; onChange(text: string): void }) {
  // Set only while the box has the focus; otherwise it shows the address.
  const [typed, setTyped] = useState<string>();
  const send = () => typed !== undefined && typed.trim() !== text && onChange(typed.trim());
  const sendLatest = useEffectEvent(send);
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => sendLatest(), typingPauseMs);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <SearchBox
      aria-label="Filter by text"
      placeholder="Filter"
      maxLength={500}
      className="min-w-24 max-w-48 max-md:min-w-32 flex-1"
      value={typed ?? text}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={() => {
        send();
        setTyped(undefined);
      }}
    />
  );
}

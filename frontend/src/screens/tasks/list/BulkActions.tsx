import { Trash2 } from "lucide-react";
import { useState } from "react";
import type { Task } from "@/api/records";
import { StartDialog } from "@/records/operation/StartDialog";
import { ChoiceMenu, useTaskChoices } from "@/records/task/taskChoices";
import { Button } from "@/ui/Button";
import { type Plan, planAccept, planChange, planMove, planRemove, planResume, planStop } from "./plans";

export function BulkActions({ disabled, start }: { disabled: boolean; start(plan: Plan): void }) {
  const choices = useTaskChoices();
  const [starting, setStarting] = useState<Task[]>();
  const look = { variant: "quiet", disabled, className: "px-1.5!" } as const;
  const assign = (id: string) => {
    const name = choices.assignee.find(({ value }) => value === id)?.label;
    start(
      id
        ? planChange({ assigneeAgentId: id }, "Assign", ` to ${name}`)
        : planChange({ assigneeAgentId: null }, "Unassign"),
    );
  };
  const openStartDialog: Plan = async (tasks) => void setStarting(tasks.toReversed());
  return (
    <>
      <ChoiceMenu {...look} options={choices.status} onChange={(status) => start(planMove(status))}>
        Status
      </ChoiceMenu>
      <ChoiceMenu {...look} options={choices.assignee} onChange={assign}>
        Assignee
      </ChoiceMenu>
      <ChoiceMenu {...look} options={choices.priority} onChange={(priority) => start(planChange({ priority }))}>
        Priority
      </ChoiceMenu>
      <ChoiceMenu {...look} options={choices.project} onChange={(id) => start(planChange({ projectId: id || null }))}>
        Project
      </ChoiceMenu>
      <Button {...look} onClick={() => start(openStartDialog)}>
        Start…
      </Button>
      <Button {...look} onClick={() => start(planStop)}>
        Stop
      </Button>
      <Button {...look} onClick={() => start(planResume)}>
        Resume
      </Button>
      <Button {...look} onClick={() => start(planAccept)}>
        Accept
      </Button>
      <Button
        variant="quiet"
        disabled={disabled}
        icon={Trash2}
        aria-label="Remove"
        title="Remove"
        onClick={() => start(planRemove)}
      />
      {starting && <StartDialog tasks={starting} onClose={() => setStarting(undefined)} />}
    </>
  );
}

import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas, Task } from "@/api/records";
import { editTask, removeTask, resumeTask, stopTask } from "@/api/writes";
import { StartDialog } from "@/records/operation/StartDialog";
import { finishTask, MergeQuestion } from "@/records/task/MergeQuestion";
import { ChoiceMenu, useTaskChoices } from "@/records/task/taskChoices";
import { isUnderWay } from "@/records/task/useTaskMove";
import { Button } from "@/ui/Button";
import { DialogButton } from "@/ui/DialogButton";
import { statusLabel } from "@/ui/Status";
import { countOf } from "./bulk";

export interface Job {
  tasks: Task[];
  /** As in "3 tasks removed". */
  outcome: string;
  /** field reads the answer to the question. */
  act(task: Task, field: (name: string) => string): Promise<unknown>;
  question?: { title: string; text: string; more?: ReactNode; yes: string };
}

export function BulkActions({ tasks, disabled, start }: { tasks: Task[]; disabled: boolean; start(job: Job): void }) {
  const choices = useTaskChoices();
  const look = { variant: "quiet", disabled, className: "px-1.5!" } as const;
  const edit = (fields: Schemas["TaskFields"], question?: Job["question"]) =>
    start({ tasks, outcome: "changed", act: ({ id }) => editTask(id, fields), question });

  const setStatus = (status: Task["status"]) => {
    const running = tasks.filter(isUnderWay);
    const keys = running.map(({ key }) => key).join(", ");
    const text = `Work on ${keys} is under way. Moving to ${statusLabel(status)} stops it.`;
    if (status === "done" && tasks.some((task) => task.branch && task.status !== "done")) {
      const open = tasks.filter((task) => task.status !== "done");
      const more = <MergeQuestion tasks={open} />;
      return start({
        tasks: open,
        outcome: "changed",
        act: (task, field) => finishTask(task, field("merge") === "on"),
        question: { title: `Move ${countOf(open)} to Done?`, text: keys && text, more, yes: "Move to Done" },
      });
    }
    edit({ status }, keys ? { title: `Stop ${countOf(running)}?`, text, yes: "Stop and move" } : undefined);
  };
  // The API takes a stop of an idle task quietly, so only those that it affects are counted.
  const stoppable = tasks.filter((task) => task.operationId || task.status === "todo");
  const remove = () => {
    const text = "Their comments, runs and transcripts are removed too, and cannot be brought back.";
    start({
      tasks,
      outcome: "removed",
      act: ({ id }) => removeTask(id),
      question: { title: `Remove ${countOf(tasks)}?`, text, yes: "Remove" },
    });
  };
  return (
    <>
      <ChoiceMenu {...look} options={choices.status} onChange={setStatus}>
        Status
      </ChoiceMenu>
      <ChoiceMenu {...look} options={choices.assignee} onChange={(id) => edit({ assigneeAgentId: id || null })}>
        Assignee
      </ChoiceMenu>
      <ChoiceMenu {...look} options={choices.priority} onChange={(priority) => edit({ priority })}>
        Priority
      </ChoiceMenu>
      <ChoiceMenu {...look} options={choices.project} onChange={(id) => edit({ projectId: id || null })}>
        Project
      </ChoiceMenu>
      <DialogButton {...look} dialog={(close) => <StartDialog tasks={tasks.toReversed()} onClose={close} />}>
        Start…
      </DialogButton>
      <Button
        {...look}
        disabled={disabled || stoppable.length === 0}
        onClick={() => start({ tasks: stoppable, outcome: "stopped", act: ({ id }) => stopTask(id) })}
      >
        Stop
      </Button>
      <Button {...look} onClick={() => start({ tasks, outcome: "resumed", act: ({ id }) => resumeTask(id) })}>
        Resume
      </Button>
      <Button variant="quiet" disabled={disabled} icon={Trash2} aria-label="Remove" title="Remove" onClick={remove} />
    </>
  );
}

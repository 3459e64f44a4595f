import { Trash2, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import type { Schemas, Task } from "@/api/records";
import { finishTask, MergeQuestion } from "@/records/MergeQuestion";
import { StartDialog } from "@/records/StartDialog";
import { ChoiceMenu, useTaskChoices } from "@/records/taskChoices";
import { editTask, removeTask, resumeTask, stopTask } from "@/records/taskWrites";
import { isUnderWay } from "@/records/useTaskMove";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Form } from "@/ui/Form";
import { Key } from "@/ui/Key";
import { statusLabel } from "@/ui/Status";
import { actOnEach, countOf, type Failure } from "./bulk";

interface Props {
  listed: Task[];
  hasMore: boolean;
  selected: Task[];
  select(tasks: Task[]): void;
  stale: boolean;
}

interface Job {
  tasks: Task[];
  /** As in "3 tasks removed". */
  outcome: string;
  /** field reads the answer to the question. */
  act(task: Task, field: (name: string) => string): Promise<unknown>;
  question?: { title: string; text: string; more?: ReactNode; yes: string };
}

/** The foot of the list: its size, or what can be done with the selected tasks. Those that fail stay selected. */
export function BulkBar({ listed, hasMore, selected, select, stale }: Props) {
  const [asked, setAsked] = useState<Job>();
  const [progress, setProgress] = useState<string>();
  const [report, setReport] = useState<{ title: string; failures: Failure[] }>();

  const run = async ({ tasks, outcome, act }: Job, field = (_: string) => "") => {
    const show = (done: number) => setProgress(`Working: ${done} of ${tasks.length}`);
    setAsked(undefined);
    show(0);
    const failures = await actOnEach(tasks, (task) => act(task, field), show);
    setProgress(undefined);
    if (failures.length === 0) return void toast(`${countOf(tasks)} ${outcome}`, { position: "top-center" });
    select(failures.map(({ task }) => task));
    const title = `${failures.length} of ${countOf(tasks)} could not be ${outcome}`;
    setReport({ title, failures });
    // A toast outlives the list, which the person may have left meanwhile.
    toast.error(
      `${title}: ${failures
        .slice(0, 20)
        .map(({ task }) => task.key)
        .join(", ")}`,
      { position: "top-center" },
    );
  };

  return (
    <>
      {(listed.length > 0 || progress) && (
        <section
          aria-label="Selection"
          className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-0.5 border-t px-4 py-1"
        >
          <input
            type="checkbox"
            aria-label={hasMore ? `Select the newest ${listed.length}` : "Select all"}
            className="mr-2 size-3.5 accent-action"
            checked={selected.length === listed.length}
            onChange={({ target }) => select(target.checked ? listed : [])}
          />
          <span role="status" className="mr-auto text-muted tabular-nums">
            {progress ?? describe(listed, selected, hasMore)}
          </span>
          {selected.length > 0 ? (
            <>
              <Actions
                tasks={selected}
                disabled={stale || !!progress}
                start={(job) => (job.question ? setAsked(job) : run(job))}
              />
              <Button variant="quiet" icon={X} aria-label="Clear the selection" onClick={() => select([])} />
            </>
          ) : (
            <span className="flex items-center gap-1.5 text-muted text-sm">
              <Key>X</Key> selects a row, <Key>Shift</Key> a range
            </span>
          )}
        </section>
      )}
      {asked?.question && (
        <Dialog title={asked.question.title} onClose={() => setAsked(undefined)}>
          <Form
            submitLabel={asked.question.yes}
            submit={(field) => run(asked, field)}
            onCancel={() => setAsked(undefined)}
          >
            {asked.question.text && <p>{asked.question.text}</p>}
            {asked.question.more}
          </Form>
        </Dialog>
      )}
      {report && (
        <Dialog title={report.title} onClose={() => setReport(undefined)}>
          <ul className="wrap-anywhere divide-y">
            {report.failures.map(({ task, reason }) => (
              <li key={task.id} className="py-2">
                <p className="font-medium">
                  {task.key} {task.title}
                </p>
                <p className="text-muted">{reason}</p>
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}

function describe(listed: Task[], selected: Task[], hasMore: boolean) {
  if (selected.length === 0) return hasMore ? `More than ${countOf(listed)}` : countOf(listed);
  return hasMore && selected.length === listed.length
    ? `The newest ${selected.length} selected`
    : `${selected.length} selected`;
}

function Actions({ tasks, disabled, start }: { tasks: Task[]; disabled: boolean; start(job: Job): void }) {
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

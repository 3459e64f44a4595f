import { CircleStop, Play, RotateCcw } from "lucide-react";
import type { Task } from "@/api/records";
import { editTask, resumeTask, stopTask } from "@/api/writes";
import { useStale } from "@/live/connection";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { StartButton } from "@/records/operation/StartDialog";
import { RevertButton } from "@/records/review/RevertButton";
import { Decision } from "@/records/review/ReviewActions";
import { UndoRewind } from "@/records/run/Rewind";
import { ActionButton } from "@/ui/Action";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Field } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { HandBackButtons } from "./HandBack";

interface Props {
  task: Task;
  /** Whether what the person sees of the task may be out of date. */
  stale?: boolean;
}

const setStatus = (task: Task, status: Task["status"]) => editTask(task.id, { status });

export function StopButton({ taskId, stale }: { taskId: string; stale?: boolean }) {
  return (
    <ActionButton icon={CircleStop} disabled={stale} act={() => stopTask(taskId)}>
      Stop
    </ActionButton>
  );
}

export function ReopenButton({ task, stale }: Props) {
  return (
    <ActionButton
      icon={RotateCcw}
      disabled={stale}
      act={() => setStatus(task, task.assigneeAgentId ? "todo" : "backlog")}
    >
      {task.assigneeAgentId ? "Run again" : "Reopen"}
    </ActionButton>
  );
}

export function StartNowButton({ task, stale }: Props) {
  return (
    <ActionButton variant="primary" icon={Play} disabled={stale} act={() => setStatus(task, "todo")}>
      Start
    </ActionButton>
  );
}

export function CancelButton({ task, stale }: Props) {
  return (
    <ActionButton variant="quiet" disabled={stale} act={() => setStatus(task, "cancelled")}>
      Cancel task
    </ActionButton>
  );
}

export function ResumeButton({ task, stale }: Props) {
  return (
    <ActionButton variant="primary" icon={Play} disabled={stale} act={() => resumeTask(task.id)}>
      Resume
    </ActionButton>
  );
}

/** What can be done with a task in its present status. */
export function TaskActions({ task, stale }: Props) {
  if (task.takenOver) return <HandBackButtons task={task} stale={stale} />;
  if (task.status === "done" || task.status === "cancelled") {
    return (
      <>
        {task.status === "done" && task.mergeCommit && !task.revertCommit && !task.pushes && (
          <RevertButton task={task} stale={stale} />
        )}
        <ReopenButton task={task} stale={stale} />
      </>
    );
  }
  return (
    <>
      {task.status === "in_progress" && <StopButton taskId={task.id} stale={stale} />}
      {task.status === "backlog" && task.assigneeAgentId && <StartNowButton task={task} stale={stale} />}
      {task.status === "blocked" && (
        <>
          <ResumeButton task={task} stale={stale} />
          {task.lastRunId && (
            <ActionButton
              title="Leave the agent's conversation behind, and start a new one from the handoff"
              disabled={stale}
              act={() => resumeTask(task.id, { fresh: true })}
            >
              Start fresh
            </ActionButton>
          )}
          <UndoRewind taskId={task.id} stale={stale} />
          <ResumeWithAnother task={task} stale={stale} />
          {task.submissionId && <Decision task={task} stale={stale} />}
        </>
      )}
      <StartButton task={task} stale={stale} />
      <CancelButton task={task} stale={stale} />
    </>
  );
}

function ResumeWithAnother({ task, stale }: Props) {
  const away = useStale();
  const dialog = (close: () => void) => (
    <Dialog title={`Resume ${task.key} with another agent`} onClose={close}>
      <Form
        submitLabel="Resume"
        submit={(field) => resumeTask(task.id, { assigneeAgentId: field("agent") })}
        onDone={close}
        onCancel={close}
      >
        <Field label="Agent" hint="It starts a fresh session from the handoff.">
          <AgentPicker name="agent" required none="Choose an agent" except={task.assigneeAgentId} />
        </Field>
      </Form>
    </Dialog>
  );
  return (
    <DialogButton disabled={stale || away} dialog={dialog}>
      Resume with another agent
    </DialogButton>
  );
}

import { CircleStop, Play, RotateCcw } from "lucide-react";
import type { Task } from "@/api/records";
import { editTask, stopTask } from "@/api/writes";
import { askForAgentIfLacking, useLacksAgent } from "@/records/agent/successor";
import { StartButton } from "@/records/operation/StartDialog";
import { RevertButton } from "@/records/review/RevertButton";
import { Decision } from "@/records/review/ReviewActions";
import { UndoRewind } from "@/records/run/Rewind";
import { ActionButton } from "@/ui/Action";
import { cancelTask, changeTask } from "./changeTask";
import { HandBackButtons } from "./HandBack";
import { OtherResumes, ResumeButton } from "./Resume";

interface Props {
  task: Task;
  /** Whether what the person sees of the task may be out of date. */
  stale?: boolean;
}

export function StopButton({ taskId, stale }: { taskId: string; stale?: boolean }) {
  return (
    <ActionButton icon={CircleStop} disabled={stale} act={() => stopTask(taskId)}>
      Stop
    </ActionButton>
  );
}

export function ReopenButton({ task, stale }: Props) {
  const lacksAgent = useLacksAgent(task);
  return (
    <ActionButton
      icon={RotateCcw}
      disabled={stale}
      act={() => changeTask(task, { status: lacksAgent ? "backlog" : "todo" })}
    >
      {lacksAgent ? "Reopen" : "Run again"}
    </ActionButton>
  );
}

export function StartNowButton({ task, stale }: Props) {
  const start = async () =>
    editTask(task.id, { status: "todo", assigneeAgentId: await askForAgentIfLacking(task, "Start") });
  return (
    <ActionButton variant="primary" icon={Play} disabled={stale} act={start}>
      Start
    </ActionButton>
  );
}

export function CancelButton({ task, stale }: Props) {
  return (
    <ActionButton variant="quiet" disabled={stale} act={() => cancelTask(task)}>
      Cancel task
    </ActionButton>
  );
}

/** What can be done with a task in its present status. `brief` leaves out the start with a deadline. */
export function TaskActions({ task, stale, brief }: Props & { brief?: boolean }) {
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
          <OtherResumes task={task} stale={stale} />
          <UndoRewind taskId={task.id} stale={stale} />
          {task.submissionId && <Decision task={task} stale={stale} />}
        </>
      )}
      {!brief && <StartButton task={task} stale={stale} />}
      <CancelButton task={task} stale={stale} />
    </>
  );
}

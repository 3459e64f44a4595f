import { blockingRun, Cause } from "@/records/Cause";
import { Handoff } from "@/records/Handoff";
import { TaskActions } from "@/records/TaskActions";
import { Reading, TaskCard, type TaskItemProps } from "./Card";
import { useLastRun } from "./useLastRun";

export function BlockedTask({ task, stale }: TaskItemProps) {
  const run = useLastRun(task);
  const endedBadly = blockingRun(task, run);
  return (
    <TaskCard task={task}>
      <Cause
        status={endedBadly?.status ?? "blocked"}
        reason={task.blockedReason}
        run={endedBadly}
        actions={<TaskActions task={task} stale={stale} />}
      />
      {run?.handoffPath && (
        <Reading label="Handoff">
          <Handoff runId={run.id} />
        </Reading>
      )}
    </TaskCard>
  );
}

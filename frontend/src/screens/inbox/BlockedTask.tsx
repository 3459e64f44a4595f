import type { ReactNode } from "react";
import { blockingRun, Cause } from "@/records/run/Cause";
import { Handoff } from "@/records/run/Handoff";
import { Escalation } from "@/records/task/Escalation";
import { TaskActions } from "@/records/task/TaskActions";
import { Reading, TaskCard, type TaskItemProps } from "./Card";
import { useLastRun } from "./useLastRun";

/** children is its manager's proposal, if there is one. */
export function BlockedTask({ task, stale, children }: TaskItemProps & { children?: ReactNode }) {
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
      <Escalation task={task} lastRun={run} />
      {children}
      {run?.handoffPath && (
        <Reading label="Progress notes">
          <Handoff runId={run.id} />
        </Reading>
      )}
    </TaskCard>
  );
}

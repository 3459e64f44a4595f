import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { RaiseBudgetButton } from "@/records/budget/RaiseBudget";
import { Notes } from "@/records/review/Notes";
import { NotSubmitted } from "@/records/review/NotSubmitted";
import { useReviews, useSubmissions } from "@/records/review/queries";
import { Verdicts } from "@/records/review/Verdicts";
import { blockingRun, Cause } from "@/records/run/Cause";
import { Handoff } from "@/records/run/Handoff";
import { Escalation } from "@/records/task/Escalation";
import { ReviewBar } from "@/records/task/ReviewBar";
import { TaskActions } from "@/records/task/TaskActions";
import { WaitingText } from "@/records/task/WaitingText";
import { Markdown } from "@/text/Markdown";
import { Status } from "@/ui/Status";
import { Assign } from "./Assign";
import { Reading, Remedy } from "./Card";

interface Props {
  task: Task;
  stale: boolean;
}

/** Why one task needs the person, with all that can be done about it. */
export function TaskBody({ task, stale }: Props) {
  if (task.status === "blocked") return <BlockedTask task={task} stale={stale} />;
  return task.status === "in_review" ? <InReview task={task} stale={stale} /> : <Waiting task={task} stale={stale} />;
}

/** children is its manager's proposal, if there is one. */
export function BlockedTask({ task, stale, children }: Props & { children?: ReactNode }) {
  const run = useQuery({ ...runQuery(task.lastRunId ?? ""), enabled: task.lastRunId !== null }).data;
  const endedBadly = blockingRun(task, run);
  return (
    <>
      <Cause
        status={endedBadly?.status ?? "blocked"}
        reason={task.blockedReason}
        run={endedBadly}
        actions={<TaskActions brief task={task} stale={stale} />}
      />
      <Escalation task={task} lastRun={run} />
      {children}
      {run?.handoffPath && (
        <details>
          <summary className="cursor-default px-4 py-2 text-muted -outline-offset-2">Progress notes</summary>
          <Reading label="Progress notes">
            <Handoff runId={run.id} />
          </Reading>
        </details>
      )}
    </>
  );
}

function InReview({ task, stale }: Props) {
  const submission = useSubmissions(task.id).data?.find(({ id }) => id === task.submissionId);
  const review = useReviews(task.id).data?.find(({ submissionId }) => submissionId === task.submissionId);
  return (
    <>
      <ReviewBar task={task} stale={stale} more={<TaskActions brief task={task} stale={stale} />} />
      {submission && (
        <Reading label="Result">
          <div className="flex flex-col gap-3">
            <Link
              href={`/tasks/${task.key}?tab=changes`}
              className="w-fit text-accent hover:underline pointer-coarse:-my-2.75 pointer-coarse:py-2.75"
            >
              See the changes
            </Link>
            {review && review.status !== "outdated" && <Verdicts review={review} brief />}
            <NotSubmitted submission={submission} />
            <Notes notes={submission.notes} />
            {submission.summary && <Markdown text={submission.summary} />}
          </div>
        </Reading>
      )}
    </>
  );
}

function Waiting({ task, stale }: Props) {
  const needsAgent = task.waiting?.for === "assignee" || task.waiting?.for === "agent_paused";
  const actions = (
    <>
      {needsAgent && <Assign taskIds={[task.id]} except={task.assigneeAgentId} stale={stale} />}
      {task.spentBudget && <RaiseBudgetButton companyId={task.companyId} budget={task.spentBudget} stale={stale} />}
      <TaskActions brief task={task} stale={stale} />
    </>
  );
  return (
    <Remedy actions={actions}>
      <Status status="waiting" className="font-medium" />
      <p>
        <WaitingText task={task} />
      </p>
    </Remedy>
  );
}

import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Task } from "@/api/records";
import { LeftToDo } from "@/records/review/LeftToDo";
import { useMergeFailure } from "@/records/review/queries";
import { Alternatives, Decision } from "@/records/review/ReviewActions";
import { withLocalTimes } from "@/text/format";
import { plain } from "@/text/plain";
import { WebLink } from "@/text/WebLink";
import { Notice } from "@/ui/Notice";
import { Status } from "@/ui/Status";
import { StopButton } from "./TaskActions";
import { noteOf } from "./taskNote";

const link = "text-accent underline underline-offset-2";

/** Where a task in review stands, and what can be done with it. `more` adds buttons after its own. */
export function ReviewBar({ task, stale, more }: { task: Task; stale: boolean; more?: ReactNode }) {
  const underWay = task.operationId !== null;
  return (
    <section aria-label="Decision" className="flex shrink-0 flex-col gap-2 border-b bg-panel px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-3">
        <Status status="in_review" className="font-medium" />
        <p role="status" className="wrap-anywhere min-w-0 flex-1">
          {underWay && !task.waiting && (
            <LoaderCircle
              aria-hidden
              className="mr-1.5 inline size-3.5 align-[-2px] text-accent motion-safe:animate-spin"
            />
          )}
          {noteOf({ ...task, setback: null, branch: task.setback ? null : task.branch })}
        </p>
        {task.checkoutRunId && (
          <Link href={`/runs/${task.checkoutRunId}`} className={link}>
            Watch
          </Link>
        )}
        {task.pullRequest?.url && <WebLink href={task.pullRequest.url}>Pull request</WebLink>}
      </div>
      {task.setback ? <Notice tone="warn">{withLocalTimes(plain(task.setback))}</Notice> : <EarlierMerge task={task} />}
      {task.pullRequest && <LeftToDo pullRequest={task.pullRequest} />}
      <div className="flex flex-wrap gap-2 pt-1">
        <ReviewActions task={task} stale={stale} />
        {more}
      </div>
    </section>
  );
}

function EarlierMerge({ task }: { task: Task }) {
  const failure = useMergeFailure(task);
  return failure && <p className="wrap-anywhere text-muted">Earlier, {plain(failure)}</p>;
}

/** All that can be done with the work of a task in review. */
export function ReviewActions({ task, stale }: { task: Task; stale: boolean }) {
  const underWay = task.operationId !== null;
  const merging = underWay && task.reviewStatus !== "running";
  return (
    <>
      {!merging && <Decision task={task} stale={stale} />}
      {underWay ? <StopButton taskId={task.id} stale={stale} /> : <Alternatives task={task} stale={stale} />}
    </>
  );
}

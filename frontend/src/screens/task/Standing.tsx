import { useQuery } from "@tanstack/react-query";
import { Ellipsis } from "lucide-react";
import { type ReactNode, useState } from "react";
import { byId } from "@/api/lists";
import { pendingApprovalsQuery, taskRunsQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { useAgents } from "@/records/agent/queries";
import { blockingRun } from "@/records/run/Cause";
import { Escalation } from "@/records/task/Escalation";
import { ReviewActions } from "@/records/task/ReviewBar";
import { TaskActions } from "@/records/task/TaskActions";
import { standingOf } from "@/records/task/taskNote";
import { WaitingText } from "@/records/task/WaitingText";
import { Button } from "@/ui/Button";
import { useNarrow } from "@/ui/device";
import { Printed } from "@/ui/Printed";
import { Status } from "@/ui/Status";
import { NextAction } from "./NextAction";

/** Where a task stands in one sentence, with the likely next action. "More" shows all the others in its place, and the children. */
export function Standing({ task, stale, children }: { task: Task; stale: boolean; children?: ReactNode }) {
  const agent = byId(useAgents(), task.assigneeAgentId);
  const asks = useQuery(pendingApprovalsQuery(task.companyId)).data?.some(({ taskId }) => taskId === task.id);
  const lastRun = useQuery(taskRunsQuery(task.id)).data?.find(({ kind }) => kind !== "reply");
  const cause = task.status === "blocked" ? blockingRun(task, lastRun) : undefined;
  const narrow = useNarrow();
  const [more, setMore] = useState(false);
  return (
    <>
      <section aria-label="Status" className="relative flex shrink-0 flex-col gap-2 border-b bg-panel px-4 py-2">
        <div className="flex flex-wrap items-start gap-x-3 gap-y-1">
          <span className="flex h-7 items-center gap-3 sm:pointer-coarse:h-11 max-sm:w-full">
            <Status status={task.status} className="font-medium" />
            <span className="text-muted text-sm md:hidden">{task.key}</span>
          </span>
          <p
            role="status"
            className="wrap-anywhere max-h-24 min-w-48 flex-1 overflow-y-auto whitespace-pre-line py-1 sm:pointer-coarse:self-center max-sm:-mt-1 max-sm:basis-full max-sm:pt-0 max-sm:pr-6 max-sm:text-sm"
          >
            {task.waiting ? <WaitingText task={task} /> : standingOf(task, agent?.name ?? "Its agent", asks)}
            {typeof cause?.exitCode === "number" && <span className="ml-3 text-muted">Exit code {cause.exitCode}</span>}
          </p>
          <div className="flex gap-2 max-sm:w-full max-sm:flex-wrap max-sm:*:grow sm:-mr-2 sm:ml-auto">
            {!more && <NextAction task={task} stale={stale} />}
            <Button
              variant="quiet"
              icon={Ellipsis}
              aria-expanded={more}
              className="max-sm:absolute max-sm:top-0 max-sm:right-1 max-sm:h-11 max-sm:w-11"
              onClick={() => setMore(!more)}
            >
              <span className="max-sm:sr-only">More</span>
            </Button>
          </div>
        </div>
        {/* The conversation has it too, for a screen with little room. */}
        {cause?.stderr.trim() && !narrow && <Printed label="End of standard error" text={cause.stderr} />}
        {more && (
          <div className="flex flex-wrap justify-end gap-2 pb-1 max-sm:-mt-2 max-sm:gap-y-1.5 max-sm:*:grow">
            {task.status === "in_review" && <ReviewActions task={task} stale={stale} />}
            <TaskActions task={task} stale={stale} />
            {children}
          </div>
        )}
      </section>
      {task.status === "blocked" && task.withManagerId && <Escalation task={task} />}
    </>
  );
}

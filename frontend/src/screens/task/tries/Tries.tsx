import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { answer, api, at } from "@/api/client";
import type { Schemas, Task } from "@/api/records";
import { AgentName } from "@/records/agent/AgentName";
import { spentOf } from "@/records/budget/amounts";
import { spendKinds, useLiveInterval } from "@/records/budget/budgets";
import { AcceptButton } from "@/records/review/AcceptButton";
import { useReviews, useSubmissions } from "@/records/review/queries";
import { Verdicts } from "@/records/review/Verdicts";
import { noteOf } from "@/records/task/taskNote";
import { Markdown } from "@/text/Markdown";
import { Loaded } from "@/ui/Loaded";
import { Status } from "@/ui/Status";
import { Changes } from "../changes/Changes";

/** A task's tries side by side. */
export function Tries({ task, stale }: { task: Task; stale: boolean }) {
  const query = useQuery({
    queryKey: [[...spendKinds, "task"], "tries", task.tryOf],
    queryFn: () => answer(api.GET("/tasks/{id}/tries", at(task.id))),
    refetchInterval: useLiveInterval(),
  });
  return (
    <Loaded what="the tries" query={query}>
      {({ items }) => (
        <div className="relative flex min-h-0 flex-1 divide-x overflow-x-auto max-md:snap-x">
          {items.map((one) => (
            <Try key={one.task.id} {...one} stale={stale} />
          ))}
        </div>
      )}
    </Loaded>
  );
}

function Try({ task, budget, stale }: Schemas["Try"] & { stale: boolean }) {
  const submission = useSubmissions(task.id).data?.find(({ id }) => id === task.submissionId);
  const review = useReviews(task.id).data?.find(({ submissionId }) => submissionId === task.submissionId);
  return (
    <section aria-label={`Try ${task.key}`} className="flex min-w-80 flex-1 snap-start basis-0 flex-col">
      <div className="flex shrink-0 flex-col gap-1 border-b px-4 py-2">
        <div className="flex min-h-7 flex-wrap items-center gap-2">
          <h2 className="min-w-32 flex-1 truncate font-medium">
            <Link href={`/tasks/${task.key}`} className="text-accent hover:underline">
              {task.key}
            </Link>{" "}
            <AgentName id={task.assigneeAgentId} />{" "}
            <span className="font-normal text-muted">{[task.model, task.effort].filter(Boolean).join(", ")}</span>
          </h2>
          {task.status === "in_review" && !task.operationId && <AcceptButton task={task} disabled={stale} />}
        </div>
        <p className="flex gap-3">
          <Status status={task.status} />
          <span className="text-muted">
            {spentOf(budget, "usd")} · {spentOf(budget, "tokens")} tokens
          </span>
        </p>
      </div>
      <section
        aria-label={`Result of ${task.key}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        className="flex h-36 shrink-0 flex-col gap-2 overflow-y-auto border-b px-4 py-2 -outline-offset-2"
      >
        {review ? <Verdicts review={review} brief /> : <p className="text-muted empty:hidden">{noteOf(task)}</p>}
        {submission?.summary && <Markdown text={submission.summary} />}
      </section>
      <Changes task={task} stale={stale} narrow />
    </section>
  );
}

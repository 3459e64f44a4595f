import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { CircleStop, Play } from "lucide-react";
import { Link } from "wouter";
import { api, at } from "@/api/client";
import { taskQuery } from "@/api/queries";
import type { Operation } from "@/api/records";
import { formatInstant, withLocalTimes } from "@/text/format";
import { plain } from "@/text/plain";
import { stageWords } from "@/text/stages";
import { ActionButton } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";

/** A row shows data of these kinds of record, so a list of rows is read again when one of them changes. */
export const operationKinds = ["operation", "run", "review", "task"];

const kinds = { work: "Work", review: "New review", merge: "Merge", revert: "Revert" };

const verdicts: Partial<Record<NonNullable<Operation["reviewStatus"]>, string>> = {
  passed: "Its review passed",
  failed: "Its review failed",
  undecided: "Its review left the verdict to you",
  outdated: "Its review is outdated",
};

interface Props {
  operation: Operation;
  stale: boolean;
  namesTask?: boolean;
  onResume(operation: Operation): void;
}

export function OperationRow({ operation, stale, namesTask, onResume }: Props) {
  const { id, kind, status, stage, taskKey, runId, deadline, batchId, detail, reviewStatus } = operation;
  const title = operation.pushes ? "Push" : kinds[kind];
  const name = `the ${operation.pushes ? "push" : kind} of ${taskKey}`;
  const verdict = status === "completed" && reviewStatus && verdicts[reviewStatus];
  const running = status === "running";
  return (
    <article
      aria-label={`${title} of ${taskKey}`}
      className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-3 border-b px-4 py-2"
    >
      <Status status={running && stage === "queued" ? "queued" : status} className="min-w-24" />
      <p className={clsx("truncate", namesTask && "max-sm:col-span-3 max-sm:row-start-1")}>
        {namesTask ? (
          <Link href={`/tasks/${taskKey}`} className="hover:underline">
            <span className="mr-2 text-muted tabular-nums">{taskKey}</span> {operation.taskTitle}
          </Link>
        ) : (
          title
        )}
      </p>
      <div
        className={clsx(
          "col-end-4 row-start-2",
          namesTask ? "col-start-1 max-sm:row-start-3 sm:col-start-2" : "col-start-1",
        )}
      >
        <p className="flex flex-wrap gap-x-3 text-muted text-sm">
          {namesTask && <span className="font-medium">{title}</span>}
          <RelativeTime at={operation.createdAt} />
          {status !== "completed" && <span>Step: {stageWords[stage].name}</span>}
          {verdict && <span className={reviewStatus === "failed" ? "text-bad" : undefined}>{verdict}</span>}
          {operation.flaky && (
            <span className="text-warn" title="A command has failed, and then passed on a second try.">
              Flaky
            </span>
          )}
          {deadline && <time dateTime={deadline}>Deadline: {formatInstant(deadline)}</time>}
          {runId && (
            <Link href={`/runs/${runId}`} className="text-accent hover:underline">
              Live run
            </Link>
          )}
          {batchId && (
            <Link href={`/operations?batch=${batchId}`} className="text-accent hover:underline">
              Batch
            </Link>
          )}
        </p>
        {detail && <p className="wrap-anywhere text-sm">{withLocalTimes(plain(detail))}</p>}
        {running && stage !== "queued" && !runId && <Wait taskId={operation.taskId} />}
      </div>
      {running && (
        <ActionButton
          icon={CircleStop}
          className="-my-1 h-6! justify-self-end"
          aria-label={`Stop ${name}`}
          disabled={stale}
          act={() => api.POST("/operations/{id}/stop", at(id))}
        >
          Stop
        </ActionButton>
      )}
      {(status === "stopped" || status === "failed") && kind !== "revert" && (
        <Button
          variant="quiet"
          icon={Play}
          className="-my-1 h-6! justify-self-end"
          aria-label={`Resume ${name}`}
          disabled={stale}
          onClick={() => onResume(operation)}
        >
          Resume…
        </Button>
      )}
    </article>
  );
}

function Wait({ taskId }: { taskId: string }) {
  const waiting = useQuery({ ...taskQuery(taskId), gcTime: 0 }).data?.waiting;
  return waiting && <p className="wrap-anywhere text-sm">{withLocalTimes(plain(waiting.text))}</p>;
}

import { useState } from "react";
import type { Task } from "@/api/records";
import { countOf } from "@/records/task/bulk";
import { keysOf } from "@/records/task/changeTask";
import { type Change, isClosed, queuesRun, reassignment, stopsWork } from "@/records/task/effects";
import { counted } from "@/text/format";
import { CheckField } from "@/ui/CheckField";

/** What a bulk change is for one task. Without `start`, a task that gets an agent stays in the backlog. */
export function changeFor(task: Task, change: Change, start: boolean): Change {
  if (change.assigneeAgentId === undefined) return change;
  if (task.status === "backlog" && !start) return { ...change, status: "backlog" };
  return reassignment(task, change.assigneeAgentId);
}

export function effectsOn(tasks: Task[], change: Change, start = true) {
  return {
    queued: tasks.filter((task) => queuesRun(task, changeFor(task, change, start))),
    stopped: tasks.filter((task) => stopsWork(task, changeFor(task, change, start))),
    reopened: change.status && !["done", "cancelled"].includes(change.status) ? tasks.filter(isClosed) : [],
  };
}

export const stoppedInWords = (stopped: Task[]) =>
  `This stops the work that is under way on ${countOf(stopped)}: ${keysOf(stopped)}. The files stay as they are.`;

interface Props {
  tasks: Task[];
  /** Done or cancelled tasks, which are changed only if the field "closed" is ticked. */
  spared: Task[];
  change: Change;
}

/** Says, inside a Form, what a bulk change sets off. Its fields are "closed" and "keep". */
export function ChangeQuestion({ tasks, spared, change }: Props) {
  const [closedToo, setClosedToo] = useState(false);
  const [keep, setKeep] = useState(false);
  const { queued, stopped, reopened } = effectsOn(closedToo ? [...tasks, ...spared] : tasks, change, !keep);
  const merged = reopened.filter(({ mergeCommit, pullRequest }) => mergeCommit || pullRequest?.state === "merged");
  const inBacklog = change.assigneeAgentId ? tasks.filter(({ status }) => status === "backlog") : [];
  return (
    <>
      <div role="status" className="wrap-anywhere flex flex-col gap-1.5">
        {stopped.length > 0 && <p>{stoppedInWords(stopped)}</p>}
        {reopened.length > 0 && (
          <p>
            This reopens {countOf(reopened)}
            {merged.length > 0 && `, with ${merged.length.toLocaleString("en")} already merged`}.
          </p>
        )}
        <p>
          {queued.length > 0
            ? `This queues ${counted(queued.length, "run")}. Each starts as soon as its agent is free.`
            : "This queues no run."}
        </p>
      </div>
      {inBacklog.length > 0 && (
        <CheckField
          name="keep"
          label={`Keep ${countOf(inBacklog)} in the backlog, to start later`}
          checked={keep}
          onChange={({ target }) => setKeep(target.checked)}
        />
      )}
      {spared.length > 0 && (
        <CheckField
          name="closed"
          label={`Also change what is done or cancelled (${countOf(spared)})`}
          checked={closedToo}
          onChange={({ target }) => setClosedToo(target.checked)}
        />
      )}
    </>
  );
}

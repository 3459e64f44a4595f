// What a change to a task sets off, and how it is taken back.
import type { Schemas, Task } from "@/api/records";

export type Change = Schemas["TaskFields"];

/** A task just before and just after the person changed it. */
export interface Changed {
  before: Task;
  after: Task;
}

/** Only a run sets in_progress, so a move there is a move to todo. */
export const statusAfterMove = (to: Task["status"]) => (to === "in_progress" ? "todo" : to);

/** Whether its work, its review or its merge is going on, which a change of status stops. */
export const isUnderWay = ({ status, operationId }: Task) =>
  status === "in_progress" || (status === "in_review" && operationId !== null);

export const isClosed = ({ status }: Task) => status === "done" || status === "cancelled";

export const stopsWork = (task: Task, { status }: Change) =>
  isUnderWay(task) && status !== undefined && status !== task.status;

/** Whether the task gets a run that it would not have had. A task in the backlog is started by getting an agent. */
export function queuesRun(task: Task, change: Change) {
  const agentId = change.assigneeAgentId === undefined ? task.assigneeAgentId : change.assigneeAgentId;
  const leavesBacklog = task.status === "backlog" && agentId !== task.assigneeAgentId;
  const status = change.status ?? (leavesBacklog ? "todo" : task.status);
  const wasQueued = task.status === "todo" && task.assigneeAgentId !== null;
  return status === "todo" && agentId !== null && !wasQueued;
}

/** A live task changes hands only through To do, which stops its run. */
export const reassignment = (task: Task, assigneeAgentId: string | null): Change =>
  task.status === "in_progress" ? { assigneeAgentId, status: "todo" } : { assigneeAgentId };

/** A change of hands can also drop the model and the effort. */
const restored = ["assigneeAgentId", "model", "effort", "priority", "projectId"] as const;

/**
 * The change that takes another back, given the task as it is now. It is undefined if that would overwrite something
 * later. The start of a queued run is no such thing: the undo stops it.
 */
export function undoOf({ before, after }: Changed, now: Task): Change | undefined {
  const fields = restored.filter((field) => before[field] !== after[field]);
  if (fields.some((field) => now[field] !== after[field])) return undefined;
  const change: Change = Object.fromEntries(fields.map((field) => [field, before[field]]));
  if (before.status === after.status && !fields.includes("assigneeAgentId")) return change;
  if (statusAfterMove(now.status) !== statusAfterMove(after.status)) return undefined;
  return { ...change, status: statusAfterMove(before.status) };
}

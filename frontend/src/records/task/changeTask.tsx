// Changes to one task by hand: each asks first if it stops work, and can be undone if it starts work or cancels it.
import { toast } from "sonner";
import { readAllTasks } from "@/api/queries";
import type { Task } from "@/api/records";
import { editTask, readTask } from "@/api/writes";
import { counted } from "@/text/format";
import { ask } from "@/ui/ask";
import { type Change, type Changed, isClosed, isUnderWay, queuesRun, reassignment, undoOf } from "./effects";

/** How long a toast offers its undo. */
export const undoMs = 20_000;

/** Takes a change back, given the task as it is now. */
export function undoChange(changed: Changed, now: Task) {
  const change = undoOf(changed, now);
  if (!change) throw new Error(`${now.key} has changed since, so it is left as it is.`);
  return editTask(now.id, change);
}

/** Says what was done, with an undo. That takes the last change back first, so that no stopped run makes room for the next. */
export function offerUndo(text: string, ...changes: Changed[]) {
  const undo = async () => {
    const refusals: Error[] = [];
    for (const changed of changes.toReversed()) {
      await readTask(changed.after.id)
        .then((now) => undoChange(changed, now))
        .catch((refusal: Error) => refusals.push(refusal));
    }
    const [first] = refusals;
    if (!first) return;
    toast.error(
      refusals.length > 1 ? `${refusals.length} tasks could not be put back. ${first.message}` : first.message,
    );
  };
  toast(text, { duration: undoMs, action: { label: "Undo", onClick: undo } });
}

/** Makes a change, and says so if that has queued a run. */
export async function changeTask(before: Task, change: Change) {
  const after = await editTask(before.id, change);
  if (queuesRun(before, change)) offerUndo(`A run is queued for ${after.key}`, { before, after });
  return after;
}

export async function assignTask({ id }: Task, agentId: string | null) {
  const task = await readTask(id);
  if (task.assigneeAgentId === agentId) return;
  if (task.status === "in_progress") {
    const next = agentId ? "The new agent starts a run from the work so far." : "The task then waits for an agent.";
    const text = `An agent is working on “${task.title}”. This stops its run. ${next}`;
    if (!(await ask(`Stop ${task.key}?`, "Stop and reassign", text))) return;
  }
  await changeTask(task, reassignment(task, agentId));
}

/** The keys of some tasks, for a sentence. */
export function keysOf(tasks: Task[]) {
  const keys = tasks.slice(0, 5).map(({ key }) => key);
  return tasks.length > keys.length ? `${keys.join(", ")} and ${tasks.length - keys.length} more` : keys.join(", ");
}

/** What cancelling some tasks does to others, in sentences. An undo does not take that back. */
export async function reachOfCancelling(tasks: Task[]) {
  const [first] = tasks;
  if (!first) return [];
  const alone = tasks.length === 1 ? first.id : undefined;
  const [waiting, active] = await Promise.all([
    readAllTasks(first.companyId, { waitingFor: ["blockers"], blockerId: alone }),
    readAllTasks(first.companyId, { status: ["todo", "in_progress", "in_review", "blocked"], parentId: alone }),
  ]);
  const ids = new Set<string | null>(tasks.map(({ id }) => id));
  // What waits for a try goes on to wait for its rivals.
  const blockers = new Set(tasks.filter(({ hasRivals }) => !hasRivals).map(({ id }) => id));
  const freed = waiting.filter(({ id, blockerIds }) => !ids.has(id) && blockerIds.some((one) => blockers.has(one)));
  const parts = active.filter(
    ({ id, parentId, createdBy }) => !ids.has(id) && ids.has(parentId) && createdBy.startsWith("agent:"),
  );
  return [
    parts.length > 0 &&
      `This also stops and cancels ${counted(parts.length, "subtask")} that agents made: ${keysOf(parts)}.`,
    freed.length > 0 &&
      `${counted(freed.length, "task")} will no longer wait for this work, and can start without it: ${keysOf(freed)}.`,
  ].filter((sentence) => sentence !== false);
}

/** What is lost or set off by cancelling a task, in sentences. */
export async function costOfCancelling(task: Task) {
  const reach = isClosed(task) ? [] : await reachOfCancelling([task]);
  const work = task.status === "in_progress" ? "its live run" : "the review or merge that is under way";
  return isUnderWay(task) ? [`This stops ${work} at once. The files stay as they are.`, ...reach] : reach;
}

export async function cancelTask({ id }: Task) {
  const before = await readTask(id);
  const sentences = await costOfCancelling(before);
  const yes = isUnderWay(before) ? "Stop and cancel the task" : "Cancel the task";
  if (sentences.length > 0 && !(await ask(`Cancel ${before.key}?`, yes, sentences.join(" ")))) return;
  const after = await editTask(id, { status: "cancelled" });
  // An undo could neither bring a run back nor reach the other tasks.
  if (sentences.length === 0) offerUndo(`${after.key} is cancelled`, { before, after });
}

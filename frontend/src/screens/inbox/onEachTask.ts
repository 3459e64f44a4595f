import type { Task } from "@/api/records";
import { readTask } from "@/api/writes";
import { actOnEach } from "@/records/task/bulk";
import { offerUndo } from "@/records/task/changeTask";
import type { Changed } from "@/records/task/effects";
import { counted } from "@/text/format";

/**
 * Acts on an item's tasks, oldest first, and offers to undo the runs that this has queued. One that is refused does not
 * hold up the rest, and stays in the inbox.
 */
export async function onEachTask(ids: string[], act: (task: Task) => Promise<Task> | undefined) {
  const queued: Changed[] = [];
  const change = async (id: string) => {
    const before = await readTask(id);
    const after = await act(before);
    if (after?.status === "todo" || after?.status === "in_progress") queued.push({ before, after });
  };
  const refusals = await actOnEach(ids.toReversed(), change);
  if (queued.length > 0) offerUndo(`${counted(queued.length, "run")} queued`, ...queued);
  const first = refusals.at(-1);
  if (!first) return;
  throw new Error(
    ids.length === 1 ? first.reason : `${refusals.length} of ${ids.length} were refused. ${first.reason}`,
  );
}

import type { Task } from "@/api/records";
import { counted } from "@/text/format";

export interface Failure<T = Task> {
  task: T;
  reason: string;
}

/** A browser opens six connections to a host. The stream and the reads need the rest. */
const atOnce = 3;

export const countOf = ({ length }: unknown[]) => counted(length, "task");

/**
 * Acts on each task, or id, of a newest-first list, from the oldest on, until the signal is aborted.
 * One that fails does not hold up the rest.
 */
export async function actOnEach<T>(tasks: T[], act: (task: T) => Promise<unknown>, signal?: AbortSignal) {
  const waiting = [...tasks];
  const reasons = new Map<T, string>();
  const work = async () => {
    for (let task = waiting.pop(); task && !signal?.aborted; task = waiting.pop()) {
      await act(task).catch((error: Error) => reasons.set(task, error.message));
    }
  };
  await Promise.all(Array.from({ length: atOnce }, work));
  return tasks
    .filter((task) => reasons.has(task))
    .map((task): Failure<T> => ({ task, reason: reasons.get(task) ?? "" }));
}

/** The failures by their reason, with each task's own key taken out of that, so that one cause is told once. */
export function byReason(failures: Failure[]) {
  const groups = new Map<string, { reason: string; tasks: Task[] }>();
  for (const { task, reason } of failures) {
    const cause = reason.replaceAll(task.key, "");
    const group = groups.get(cause) ?? { reason, tasks: [] };
    group.tasks.push(task);
    groups.set(cause, group);
  }
  return [...groups.values()];
}

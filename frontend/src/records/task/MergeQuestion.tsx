import { answer, api, at } from "@/api/client";
import type { Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { isPushed, pushWords } from "@/records/review/pullRequest";
import { plain } from "@/text/plain";
import { CheckField } from "@/ui/CheckField";

/** Whether the task can be accepted, and has a branch to merge or to push. */
const canMerge = ({ branch, status, submissionId }: Task) =>
  branch !== null && (status === "in_review" || (status === "blocked" && submissionId !== null));

/** Sets a task to done. With `merge`, a task that can be merged is accepted instead, and is done once merged, here or on GitHub. */
export async function finishTask(task: Task, merge: boolean) {
  if (!merge || !canMerge(task) || isPushed(task)) return editTask(task.id, { status: "done" });
  // A merge that takes longer than this wait goes on in the background, and the task shows its progress.
  const { key, status, blockedReason } = await answer(api.POST("/tasks/{id}/accept", at(task.id, { wait: 5 })));
  if (status === "done" || status === "in_review") return;
  throw new Error(
    blockedReason ??
      `${key} was not ${task.pushes ? "pushed" : "merged"}, and has gone back to its agent. Its comments say why.`,
  );
}

function wordsFor(ready: Task[]) {
  const ways = new Set(ready.map((task) => (task.pushes ? pushWords(task) : "merge it")));
  const doneWhen = ready.some(({ pushes }) => pushes) ? "its work is merged" : "its merge has succeeded";
  return {
    label: `Accept and ${[...ways].join(", or ")}`,
    hint: `A task is then done once ${doneWhen}. Without this it is done at once, and its branch is kept unmerged.`,
  };
}

/** Asks, inside a Form, what becomes of the branches of tasks that are moved to done. Its field is "merge". */
export function MergeQuestion({ tasks }: { tasks: Task[] }) {
  const branches = (some: Task[]) => some.map(({ branch }) => plain(branch ?? "")).join(", ");
  const pushed = tasks.filter(isPushed);
  const ready = tasks.filter((task) => canMerge(task) && !isPushed(task));
  const unready = tasks.filter((task) => task.branch && !canMerge(task) && !isPushed(task));
  const targets = [...new Set(ready.map(({ target }) => plain(target ?? "")))].join(", ");
  const rejected = ready.filter(({ reviewStatus }) => reviewStatus && reviewStatus !== "passed");
  return (
    <>
      {ready.length > 0 && (
        <>
          <p className="wrap-anywhere">
            The work on {branches(ready)} has not been merged into {targets}.
            {rejected.length > 0 && ` No review has passed ${rejected.map(({ key }) => key).join(", ")}.`}
          </p>
          <CheckField name="merge" {...wordsFor(ready)} defaultChecked />
        </>
      )}
      {pushed.length > 0 && (
        <p className="wrap-anywhere">
          The work on {branches(pushed)} is pushed for a pull request. Marking it done merges nothing, and Agentco no
          longer follows that pull request.
        </p>
      )}
      {unready.length > 0 && (
        <p className="wrap-anywhere">
          Only work in review can be {unready.some(({ pushes }) => pushes) ? "accepted" : "merged"}, so whatever is on{" "}
          {branches(unready)} is kept unmerged.
        </p>
      )}
    </>
  );
}

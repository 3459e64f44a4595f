import type { Task } from "@/api/records";
import { isPushed, pullRequestNote } from "@/records/review/pullRequest";
import { withLocalTimes } from "@/text/format";
import { plain } from "@/text/plain";
import { stageWords } from "@/text/stages";

/** Why a task does not start yet. */
export const waitingText = ({ waiting }: Pick<Task, "waiting">) => withLocalTimes(plain(waiting?.text ?? ""));

function stageNote({ stage, branch, pushes }: Task) {
  if (stage === "check" && (!branch || pushes)) return "The check command is running.";
  if (stage === "merge" && pushes) return "It is being prepared for its pull request.";
  return stage && stageWords[stage].note;
}

function reviewNote(task: Task) {
  const { pullRequest, reviewText: verdict, branch, pushes } = task;
  if (pullRequest && isPushed(task)) return pullRequestNote(pullRequest);
  if (pullRequest?.state === "open") return `${verdict ?? ""} It has new work to push to the pull request.`.trim();
  return verdict ?? (branch && (pushes ? "It is ready for a pull request." : "It is ready to merge."));
}

/** One line to go with a task's status: why it is blocked, what it waits for, or how far its review is. */
export function noteOf(task: Task) {
  const { status, blockedReason, waiting, setback } = task;
  const underWay = blockedReason ?? waiting?.text ?? stageNote(task);
  const inReview = setback ?? reviewNote(task);
  return withLocalTimes(plain(underWay ?? ((status === "in_review" && inReview) || "")));
}

/** Where a task that waits for nothing stands, in a sentence. asks says that an approval on it is pending. */
export function standingOf(task: Task, agentName: string, asks = false) {
  const note = noteOf(task);
  if (note) return note;
  const sentences: Record<Task["status"], string> = {
    backlog: task.assigneeAgentId ? `${agentName} begins when you start it.` : "It starts when you assign it.",
    todo: "It is about to start.",
    in_progress: asks ? `${agentName} has asked you something.` : `${agentName} is working on it.`,
    in_review: "It waits for your decision.",
    blocked: "It cannot go on by itself.",
    done:
      task.mergeCommit || task.pullRequest?.state === "merged"
        ? `It is merged into ${task.target}.`
        : "The work is finished.",
    cancelled: task.revertCommit ? "Its merge has been taken back." : "Nobody works on it any more.",
  };
  return sentences[task.status];
}

import type { Task } from "@/api/records";
import { withLocalTimes } from "@/text/format";
import { plain } from "@/text/plain";
import { stageWords } from "@/text/stages";

const verdicts: Partial<Record<NonNullable<Task["reviewStatus"]>, string>> = {
  passed: "Its review passed.",
  failed: "Its review failed.",
  undecided: "Its review leaves the verdict to you.",
  incomplete: "Its review is incomplete.",
  outdated: "Its criteria have changed since its review.",
};

/** Why a task does not start yet. */
export const waitingText = ({ waiting }: Pick<Task, "waiting">) => withLocalTimes(plain(waiting?.text ?? ""));

/** One line to go with a task's status: why it is blocked, what it waits for, or how far its review is. */
export function noteOf({ status, blockedReason, waiting, stage, setback, reviewStatus, branch }: Task) {
  const step = stage === "check" && !branch ? "The check command is running." : stage && stageWords[stage].note;
  const underWay = blockedReason ?? waiting?.text ?? step;
  const inReview = setback ?? (reviewStatus && verdicts[reviewStatus]) ?? (branch && "It is ready to merge.");
  return withLocalTimes(plain(underWay ?? ((status === "in_review" && inReview) || "")));
}

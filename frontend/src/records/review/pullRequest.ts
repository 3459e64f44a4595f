import type { Schemas, Task } from "@/api/records";

/** Whether a task in review waits only for others on GitHub. It is then not in the inbox. */
export const awaitsGitHub = ({ status, operationId, pullRequest }: Task) =>
  status === "in_review" && !operationId && pullRequest?.needsYou === false;

/** Whether a task's last work has been pushed, so that there is nothing new to accept. */
export const isPushed = ({ pullRequest }: Task) =>
  pullRequest?.upToDate === true && (pullRequest.state === "open" || pullRequest.state === "pushed");

/** Whether a task is blocked, and the pull request that has its last work was closed without a merge. */
export const isTurnedDown = ({ status, pullRequest }: Task) =>
  status === "blocked" && pullRequest?.state === "closed" && pullRequest.upToDate;

/** What accepting does to a task that pushes. */
export const pushWords = ({ pullRequest }: Task) =>
  pullRequest?.state === "open" ? "push to the pull request" : "open a pull request";

/** What a pull request that has its task's last work waits for. */
export function pullRequestNote(pullRequest: Schemas["PullRequest"]) {
  const { state, problem, leftToDo, conflict, draft, checks, reviews } = pullRequest;
  const has = (wanted: Schemas["PullRequestCheck"]["status"]) => checks.some(({ status }) => status === wanted);
  const said = (wanted: Schemas["PullRequestReview"]["stance"]) => reviews.some(({ stance }) => stance === wanted);
  if (state === "pushed") return "Its branch is pushed. The pull request is left to you.";
  if (problem) return "GitHub does not say how its pull request stands.";
  if (leftToDo) return "Its pull request needs you.";
  if (conflict) return "Its pull request has a conflict.";
  if (has("pending")) return "Its pull request waits for its checks.";
  if (has("failed")) return "A check of its pull request has failed.";
  if (has("failed_on_base")) return "A check of its pull request fails on the base branch too.";
  if (has("stalled")) return "A check of its pull request was cancelled, or waits for consent.";
  if (draft) return "Its pull request is a draft, and waits to be marked ready on GitHub.";
  if (said("changes_requested")) return "Its pull request waits for a reviewer who has asked for changes.";
  if (said("approved")) return "Its pull request is approved, and waits to be merged on GitHub.";
  return "Its pull request waits to be reviewed and merged on GitHub.";
}

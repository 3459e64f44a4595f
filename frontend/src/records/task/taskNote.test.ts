import { expect, test } from "vitest";
import type { Schemas, Task } from "@/api/records";
import { noteOf } from "./taskNote";

const pushed = (fields: Partial<Schemas["PullRequest"]>): Partial<Task> => ({
  branch: "acme-1",
  pushes: true,
  reviewText: "Its review passed.",
  pullRequest: { state: "open", upToDate: true, checks: [], reviews: [], ...fields } as Schemas["PullRequest"],
});
const check = (status: Schemas["PullRequestCheck"]["status"]) => ({ name: status, status, url: "" });

test.each<[Partial<Task>, string]>([
  [{ status: "blocked", blockedReason: "\u001b[31mIt crashed.", stage: "merge" }, "It crashed."],
  [{ stage: "check", branch: "acme-1" }, "The merged result is being checked."],
  [{ stage: "check", branch: null }, "The check command is running."],
  [{ stage: "merge", reviewText: "Its review passed." }, "It is being merged."],
  [{ setback: "It has a conflict.", reviewText: "Its review passed." }, "It has a conflict."],
  [{ reviewText: "Its review failed.", branch: "acme-1" }, "Its review failed."],
  [{ branch: "acme-1" }, "It is ready to merge."],
  [{ branch: "acme-1", pushes: true }, "It is ready for a pull request."],
  [{ stage: "merge", pushes: true }, "It is being prepared for its pull request."],
  [pushed({}), "Its pull request waits to be reviewed and merged on GitHub."],
  [pushed({ upToDate: false }), "Its review passed. It has new work to push to the pull request."],
  [pushed({ state: "pushed" }), "Its branch is pushed. The pull request is left to you."],
  [pushed({ conflict: true }), "Its pull request has a conflict."],
  [pushed({ checks: [check("failed"), check("pending")] }), "Its pull request waits for its checks."],
  [pushed({ checks: [check("failed"), check("passed")] }), "A check of its pull request has failed."],
  [{ status: "done", reviewText: "Its review passed.", branch: "acme-1" }, ""],
])("a task with %j has the note %j", (fields, want) => {
  expect(noteOf({ status: "in_review", ...fields } as Task)).toBe(want);
});

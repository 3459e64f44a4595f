import { expect, test } from "vitest";
import type { Task } from "@/api/records";
import { noteOf } from "./taskNote";

test.each<[Partial<Task>, string]>([
  [{ status: "blocked", blockedReason: "\u001b[31mIt crashed.", stage: "merge" }, "It crashed."],
  [{ stage: "check", branch: "acme-1" }, "The merged result is being checked."],
  [{ stage: "check", branch: null }, "The check command is running."],
  [{ stage: "merge", reviewStatus: "passed" }, "It is being merged."],
  [{ setback: "It has a conflict.", reviewStatus: "passed" }, "It has a conflict."],
  [{ reviewStatus: "failed", branch: "acme-1" }, "Its review failed."],
  [{ branch: "acme-1" }, "It is ready to merge."],
  [{ status: "done", reviewStatus: "passed", branch: "acme-1" }, ""],
])("a task with %j has the note %j", (fields, want) => {
  expect(noteOf({ status: "in_review", ...fields } as Task)).toBe(want);
});

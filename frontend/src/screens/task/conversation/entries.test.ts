import { expect, test } from "vitest";
import { entriesBesideRuns, entriesOfRun, interleave } from "./entries";

const run = (id, createdAt, endedAt) => ({ id, kind: "work", createdAt, endedAt });
const step = (id, at, more = {}) => ({ event: { id, at, type: "text", ...more } });
const lines = (...steps) => ({ steps, events: [], hasEarlier: false, hasLater: false });
const nothing = {
  runs: [],
  comments: [],
  attachments: [],
  approvals: [],
  submissions: [],
  reviews: [],
  operations: [],
};
const keys = (entries) => entries.map(({ key }) => key);

test("comments, results and merges stand between the steps, in the order in which they happened", () => {
  const [first, second] = [run("first", "1", "4"), run("second", "6", null)];
  const others = entriesBesideRuns({
    ...nothing,
    runs: [first, second],
    comments: [
      { id: "steer", createdAt: "3" },
      { id: "again", createdAt: "6" },
    ],
    submissions: [{ id: "result", runId: "first", updatedAt: "2" }],
    operations: [
      { id: "merge", kind: "merge", status: "failed", updatedAt: "5" },
      { id: "work", kind: "work", status: "completed", updatedAt: "4" },
    ],
    approvals: [{ id: "question", kind: "question", status: "pending", createdAt: "2" }],
  });
  const ofRuns = [
    ...entriesOfRun(first, true, lines(step(1, "2"), step(2, "4")), []),
    ...entriesOfRun(second, true, lines(step(3, "7")), []),
  ];
  expect(keys(interleave(ofRuns, others)).join(" ")).toBe(
    "request first 1 steer 2 result merge again second 3 question",
  );
});

test("a tool call that waits is shown once: at its step, or at the end while its run is folded", () => {
  const live = run("live", "1", null);
  const approvals = [{ id: "ask", kind: "tool", status: "pending", runId: "live", subjectId: "call" }];
  const others = entriesBesideRuns({ ...nothing, approvals });
  const steps = lines(step(1, "2", { type: "tool_call", callId: "call" }));
  expect(keys(interleave(entriesOfRun(live, true, steps, approvals), others))).toEqual(["request", "live", "1"]);
  expect(keys(interleave(entriesOfRun(live, false, steps, approvals), others))).toEqual(["request", "live", "ask"]);
});

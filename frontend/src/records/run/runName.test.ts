import { expect, test } from "vitest";
import type { Run } from "@/api/records";
import { runName } from "./runName";

const run = (fields: Partial<Run>) => ({ kind: "work", step: "work", agentName: "Ada", taskId: "t", ...fields }) as Run;

test("only a task's work runs are numbered, from its oldest", () => {
  const newestFirst = [run({}), run({ step: "review", agentName: "Bo" }), run({})];
  expect(newestFirst.map((one) => runName(one, newestFirst))).toEqual(["Run 2 · Ada", "Review · Bo", "Run 1 · Ada"]);
});

test("the run of a command is named after it, on one line", () => {
  expect(runName(run({ step: "check", command: "make\nmake test" }))).toBe("Merge check · make make test");
});

test("a reply outside any task or channel is a heartbeat", () => {
  const reply = { kind: "reply", step: "reply", taskId: "" } as const;
  expect(runName(run(reply))).toBe("Check-in · Ada");
  expect(runName(run({ ...reply, channelId: "c" }))).toBe("Reply · Ada");
});

import { expect, test } from "vitest";
import type { Task } from "@/api/records";
import { actOnEach, byReason } from "./bulk";

const newestFirst = ["5", "4", "3", "2", "1"].map((key) => ({ key }) as Task);

test("tasks are acted on oldest first and three at once, and a failure does not stop the rest", async () => {
  const started: string[] = [];
  const act = async ({ key }: Task) => {
    started.push(key);
    if (key === "2") throw new Error("It is running.");
  };

  const failures = actOnEach(newestFirst, act, new AbortController().signal);
  expect(started).toEqual(["1", "2", "3"]);

  expect(await failures).toEqual([{ task: { key: "2" }, reason: "It is running." }]);
  expect(started).toEqual(["1", "2", "3", "4", "5"]);
});

test("once aborted, no further task is begun", async () => {
  const started: string[] = [];
  const aborter = new AbortController();
  const acting = actOnEach(newestFirst, async ({ key }) => started.push(key), aborter.signal);
  aborter.abort();
  await acting;
  expect(started).toEqual(["1", "2", "3"]);
});

test("failures with one cause are one group", () => {
  const failures = newestFirst.map((task) => ({
    task,
    reason: `${task.key} is ${task.key === "3" ? "held" : "busy"}.`,
  }));
  expect(byReason(failures).map(({ reason, tasks }) => [reason, tasks.length])).toEqual([
    ["5 is busy.", 4],
    ["3 is held.", 1],
  ]);
});

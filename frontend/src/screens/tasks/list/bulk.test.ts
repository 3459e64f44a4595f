import { expect, test } from "vitest";
import type { Task } from "@/api/records";
import { actOnEach } from "./bulk";

test("tasks are acted on oldest first and three at once, and a failure does not stop the rest", async () => {
  const newestFirst = ["5", "4", "3", "2", "1"].map((key) => ({ key }) as Task);
  const started: string[] = [];
  const progress: number[] = [];
  const act = async ({ key }: Task) => {
    started.push(key);
    if (key === "2") throw new Error("It is running.");
  };

  const failures = actOnEach(newestFirst, act, (done) => progress.push(done));
  expect(started).toEqual(["1", "2", "3"]);

  expect(await failures).toEqual([{ task: { key: "2" }, reason: "It is running." }]);
  expect(started).toEqual(["1", "2", "3", "4", "5"]);
  expect(progress).toEqual([1, 2, 3, 4, 5]);
});

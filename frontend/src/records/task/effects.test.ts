import { expect, test } from "vitest";
import type { Task } from "@/api/records";
import { type Change, queuesRun, undoOf } from "./effects";

const task = (status: Task["status"], assigneeAgentId: string | null = null, more = {}) =>
  ({ status, assigneeAgentId, priority: "medium", projectId: null, model: "", effort: "", ...more }) as Task;

test.for<[Task, Change, boolean]>([
  [task("backlog"), { assigneeAgentId: "ada" }, true],
  [task("backlog", "bob"), { assigneeAgentId: "ada" }, true],
  [task("backlog"), { assigneeAgentId: "ada", status: "backlog" }, false],
  [task("backlog", "ada"), { assigneeAgentId: null }, false],
  [task("backlog", "ada"), { priority: "high" }, false],
  [task("backlog", "ada"), { status: "todo" }, true],
  [task("backlog"), { status: "todo" }, false],
  [task("todo"), { assigneeAgentId: "ada" }, true],
  [task("todo", "bob"), { assigneeAgentId: "ada" }, false],
  [task("in_progress", "bob"), { assigneeAgentId: "ada", status: "todo" }, true],
  [task("done", "ada"), { status: "todo" }, true],
  [task("done"), { assigneeAgentId: "ada" }, false],
])("%j with %j queues a run: %s", ([before, change, queues]) => {
  expect(queuesRun(before, change)).toBe(queues);
});

test("an undo restores what the change altered, also once its run has begun", () => {
  const changed = { before: task("backlog", "bob", { model: "m1" }), after: task("todo", "ada") };
  const back = { status: "backlog", assigneeAgentId: "bob", model: "m1" };
  expect(undoOf(changed, task("todo", "ada", { priority: "low" }))).toEqual(back);
  expect(undoOf(changed, task("in_progress", "ada"))).toEqual(back);
});

test("an undo overwrites nothing that came later", () => {
  const changed = { before: task("backlog"), after: task("todo", "ada") };
  expect(undoOf(changed, task("todo", "bob"))).toBeUndefined();
  expect(undoOf(changed, task("done", "ada"))).toBeUndefined();

  const urgent = { before: task("todo"), after: task("todo", null, { priority: "urgent" }) };
  expect(undoOf(urgent, task("done", "ada", { priority: "urgent" }))).toEqual({ priority: "medium" });
  expect(undoOf(urgent, task("todo", null, { priority: "low" }))).toBeUndefined();
});

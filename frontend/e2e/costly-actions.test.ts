import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Run, Task } from "@/api/records";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";
import { isolate, rests, showActions } from "./support/work";

const dialog = (page: Page, name: string) => page.getByRole("dialog", { name });
const press = (page: Page, title: string, name: string) =>
  dialog(page, title).getByRole("button", { name, exact: true }).click();

async function choose(page: Page, menu: string, choice: string) {
  await region(page, "Selection").getByRole("button", { name: menu }).click();
  await page.getByRole("menuitemradio", { name: choice, exact: true }).click();
}

test("assigning a backlog says how many runs it queues, spares merged work, and can be undone", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const bob = await company.hire("Bob", "echo coffee >> menu.txt");
  await company.hire("Ada", "sleep 600");
  const merged = await company.assign("Merged", bob);
  await rests(app, merged, "in_review");
  await app.call(`POST /tasks/${merged.id}/accept`);
  for (let n = 1; n <= 50; n++)
    await company.assign(`Idea ${n}`, n === 2 || n === 3 ? bob : undefined, { status: "backlog" });
  const tasks = () => app.list<Task>(`/companies/${company.id}/tasks?limit=500`);
  const runs = () => app.list<Run>(`/companies/${company.id}/runs`);
  const values = async () => (await tasks()).map(({ key, status, assigneeAgentId }) => [key, status, assigneeAgentId]);
  const before = await values();

  await open("/tasks");
  await region(page, "Selection").getByText("51 tasks").waitFor();
  await page.getByLabel("Select all").check();
  await choose(page, "Assignee", "Ada");
  const question = dialog(page, "Assign 50 tasks to Ada?");
  await question.getByText("This queues 50 runs.").waitFor();
  expect(await violations(page)).toEqual([]);
  await question.getByLabel("Keep 50 tasks in the backlog").check();
  await question.getByText("This queues no run.").waitFor();
  await press(page, "Assign", "Cancel");
  expect(await values()).toEqual(before);

  await choose(page, "Assignee", "Ada");
  await press(page, "Assign", "Assign");
  await page.getByText("50 runs queued. Left alone, since done or cancelled: 1 task.").waitFor();
  await expect.poll(async () => (await runs()).length).toBe(2);
  expect((await tasks()).filter(({ status }) => status === "todo")).toHaveLength(49);

  // One task is changed from elsewhere before the undo.
  await app.call("PATCH /tasks/ACME-51", { assigneeAgentId: null });
  await button(page, "Undo").click();
  await dialog(page, "1 of 50 tasks could not be put back").getByText("ACME-51 has changed since").waitFor();
  expect(await values()).toEqual([...before.slice(0, 50), ["ACME-51", "todo", null]]);
  await expect.poll(runs).toMatchObject([{ status: "stopped" }, { status: "succeeded" }]);

  await button(page, "Close").click();
  await button(page, "Select all 51").click();
  await choose(page, "Status", "To do");
  const move = dialog(page, "Move 49 tasks to To do?");
  await move.getByText("This queues 2 runs.").waitFor();
  await move.getByLabel("Also change what is done or cancelled (1 task)").check();
  await move.getByText("This reopens 1 task, with 1 already merged.").waitFor();
  await move.getByText("This queues 3 runs.").waitFor();
});

test("select all takes every task of the filter, loaded or not", async ({ app, company, page, open }) => {
  for (let n = 1; n <= 66; n++) await company.assign(`Idea ${n}`, undefined, { priority: n % 11 ? "low" : "high" });
  await open("/tasks?priority=low");
  await region(page, "Selection").getByText("60 tasks").waitFor();
  await page.getByLabel("Select all").check();
  await page.getByLabel("Select ACME-65").uncheck();
  await region(page, "Selection").getByText("59 of 60 selected").waitFor();
  await choose(page, "Priority", "Urgent");
  await page.getByText("59 tasks changed").waitFor();
  const count = (priority: string) => app.call(`GET /companies/${company.id}/task-count?priority=${priority}`);
  expect(await Promise.all(["urgent", "high", "low"].map(count))).toEqual([{ total: 59 }, { total: 6 }, { total: 1 }]);
  await region(page, "Selection").getByText("1 task", { exact: true }).waitFor();
});

test("whatever would end a live run asks first, and a no leaves it running", async ({ app, company, page, open }) => {
  const ada = await company.hire("Ada", "sleep 600");
  await company.hire("Bob", "sleep 600");
  const task = await company.assign("Fix the parser", ada);
  const waiting = await company.assign("Ship it", ada, { blockerIds: [task.id] });
  await expect.poll(() => company.runsOf(task)).toMatchObject([{ status: "running" }]);
  const [run] = await company.runsOf(task);
  await app.call(`POST /runs/${run?.id}/usage`, { inputTokens: 1000, outputTokens: 10, costUsd: 12 });
  const decline = async (title: string, text: string | RegExp) => {
    await dialog(page, title).getByText(text).waitFor();
    await press(page, title, "Cancel");
  };

  await open(`/tasks/${task.key}`);
  await showActions(page);
  await button(page, "Cancel task").click();
  await decline("Cancel ACME-1?", /stops its live run at once.*1 task will no longer wait .*ACME-2/);
  await region(page, "Task").getByRole("button", { name: "Ada" }).click();
  await page.getByRole("menuitemradio", { name: "Bob" }).click();
  await decline("Stop ACME-1?", "This stops its run.");

  await page.goto(`${app.url}/#/agents/${ada.id}`);
  await button(page, "Stop and pause Ada").click();
  await decline("Stop and pause Ada?", "This stops 1 live run at once.");
  await button(page, "Terminate Ada").click();
  await decline("Terminate Ada?", "2 open tasks will need another agent.");

  await page.goto(`${app.url}/#/tasks`);
  await page.getByLabel("Select all").check();
  await region(page, "Selection").getByRole("button", { name: "Stop" }).click();
  await decline("Stop 2 tasks?", /under way on 1 task: ACME-1.*takes 1 task out of the queue/);

  await page.goto(`${app.url}/#/costs`);
  await button(page, "Edit the budget of Ada").click();
  await page.getByLabel("Dollars a month").fill("10");
  await page.keyboard.press("Enter");
  await decline("Stop 1 live run?", "is spent ($12.00 of $10.00)");
  await page.getByText("Nothing was saved").waitFor();
  expect(await app.call(`GET /agents/${ada.id}`)).toMatchObject({ budgetMonthlyUsd: null });
  expect(await app.list(`/companies/${company.id}/approvals`)).toEqual([]);
  expect(await company.runsOf(task)).toMatchObject([{ status: "running" }]);
  expect(await app.call(`GET /tasks/${task.id}`)).toMatchObject({ status: "in_progress", assigneeAgentId: ada.id });

  await button(page, "Save").click();
  await press(page, "Stop 1 live run?", "Save and stop");
  await rests(app, task, "blocked");
  expect(await company.runsOf(waiting)).toEqual([]);
});

import { expect } from "vitest";
import type { Approval, Task } from "@/api/records";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";
import { isolate, rests, showActions, textOf } from "./support/work";

test("a task whose agent is gone is resumed, or sent back, to another in one step", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const ada = await company.hire("Ada", "exit 3");
  const bob = await company.hire("Bob", "echo coffee >> menu.txt");
  const task = await company.assign("Add coffee", ada);
  await rests(app, task, "blocked");
  const { blockedReason } = await app.call<Task>(`GET /tasks/${task.id}`);
  await app.call(`POST /agents/${ada.id}/terminate`);

  await open(`/tasks/${task.key}`);
  await showActions(page);
  await button(page, "Cancel task").click();
  await button(page, "Undo").click();
  await expect.poll(() => app.call(`GET /tasks/${task.id}`)).toMatchObject({ status: "blocked", blockedReason });

  await button(page, "Resume with another agent").click();
  expect(await region(page, "Status").getByRole("button", { name: "Resume", exact: true }).count()).toBe(0);
  await page.getByRole("dialog").getByText("Ada is terminated.").waitFor();
  await button(page, "Resume").click();
  await rests(app, task, "in_review");

  for (const way of ["Send back", "Request changes"]) {
    const runs = (await company.runsOf(task)).length;
    await app.call(`PATCH /tasks/${task.id}`, { assigneeAgentId: null });
    await region(page, "Status").getByText("In review").waitFor();
    await page.getByLabel("New comment").fill("Stronger, please.");
    await button(page, way).click();
    await page.getByRole("dialog").getByLabel("Agent").selectOption("Bob");
    await page.getByRole("dialog").getByRole("button", { name: "Send back" }).click();
    await expect.poll(() => company.runsOf(task)).toHaveLength(runs + 1);
    await rests(app, task, "in_review");
    expect(await app.call(`GET /tasks/${task.id}`)).toMatchObject({ assigneeAgentId: bob.id });
  }
});

test("a budget whose raise was denied is raised from its task, and the work goes on", async ({
  app,
  company,
  page,
  open,
}) => {
  const ada = await company.hire("Ada", "sleep 600");
  const task = await company.assign("Fix the parser", ada);
  const next = await company.assign("Ship it", ada);
  await expect.poll(() => company.runsOf(task)).toMatchObject([{ status: "running" }]);
  const [run] = await company.runsOf(task);
  await app.call(`POST /runs/${run?.id}/usage`, { inputTokens: 1000, outputTokens: 10, costUsd: 12 });

  await open(`/tasks/${task.key}`);
  await showActions(page);
  await button(page, "Start…").click();
  // The folder is not in git, so there is nothing to rewind to.
  expect(await page.getByLabel("If the task is busy").innerText()).not.toContain("rewind");
  await button(page, "Cancel").click();

  await app.call(`PATCH /agents/${ada.id}`, { budgetMonthlyUsd: 10 });
  await rests(app, task, "blocked");
  const [raise] = await app.list<Approval>(`/companies/${company.id}/approvals`);
  await app.call(`POST /approvals/${raise?.id}/answer`, { decision: "deny" });
  expect(await app.call(`GET /tasks/${next.id}`)).toMatchObject({ waiting: { for: "budget", needsYou: true } });

  await page.goto(`${app.url}/#/operations`);
  await button(page, `Resume the work of ${task.key}`).click();
  await button(page, "Resume").click();
  await page.getByRole("dialog").getByText("it needs a higher budget").waitFor();
  await button(page, "Open the task").click();

  await button(page, "Raise the budget…").waitFor();
  expect(await region(page, "Status").innerText()).not.toMatch(/inbox|Start fresh/);
  await button(page, "Raise the budget…").click();
  await page.getByLabel("New limit, in dollars").fill("11");
  await button(page, "Raise and go on").click();
  await page.getByRole("dialog").getByText("no raise").waitFor();
  expect(await violations(page)).toEqual([]);
  await page.getByLabel("New limit, in dollars").fill("20");
  await button(page, "Raise and go on").click();
  await expect.poll(() => company.runsOf(task)).toMatchObject([{ status: "running" }, { reason: "budget_spent" }]);
  expect(await app.call(`GET /agents/${ada.id}`)).toMatchObject({ budgetMonthlyUsd: 20 });
});

test("work whose pull request is refused for want of a remote can still be merged", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const task = await company.assign("Add coffee", await company.hire("Bob", "echo coffee >> menu.txt"));
  await rests(app, task, "in_review");
  await open("/inbox");
  await button(page, `Open pull request for ${task.key}`).click();
  await button(page, "Open pull request").click();
  await page.getByRole("dialog").getByText("has no remote").waitFor();
  await button(page, "Cancel").click();
  await button(page, "Accept and merge").click();
  await rests(app, task, "done");
  expect(textOf(company.folder, "menu.txt")).toBe("tea\ncoffee\n");
});

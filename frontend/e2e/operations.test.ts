import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { violations } from "./support/axe";
import { awaitRelease } from "./support/company";
import { commit } from "./support/repository";
import { button, region, test } from "./support/test";
import { showActions, unfold } from "./support/work";

test("work that was stopped midway cannot be resumed as an operation, and is resumed as a task", async ({
  company,
  page,
  open,
}) => {
  const task = await company.assign("Fix the parser", await company.hire("Ada", awaitRelease("go")));
  await open("/operations");
  await expect.poll(() => company.runsOf(task)).toMatchObject([{ status: "running" }]);
  await button(page, "Stop the work of ACME-1").click();
  await region(page, "Jobs").getByText("It was stopped on request").waitFor();
  await button(page, "Under way").click();
  await page.getByText("Nothing is under way").waitFor();
  await button(page, "All").click();

  await button(page, "Resume the work of ACME-1").click();
  await button(page, "Resume").click();
  await page.getByRole("dialog").getByText("its effects are unknown").waitFor();
  expect(await violations(page)).toEqual([]);
  company.release("go");
  await button(page, "Resume the task").click();
  await region(page, "Jobs").getByText("Completed").waitFor();
  expect(await page.getByRole("article").count()).toBe(2);
  expect(await violations(page)).toEqual([]);
});

test("a review that was stopped goes on without the work, and a failed verdict shows", async ({
  company,
  page,
  open,
}) => {
  const criteria = [{ command: `${awaitRelease("go")}; false` }];
  const task = await company.assign("Fix the parser", await company.hire("Ada", "true"), { criteria });
  await open(`/tasks/${task.key}?tab=operations`);
  const row = page.getByRole("article", { name: "Work of ACME-1" });
  await row.getByText("Step: the criteria's commands").waitFor();
  await button(page, "Stop the work of ACME-1").click();
  await button(page, "Resume the work of ACME-1").click();
  company.release("go");
  await page.getByRole("dialog").getByRole("button", { name: "Resume" }).click();
  await row.getByText("Its review failed").waitFor();
  expect((await company.runsOf(task)).filter(({ kind }) => kind === "work")).toHaveLength(1);
  expect(await violations(page)).toEqual([]);
});

test("a batch starts whole or not at all, fails at its deadline, and resumes with a later one", async ({
  app,
  company,
  page,
  open,
}) => {
  const ada = await company.hire("Ada", "true");
  await app.call(`PATCH /agents/${ada.id}`, { status: "paused" });
  await company.assign("One", ada, { status: "backlog" });
  const two = await company.assign("Two");
  await open("/tasks");
  await page.getByLabel("Select all").click();
  await button(page, "Start…").click();
  await page.getByLabel("Deadline").fill("0.02");
  await button(page, "Start").click();
  await page.getByRole("alert").getByText("ACME-2 has no assignee").waitFor();
  expect(await app.list(`/companies/${company.id}/operations`)).toEqual([]);
  expect(await violations(page)).toEqual([]);
  await app.call(`PATCH /tasks/${two.id}`, { assigneeAgentId: ada.id });
  await button(page, "Start").click();
  await button(page, "Follow").click();

  await button(page, "One batch").waitFor();
  const row = page.getByRole("article", { name: "Work of ACME-2" });
  await row.getByText(/The deadline of ACME-2, .* [AP]M, has passed/).waitFor();
  await button(page, "Resume the work of ACME-2").click();
  await page.getByText("it needs a new one").waitFor();
  await page.getByLabel("Deadline").fill("1");
  await page.getByLabel("Unit").selectOption("days");
  await button(page, "Resume").click();
  await row.getByText("Ada is paused").waitFor();
  await app.call(`PATCH /agents/${ada.id}`, { status: "idle" });
  await row.getByText("Completed").waitFor();
});

test("a start on a busy task is refused, or rewinds its live run, as chosen", async ({ company, page, open }) => {
  commit(company.folder, { "a.txt": "one" });
  const script = `case $(cat) in *otherwise*) echo > right;; *) echo > wrong; echo Astray; sleep 600;; esac`;
  const task = await company.assign("Fix the parser", await company.hire("Ada", script));
  await open(`/tasks/${task.key}`);
  await region(page, "Conversation").getByText("Astray").waitFor();
  await showActions(page);
  await button(page, "Start…").click();
  await page.getByLabel("Message").fill("Do it otherwise.");
  await page.getByLabel("If the task is busy").selectOption("reject");
  await button(page, "Start").click();
  await page.getByRole("alert").getByText("ACME-1 is busy").waitFor();
  await page.getByLabel("If the task is busy").selectOption("rollback");
  await button(page, "Start").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await unfold(page, "Jobs");
  await page.getByRole("article").getByText("Completed").waitFor();
  await page.getByRole("article").getByText("It gave way to a newer request").waitFor();
  expect(["wrong", "right"].map((name) => existsSync(join(company.folder, name)))).toEqual([false, true]);
});

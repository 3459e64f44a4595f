import { expect } from "vitest";
import type { Task } from "@/api/records";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";
import { showActions, unfold } from "./support/work";

test("an edit in progress outlasts changes made elsewhere, a run's start and a refusal", async ({
  app,
  company,
  page,
  open,
}) => {
  const ada = await company.hire("Ada", "echo Finished");
  const task = await company.assign("Draft", undefined, { description: "Old" });
  await open(`/tasks/${task.key}`);
  await button(page, "Draft").click();
  await page.getByLabel("Title").fill(" ");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("Title is required.").waitFor();
  await page.getByLabel("Title").fill("My title");
  await app.call(`PATCH /tasks/${task.id}`, { title: "Their title" });
  await page.getByRole("article", { name: "Request" }).getByText("Their title").waitFor();
  await page.keyboard.press("Enter");

  await button(page, "Edit the description").click();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("Mine");
  await app.call(`PATCH /tasks/${task.id}`, { description: "Theirs", assigneeAgentId: ada.id });
  await page.getByText("The work is finished.").waitFor();
  await page.getByText("changed elsewhere").waitFor();
  await button(page, "Save").click();
  await (await unfold(page, "Conversations with the model")).getByText("1 run").waitFor();
  await (await unfold(page, "Runs")).getByRole("link", { name: "Run 1 · Ada" }).getByText("Succeeded").waitFor();
  await expect
    .poll(() => app.call<Task>(`GET /tasks/${task.id}`))
    .toMatchObject({ title: "My title", description: "Mine", assigneeAgentId: ada.id });
});

test("a subtask is made with its parent's project and a blocker, and its links can be changed", async ({
  app,
  company,
  page,
  open,
}) => {
  const project = await company.add<{ id: string }>("projects", { name: "Shop" });
  const parent = await company.assign("Checkout", undefined, { projectId: project.id });
  const blocker = await company.assign("Payments contract");
  await open(`/tasks/${parent.key}`);
  await button(page, "Add a subtask").click();
  await page.keyboard.type("Card form");
  const search = page.getByRole("dialog").getByLabel("Blocked by");
  await search.fill("nothing such");
  await search.press("Escape");
  await search.fill("paym");
  await page.getByRole("option", { name: blocker.title }).waitFor();
  expect(await violations(page)).toEqual([]);
  await search.press("Enter");
  await button(page, "Create task").click();
  await region(page, "Subtasks").getByRole("link", { name: "Card form" }).click();
  const subtask = () => app.call<Task>("GET /tasks/ACME-3");
  expect(await subtask()).toMatchObject({ projectId: project.id, parentId: parent.id, blockerIds: [blocker.id] });

  await button(page, `Unlink ${parent.key}`).click();
  await button(page, "Shop").click();
  await page.getByRole("menuitemradio", { name: "No project" }).click();
  await button(page, `Unlink ${blocker.key}`).click();
  await expect.poll(subtask).toMatchObject({ projectId: null, parentId: null, blockerIds: [] });
  await button(page, `Unlink ${blocker.key}`).waitFor({ state: "detached" });
  await page.getByLabel("Add a blocker").fill(parent.key);
  await page.getByRole("option", { name: parent.title }).click();
  await region(page, "Blocked by").getByRole("link", { name: parent.title }).click();
  await region(page, "Blocks").getByRole("link", { name: "Card form" }).waitFor();
  expect(await violations(page)).toEqual([]);
});

test("comments are added, edited and removed, and so is the task", async ({ app, company, page, open }) => {
  const task = await company.assign("Discuss");
  await open(`/tasks/${task.key}?tab=comments`);
  await page.getByLabel("New comment").fill("First <b>thought</b>");
  await page.keyboard.press("Control+Enter");
  await button(page, "Edit the comment").click();
  await page.getByLabel("Comment", { exact: true }).fill("Second thought");
  await button(page, "Save").click();
  await page.getByRole("article").getByRole("paragraph").getByText("Second thought").waitFor();
  expect(await page.getByLabel("New comment").inputValue()).toBe("");
  await button(page, "Remove the comment").click();
  await button(page, "Remove").click();
  await page.getByText("Second thought").waitFor({ state: "detached" });

  await button(page, `Remove ${task.key}`).click();
  await button(page, "Remove").click();
  await page.getByText("No tasks yet").waitFor();
  expect(await app.list(`/companies/${company.id}/tasks`)).toEqual([]);
});

test("a task that waits for a folder names its holder, and links to that work", async ({ company, page, open }) => {
  const holder = await company.assign("Long job", await company.hire("Ada", "echo Busy; sleep 600"));
  await expect.poll(() => company.runsOf(holder)).toHaveLength(1);
  const task = await company.assign("Next job", await company.hire("Bob", "echo Done"));
  await open(`/tasks/${task.key}`);
  await page.getByText("The folder is held by Ada").getByRole("link", { name: holder.key }).click();
  await region(page, "Conversation").getByText("Busy").waitFor();
});

test("a blocked task can start fresh, in a new session", async ({ company, page, open }) => {
  const ada = await company.hire("Ada", "[ -e tried ] || { : > tried; exit 1; }");
  const task = await company.assign("Draft", ada);
  await open(`/tasks/${task.key}`);
  await showActions(page);
  await button(page, "Start fresh").click();
  await region(page, "Task").getByText("Done").waitFor();
  await (await unfold(page, "Conversations with the model")).getByText("A fresh one was asked for.").waitFor();
  expect(await company.runsOf(task)).toHaveLength(2);
});

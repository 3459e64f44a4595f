import { expect } from "vitest";
import type { Workspace } from "@/api/records";
import { violations } from "./support/axe";
import { git } from "./support/repository";
import { button, region, test } from "./support/test";
import { isolate, posts, rests, showActions, textOf } from "./support/work";

test("the person reads what does not land, edits the commit message, and reverts the task", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "a.txt": "one\n" }, { setupCommand: "echo made > settings.json" });
  const submits = posts("submission", { summary: "Done.", commitMessage: "feat: add <b>a cart</b>" });
  const ada = await company.hire("Ada", `echo cart > cart.txt; echo more >> settings.json; ${submits}`);
  const task = await company.assign("Add a cart", ada);
  await rests(app, task, "in_review");
  await open("/inbox");
  await page.getByRole("list", { name: "Notes" }).getByText("settings.json do not land").waitFor();
  await button(page, "Accept and merge").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("settings.json do not land").waitFor();
  expect(await dialog.getByLabel("Commit message").inputValue()).toBe("feat: add <b>a cart</b>");
  expect(await violations(page)).toEqual([]);
  await dialog.getByLabel("Commit message").fill("feat: add the cart");
  await dialog.getByRole("button", { name: "Merge" }).click();
  await rests(app, task, "done");
  expect(git(company.folder, "log", "-1", "--format=%s")).toBe("feat: add the cart");

  await open(`/tasks/${task.key}?tab=overview`);
  await region(page, "Conversation").getByText("Merged into main").waitFor();
  await showActions(page);
  await region(page, "Git")
    .getByText(git(company.folder, "rev-parse", "--short=12", "HEAD"))
    .waitFor();
  await button(page, "Revert").click();
  await dialog.getByRole("button", { name: "Revert" }).click();
  await region(page, "Git").getByText("Reverted").waitFor();
  expect(textOf(company.folder, "cart.txt")).toBeUndefined();
  await region(page, "Task").getByText("Cancelled").waitFor();
});

test("a workspace and a task name their base branch, and a workspace its history", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "a.txt": "one\n" });
  await open("/workspaces");
  await button(page, "Edit acme").click();
  await page.getByLabel("Base branch").fill("no good");
  await page.getByLabel("History").selectOption("merge");
  await button(page, "Save").click();
  await page.getByRole("alert").getByText("does not allow").waitFor();
  await page.getByLabel("Base branch").fill("develop");
  await button(page, "Save").click();
  await region(page, "acme").getByText("A merge of the task's commits").waitFor();
  const [workspace] = await app.list<Workspace>(`/companies/${company.id}/workspaces`);
  expect(workspace).toMatchObject({ baseBranch: "develop", mergeMethod: "merge" });

  await open(`/tasks/${(await company.assign("Later")).key}`);
  await region(page, "Git").getByText("develop").waitFor();
  await button(page, "Edit base branch").click();
  await page.getByLabel("Base branch", { exact: true }).fill("release");
  await button(page, "Save").click();
  await region(page, "Git").getByText("release").waitFor();
});

test("tasks that are accepted together show in the merge queue", async ({ app, company, page, open }) => {
  const gate = `until [ -e ${app.root}/go ]; do sleep 0.05; done`;
  await isolate(app, company, { "a.txt": "one\n" }, { checkCommand: gate });
  const ada = await company.hire("Ada", `echo > "$AGENTCO_TASK_ID"`);
  for (const title of ["One", "Two", "Three"]) await rests(app, await company.assign(title, ada), "in_review");
  await open("/tasks");
  await page.getByRole("checkbox", { name: /Select all/ }).check();
  await button(page, "Accept").click();
  await page.getByRole("dialog", { name: "Accept 3 tasks?" }).getByRole("button", { name: "Accept" }).click();
  await page.getByText("3 tasks accepted").waitFor();
  await open("/dashboard");
  await expect.poll(() => region(page, "Merge queue").getByRole("listitem").count()).toBe(3);
  await region(page, "Merge queue").getByText("is checked").first().waitFor();
  app.folder("go");
  await expect.poll(() => region(page, "Merged").getByRole("listitem").count()).toBe(3);
  expect(git(company.folder, "rev-list", "--count", "main")).toBe("4");
});

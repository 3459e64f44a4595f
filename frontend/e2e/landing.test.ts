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

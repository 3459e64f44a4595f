import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Task, Workspace } from "@/api/records";
import { violations } from "./support/axe";
import { awaitRelease } from "./support/company";
import { commit, git } from "./support/repository";
import { button, region, test } from "./support/test";

async function dropOnDone(page: Page, task: Task) {
  await region(page, "In review").getByRole("link", { name: task.title }).focus();
  for (const key of ["Space", "ArrowRight", "ArrowRight", "Space"]) await page.keyboard.press(key);
}

test("a repository is cloned at a ref, and a failed clone keeps what was typed", async ({
  app,
  company,
  page,
  open,
}) => {
  const origin = app.folder("Zoë's shop");
  commit(origin, { "menu.txt": "tea" });
  git(origin, "switch", "-qc", "winter");
  commit(origin, { "menu.txt": "chai" });
  git(origin, "switch", "-q", "main");
  await open("/workspaces");
  await button(page, "New workspace").click();
  await page.getByLabel("Repository URL").fill(origin);
  await page.getByLabel("Branch or ref").fill("summer");
  await page.getByLabel("Where tasks work").selectOption("worktree");
  await button(page, "Add workspace").click();
  await page.getByRole("alert").getByText("could not be cloned").waitFor();
  expect(await violations(page)).toEqual([]);
  await page.getByLabel("Branch or ref").fill("winter");
  await button(page, "Add workspace").click();

  await region(page, "Working copies of Zoë's shop").getByText("None now").waitFor();
  const [, clone] = await app.list<Workspace>(`/companies/${company.id}/workspaces`);
  expect(readFileSync(join(clone?.localPath ?? "", "menu.txt"), "utf8")).toBe("chai");
});

test("a folder says what it lacks without git, and with it gets worktrees that are set up and kept", async ({
  app,
  company,
  page,
  open,
}) => {
  await open("/workspaces");
  await button(page, "Edit acme").click();
  await page.getByLabel("Where tasks work").selectOption("worktree");
  await page.getByLabel("Set-up command").fill("cat .env > installed");
  await page.getByLabel("Check command").fill("test -e installed");
  await page.getByLabel("Files to copy").fill("../.env");
  await button(page, "Save").click();
  await page.getByRole("alert").getByText("only relative paths").waitFor();
  await page.getByLabel("Files to copy").fill(".env\n\n my notes.txt ");
  await button(page, "Save").click();
  const lack = region(page, "acme").getByText("It is set to working copies, but works as a shared folder");
  await lack.waitFor();
  expect(await app.list(`/companies/${company.id}/workspaces`)).toMatchObject([
    { checkCommand: "test -e installed", copyFiles: [".env", "my notes.txt"] },
  ]);

  commit(company.folder, { "a.txt": "one" });
  writeFileSync(join(company.folder, ".env"), "KEY=1");
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange", { bubbles: true })));
  await lack.waitFor({ state: "detached" });

  const task = await company.assign("Copy the key", await company.hire("Ada", "cat installed > key.txt"));
  const worktrees = region(page, "Working copies of acme");
  await worktrees.getByText("In review").waitFor();
  await worktrees.getByText("agentco/acme-1 → main").waitFor();
  expect(git(company.folder, "show", "agentco/acme-1:key.txt")).toBe("KEY=1");
  await app.call(`PATCH /tasks/${task.id}`, { status: "cancelled" });
  await worktrees.getByText("Kept. It has work that is not merged into main.").waitFor();
  expect(await violations(page)).toEqual([]);
  await app.call(`DELETE /tasks/${task.id}`);
  await worktrees.getByRole("link").waitFor({ state: "detached" });
  await worktrees.getByText(task.key, { exact: true }).waitFor();
});

test("a move to Done merges the branch, or passes over the merge only when told to", async ({
  app,
  company,
  page,
  open,
}) => {
  const folder = app.folder("repo");
  commit(folder, { "a.txt": "one" });
  await company.add("workspaces", { localPath: folder, isolation: "worktree", isPrimary: true });
  const write = async (name: string) =>
    company.assign(`Write ${name}`, await company.hire(name, `echo ${name} > ${name}.txt`));
  const [a, b, c, d] = [await write("a"), await write("b"), await write("c"), await write("d")];
  await open("/tasks?view=board");
  await page.getByRole("heading", { name: "In review 4", exact: true }).waitFor();

  writeFileSync(join(folder, "a.txt"), "mine");
  await dropOnDone(page, a);
  await page.getByText("The work on agentco/acme-1 has not been merged into main.").waitFor();
  expect(await violations(page)).toEqual([]);
  await button(page, "Move to Done").click();
  await page.getByRole("alert").getByText("a.txt").waitFor();
  git(folder, "restore", "a.txt");
  await button(page, "Move to Done").click();
  await region(page, "Done").getByText(a.title).waitFor();
  expect(git(folder, "show", "main:a.txt")).toBe("a");

  await dropOnDone(page, b);
  await page.getByLabel("Accept and merge it").uncheck();
  await button(page, "Move to Done").click();
  await region(page, "Done").getByText(b.title).waitFor();
  expect(existsSync(join(folder, "b.txt"))).toBe(false);

  await button(page, "List").click();
  for (const { key } of [c, d]) await page.getByLabel(`Select ${key}`).click();
  await region(page, "Selection").getByRole("button", { name: "Status" }).click();
  await page.getByRole("menuitemradio", { name: "Done" }).click();
  await button(page, "Move to Done").click();
  await expect.poll(() => git(folder, "ls-tree", "--name-only", "main")).toBe("a.txt\nc.txt\nd.txt");
});

test("a company that accepts by itself is followed on the dashboard through criterion and check", async ({
  app,
  company,
  page,
  open,
}) => {
  const folder = app.folder("repo");
  commit(folder, { "a.txt": "one" });
  const gate = (name: string) => `echo at the ${name}; ${awaitRelease(join(company.folder, name))}`;
  await company.add("workspaces", {
    localPath: folder,
    isolation: "worktree",
    isPrimary: true,
    checkCommand: gate("check"),
  });
  await open("/settings");
  const reviews = region(page, "Reviews");
  await reviews.getByLabel("Accept work that passes").check();
  await reviews.getByLabel("Send back work that fails").check();
  await reviews.getByLabel("Most rounds").fill("99");
  await page.keyboard.press("Enter");
  await reviews.getByRole("alert").getByText("between 0 and 20").waitFor();
  await reviews.getByLabel("Most rounds").fill("1");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => app.list("/companies"))
    .toMatchObject([{ autoAccept: true, autoSendBack: true, maxRounds: 1 }]);

  await page.getByRole("link", { name: "Home" }).click();
  const ada = await company.hire("Ada", "if [ -e first ]; then echo > second; else echo > first; fi");
  await company.assign("Try twice", ada, { criteria: [{ command: `${gate("criterion")}; test -e second` }] });
  const now = region(page, "Right now");
  await now
    .getByRole("link", { name: /Criterion.*Try twice/ })
    .getByText("at the criterion", { exact: true })
    .waitFor();
  expect(await violations(page)).toEqual([]);
  company.release("criterion");
  await now.getByRole("link", { name: /Merge check.*Try twice/ }).waitFor();
  company.release("check");
  await region(page, "Merged").getByText("ACME-1").waitFor();
  await expect.poll(() => region(page, "Runs").getByRole("listitem").allInnerTexts()).toEqual(["2 succeeded"]);
  expect(existsSync(join(folder, "second"))).toBe(true);
});

test("the usual inputs of a set-up are offered, and a set-up that is skipped says so", async ({
  app,
  company,
  page,
  open,
}) => {
  commit(company.folder, { "package-lock.json": "{}" });
  const [workspace] = await app.list<Workspace>(`/companies/${company.id}/workspaces`);
  await app.call(`PATCH /workspaces/${workspace?.id}`, { isolation: "worktree", setupCommand: "npm ci" });
  await open("/workspaces");
  await button(page, "Use these set-up inputs").waitFor();
  await button(page, "Use these set-up inputs").click();
  await button(page, "Use these set-up inputs").waitFor({ state: "detached" });
  await page.getByText("package-lock.json, npm-shrinkwrap.json").waitFor();

  await app.call(`PATCH /workspaces/${workspace?.id}`, { setupCommand: "true", checkCommand: "true" });
  await app.call(`PATCH /companies/${company.id}`, { autoAccept: true });
  const task = await company.assign("Add a file", await company.hire("Ada", "echo new > new"), {
    criteria: [{ command: "test -e new" }],
  });
  await open(`/tasks/${task.key}`);
  await region(page, "Conversation").getByText("Skipped", { exact: true }).waitFor();
});

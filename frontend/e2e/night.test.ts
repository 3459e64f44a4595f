import { join } from "node:path";
import { expect } from "vitest";
import type { Schemas, Workspace } from "@/api/records";
import { expectAccessible } from "./support/axe";
import { hireClaude, print, recorded } from "./support/claude";
import { commit, git } from "./support/repository";
import { button, region, test } from "./support/test";
import { isolate, rests } from "./support/work";

test("a refused login is one item for all its tasks, and they go on when it is tried again", async ({
  app,
  company,
  page,
  open,
}) => {
  await app.call("PATCH /settings", { outagePause: "1h" });
  const script = `if [ -e signed-in ]; then ${print(...recorded("success"))} else ${print(...recorded("unauthorized"))} exit 1; fi`;
  const claude = await hireClaude(app, company, script);
  const tasks = [await company.assign("One", claude), await company.assign("Two", claude)];
  await open("/inbox");
  const item = page.getByRole("article", { name: "Sign in to Claude Code" });
  await item.getByRole("button", { name: "Copy claude auth login" }).waitFor();
  await page.getByRole("link", { name: "Inbox 1", exact: true }).waitFor();
  await expectAccessible(page);

  company.release("signed-in");
  await button(page, "Try now").click();
  await item.waitFor({ state: "detached" });
  for (const task of tasks)
    await expect.poll(async () => (await company.runsOf(task)).map(({ status }) => status)).toContain("succeeded");
});

test("an outage shows on its connector and its task, and does not need the person", async ({
  app,
  company,
  page,
  open,
}) => {
  await app.call("PATCH /settings", { outagePause: "1h" });
  await company.assign("One", await hireClaude(app, company, `${print(...recorded("cut-stream"))} exit 1`));
  await open("/tasks/ACME-1");
  await page.getByRole("link", { name: "See the agent CLIs" }).click();
  await region(page, "Claude Code").getByText("Unavailable", { exact: true }).waitFor();
  await open("/inbox");
  await page.getByText("Nothing waits for you").waitFor();
});

test("a connector shows its quota, and starts nothing past the person's share", async ({
  app,
  company,
  page,
  open,
}) => {
  const unifiedWindows = { seven_day: { utilization: 0.85, resetsAt: Math.floor(Date.now() / 1000) + 86_400 } };
  const quota = JSON.stringify({ type: "rate_limit_event", rate_limit_info: { status: "allowed", unifiedWindows } });
  const claude = await hireClaude(app, company, print(...recorded("success").toSpliced(-1, 0, quota)));
  const first = await company.assign("One", claude);
  await open("/connectors");
  await region(page, "Claude Code").getByText("week: 85% used").waitFor();
  await expect.poll(() => app.call(`GET /tasks/${first.id}`)).toMatchObject({ operationId: null });
  await button(page, "Edit Claude Code").click();
  await page.getByLabel("Weekly limit").fill("80");
  await button(page, "Save").click();
  await region(page, "Claude Code").getByText("Nothing starts past 80% of the week").waitFor();
  await expectAccessible(page);
  const second = await company.assign("Two", claude);
  expect(await app.call(`GET /tasks/${second.id}`)).toMatchObject({ waiting: { for: "quota" } });
});

test("a broken target is one item, and a check that passes a second time is marked as flaky", async ({
  app,
  company,
  page,
  open,
}) => {
  await app.call("PATCH /settings", { outagePause: "1h" });
  const tried = join(app.root, "tried");
  const checkCommand = `if [ -e broken ]; then echo it is broken; exit 1; fi; [ -e ${tried} ] || { : > ${tried}; exit 1; }`;
  await isolate(app, company, { "a.txt": "a" }, { checkCommand });
  const task = await company.assign("Add b", await company.hire("Ada", "echo b > b.txt"));
  await rests(app, task, "in_review");
  commit(company.folder, { broken: "" });
  await app.call(`POST /tasks/${task.id}/accept`, {});
  await open("/inbox");
  await page
    .getByRole("article", { name: "main fails its check by itself" })
    .getByText("it is broken")
    .last()
    .waitFor();
  await page.getByRole("link", { name: "Inbox 1", exact: true }).waitFor();

  git(company.folder, "revert", "--no-edit", "HEAD");
  await button(page, "Try again now").click();
  await rests(app, task, "done");
  await open("/operations?status=completed");
  await page.getByRole("article", { name: "Merge of ACME-1" }).getByText("Flaky").waitFor();
});

test("a task whose blocker is in the backlog is in the inbox, with a link to it", async ({ company, page, open }) => {
  const ada = await company.hire("Ada", "true");
  const blocker = await company.assign("Some day", ada, { status: "backlog" });
  await company.assign("Held up", ada, { blockerIds: [blocker.id] });
  await open("/inbox");
  await page.getByRole("article", { name: "Some day" }).getByText("Held up").waitFor();
  await page.getByRole("link", { name: "ACME-1 · Some day" }).click();
  await page.getByRole("heading", { level: 1, name: "Some day" }).waitFor();
});

test("a workspace's notes are read, added, edited and removed", async ({ app, company, page, open }) => {
  const [workspace] = await app.list<Workspace>(`/companies/${company.id}/workspaces`);
  const texts = async () => (await app.list<Schemas["Note"]>(`/workspaces/${workspace?.id}/notes`)).map((n) => n.text);
  await open("/workspaces");
  await button(page, "New note").click();
  await page.getByRole("textbox", { name: "Note" }).fill("Start the <b>database</b> first");
  await button(page, "Save").click();
  await region(page, "Notes of acme").getByText("Start the <b>database</b> first").waitFor();
  await button(page, "Edit the note").click();
  await page.getByRole("textbox", { name: "Note" }).fill("Run make db first");
  await button(page, "Save").click();
  await region(page, "Notes of acme").getByText("Run make db first").waitFor();
  expect(await texts()).toEqual(["Run make db first"]);
  await button(page, "Remove the note").click();
  await button(page, "Remove").click();
  await expect.poll(texts).toEqual([]);
});

test("staying awake is on, and can be turned off", async ({ app, company: _, page, open }) => {
  await open("/settings");
  await page.getByLabel("Keep the computer awake").uncheck();
  await page.getByLabel("Runs at once").press("Enter");
  await expect.poll(() => app.call("GET /settings")).toMatchObject({ keepAwake: false });
});

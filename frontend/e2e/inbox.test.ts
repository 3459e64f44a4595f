import { expect } from "vitest";
import type { Agent, Run, Task } from "@/api/records";
import { violations } from "./support/axe";
import { foundCompany } from "./support/company";
import { button, navLink, region, test } from "./support/test";
import { rests } from "./support/work";

test("a failed task shows its cause and handoff in the inbox, and another agent finishes it", async ({
  company,
  page,
  open,
}) => {
  const task = await company.assign("Deploy", await company.hire("Ada", "echo 'no such target' >&2; exit 3"));
  await company.hire("Bob", "true");
  await open("/inbox");
  await page.getByRole("link", { name: "Inbox 1" }).waitFor();
  await region(page, "Cause").getByText("Exit code 3", { exact: true }).waitFor();
  expect(await region(page, "End of standard error").innerText()).toBe("no such target");
  await page.getByText("Progress notes", { exact: true }).click();
  await region(page, "Progress notes").getByRole("heading", { name: "Why the last run ended" }).waitFor();
  expect(await region(page, "Progress notes").textContent()).toMatch(/ ended as \w+\. /);
  expect(await violations(page)).toEqual([]);

  await button(page, "Resume with another agent").click();
  await page.getByRole("dialog").getByRole("combobox").selectOption("Bob");
  await page.getByRole("dialog").getByRole("button", { name: "Resume" }).click();
  await page.getByText("Nothing waits for you").waitFor();
  await page.getByRole("link", { name: "Inbox", exact: true }).waitFor();
  await expect.poll(() => company.runsOf(task)).toMatchObject([{ agentName: "Bob", status: "succeeded" }, {}]);
});

test("the inbox holds only what needs the person, and each item is mended in place", async ({
  app,
  company,
  page,
  open,
}) => {
  const [ada, bob] = [await company.hire("Ada", "true"), await company.hire("Bob", "true")];
  await app.call(`PATCH /agents/${ada.id}`, { status: "paused" });
  const unassigned = await company.assign("Unassigned", undefined, { status: "todo" });
  await company.assign("Held up", ada, { blockerIds: [unassigned.id] });
  await company.assign("Reviewed", bob, { status: "in_review" });
  await company.assign("Starts by itself", bob, { blockerIds: [unassigned.id] });
  await open("/inbox");
  await page.getByRole("link", { name: "Inbox 3", exact: true }).waitFor();
  expect(await violations(page)).toEqual([]);
  const item = (name: string) => page.getByRole("article", { name });

  await item("Unassigned").getByLabel("Assign to").selectOption("Bob");
  await item("Unassigned").getByRole("button", { name: "Assign" }).click();
  await button(page, "Resume agent").click();
  await button(page, "Accept").click();
  await page.getByText("Nothing waits for you").waitFor();
  await expect.poll(() => app.list<Task>(`/companies/${company.id}/tasks?status=done`)).toHaveLength(4);

  await app.call(`PATCH /companies/${company.id}`, { status: "paused" });
  await company.assign("Later", bob);
  await item("Acme is paused").getByRole("button", { name: "Resume company" }).click();
  await page.getByText("Nothing waits for you").waitFor();
});

test("the inbox of all companies is emptied by keyboard, and one cause takes one action", async ({
  app,
  company,
  page,
  open,
}) => {
  const beta = await foundCompany(app, "Beta");
  const ada = await company.hire("Ada", "true");
  await company.assign("Reviewed", ada, { status: "in_review" });
  const bea = await beta.hire("Bea", "test -e mended");
  const failed = await beta.assign("Failed", bea);
  for (const title of ["One", "Two", "Three"]) await beta.assign(title, undefined, { status: "todo" });
  await expect.poll(() => beta.runsOf(failed)).toMatchObject([{ status: "failed" }]);
  beta.release("mended");
  await open("/inbox");
  await page.getByRole("link", { name: "Inbox 3", exact: true }).waitFor();
  await page.getByRole("article", { name: "3 tasks have no assignee" }).getByText("Beta", { exact: true }).waitFor();
  await button(page, "Resume").waitFor();
  expect(await violations(page)).toEqual([]);

  const after = async (key: string, focused: string) => {
    await page.keyboard.press(key);
    await expect.poll(() => page.locator(":focus").innerText()).toContain(focused);
  };
  await after("j", "BETA-1 · Failed");
  await after("j", "ACME-1 · Reviewed");
  await after("k", "BETA-1 · Failed");
  await after("a", "Resume");
  await after("Enter", "ACME-1 · Reviewed");
  await after("a", "Accept");
  await after("Enter", "3 tasks have no assignee");
  await after("a", "Choose an agent");
  await page.keyboard.type("Bea");
  await after("Tab", "Assign all 3");
  await page.keyboard.press("Enter");
  await page.getByText("Nothing waits for you").waitFor();
  await expect.poll(() => app.list<Task>(`/companies/${beta.id}/tasks?status=done`)).toHaveLength(4);

  await page.goto(`${app.url}/#/inbox?item=${failed.id}`);
  await page.getByText("has been dealt with").waitFor();
});

test("one action for many tasks says how many runs it has queued, and is undone", async ({
  app,
  company,
  page,
  open,
}) => {
  await company.hire("Ada", "sleep 600");
  const gus = await company.add<Agent>("agents", { name: "Gus", command: ["/missing/program"] });
  for (const title of ["Lost", "Gone"]) await rests(app, await company.assign(title, gus), "blocked");
  for (const title of ["One", "Two", "Three"]) await company.assign(title, undefined, { status: "todo" });
  await open("/inbox");
  await page.getByLabel("Assign to").selectOption("Ada");
  await button(page, "Assign all 3").click();
  await page.getByText("3 runs queued").waitFor();
  await button(page, "Undo").click();
  await page.getByRole("article", { name: "3 tasks have no assignee" }).waitFor();
  await expect
    .poll(async () => (await app.list<Run>(`/companies/${company.id}/runs`)).filter(({ endedAt }) => !endedAt))
    .toEqual([]);

  await button(page, "Resume all 2").click();
  await page.getByText("2 runs queued").waitFor();
});

test("the answers of another company can be read, and the charts say whose they are", async ({
  app,
  company,
  page,
  open,
}) => {
  const beta = await foundCompany(app, "Beta");
  const bea = await beta.hire("Bea", "sleep 600");
  const task = await beta.assign("Dear", bea, { budgetUsd: 1 });
  await expect.poll(() => beta.runsOf(task)).toMatchObject([{ status: "running" }]);
  const [run] = await beta.runsOf(task);
  await app.call(`POST /runs/${run?.id}/usage`, { inputTokens: 10, outputTokens: 10, costUsd: 2 });
  await open("/dashboard");
  await region(page, `Spend of ${company.name}`).waitFor();
  await navLink(page, "Inbox 1").click();
  await button(page, "Keep the limit").click();
  await button(page, "Answered").click();
  await page.getByLabel("Company", { exact: true }).selectOption("Beta");
  await region(page, "Answered").getByText("Denied").waitFor();
});

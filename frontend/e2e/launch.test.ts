import { expect } from "vitest";
import type { Agent, Company, Run } from "@/api/records";
import { violations } from "./support/axe";
import { button, goTo, navLink, region, test } from "./support/test";

test("a team from a template launches a goal, is stopped with everything, and goes on when resumed", async ({
  app,
  page,
  open,
}) => {
  await page.setViewportSize({ width: 1280, height: 700 });
  await open();
  await page.getByLabel("Folder").fill(app.folder("acme"));
  await button(page, "Start with a team").click();
  await page.getByLabel("Team").selectOption("Software team");
  await page.getByRole("list", { name: "Its agents" }).getByText("Reviewer").waitFor();
  await page.getByText("stands still until you answer").waitFor();
  await page.getByLabel("Merge work that passes").check();
  await page.getByLabel("Monthly budget").fill("40");
  expect(await violations(page)).toEqual([]);
  await button(page, "Start").click();
  await button(page, "Launch a new goal").first().click();

  const [company] = await app.list<Company>("/companies");
  expect(company).toMatchObject({ autoAccept: true, budgetMonthlyUsd: 40 });
  const within = `/companies/${company?.id}`;
  const [ceo] = await app.list<Agent>(`${within}/agents`);
  await app.call(`PATCH /agents/${ceo?.id}`, { connectorId: "process", command: ["sleep", "600"] });
  const form = page.getByRole("dialog");
  await form.getByLabel("Goal", { exact: true }).fill("Ship the parser");
  await form.getByLabel("Approve the plan first").check();
  expect(await form.getByLabel("Budget, in dollars").inputValue()).toBe("25");
  await form.getByLabel("Budget, in dollars").fill("1e12");
  await button(page, "Launch").click();
  await form
    .getByRole("alert")
    .getByText(/^Budget must be between 0 and .* dollars/)
    .waitFor();
  expect(await app.list(`${within}/goals`)).toEqual([]);
  await form.getByLabel("Budget, in dollars").fill("7.5");
  await button(page, "Launch").click();
  await region(page, "Limits").getByText("$7.50").waitFor();
  await region(page, "Limits").getByText("approve the plan").waitFor();
  await region(page, "Task").getByText("In progress").waitFor();

  const statuses = async () => (await app.list<Run>(`${within}/runs`)).map(({ status }) => status);
  await button(page, "Stop everything").click();
  await form.getByRole("button", { name: "Stop" }).click();
  await page.getByText("Acme starts no runs until you resume it").waitFor();
  await expect.poll(statuses).toEqual(["stopped"]);
  await button(page, "Resume company").click();
  await expect.poll(statuses).toEqual(["running", "stopped"]);

  await goTo(page, "Goals");
  await page.getByRole("table").getByRole("link", { name: "ACME-1" }).waitFor();
  await page.goto(`${app.url}/#/agents/${ceo?.id}`);
  await page.getByRole("button", { name: "Stop and pause" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Stop and pause" }).click();
  await expect.poll(statuses).toEqual(["stopped", "stopped"]);

  await navLink(page, "Settings").click();
  await page.getByLabel("Dollars a month").fill("");
  await page.getByLabel("Tokens a month").fill("0");
  await region(page, "Budget").getByRole("button", { name: "Save" }).click();
  await expect.poll(() => app.call(`GET ${within}`)).toMatchObject({ budgetMonthlyUsd: null, budgetMonthlyTokens: 0 });
});

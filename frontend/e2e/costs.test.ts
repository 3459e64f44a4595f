import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { violations } from "./support/axe";
import { awaitRelease } from "./support/company";
import { button, navLink, region, tabLink, test } from "./support/test";

test("a budget is set, priced, warned of, spent and exported from the page", async ({ app, company, page, open }) => {
  const task = await company.assign("Fix the parser", await company.hire("Ada", awaitRelease("end")));
  await expect.poll(async () => (await company.runsOf(task))[0]?.status).toBe("running");
  const [run] = await company.runsOf(task);
  await app.call(`POST /runs/${run?.id}/usage`, { inputTokens: 2e6, outputTokens: 1e5, model: "=m1" });
  await open("/costs");

  const budgets = region(page, "Budgets");
  const ada = budgets.getByRole("listitem", { name: "Ada" });
  await button(page, "Edit the budget of Ada").click();
  await ada.getByLabel("Dollars a month").fill("10");
  await page.keyboard.press("Enter");
  // With no price, the live run counts at the dearest rate, which is above that limit.
  await button(page, "Save and stop").click();
  await ada.getByText("counts 1 run with no price at the dearest known rate").waitFor();
  await region(page, "Shipped prices")
    .getByText(/as of \d{4}-/)
    .waitFor();

  const spend = region(page, "Spend");
  await spend.getByLabel("Group").selectOption("By model");
  await button(page, "Add price for =m1").click();
  await page.getByRole("dialog").getByLabel("Input", { exact: true }).fill("4");
  await page.getByRole("dialog").getByLabel("Output").fill("5");
  await page.keyboard.press("Enter");
  await ada.getByText("Warning, 85%").waitFor();
  await spend.getByRole("row", { name: /=m1.*~\$8\.50/ }).waitFor();
  await region(page, "Your prices")
    .getByRole("row", { name: /=m1.*\$4\.00.*\$5\.00/ })
    .waitFor();

  await button(page, "Task budget").click();
  await page.keyboard.type("parser");
  await page.getByRole("option", { name: /Fix the parser/ }).click();
  await page.getByLabel("Tokens in all").fill("2000000");
  await page.keyboard.press("Enter");
  await budgets.getByRole("listitem", { name: "ACME-1" }).getByText("Spent, 105%").waitFor();
  expect(await violations(page)).toEqual([]);

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export CSV").click()]);
  expect(download.suggestedFilename()).toMatch(/^costs-[\d-]+\.csv$/);
  expect(readFileSync(await download.path(), "utf8")).toContain(",'=m1,1,2000000,0,100000,8.5,1,0,0");

  await navLink(page, "Home").click();
  await page
    .getByRole("alert")
    .getByText(/budget of ACME-1 is spent.*\s.*budget of Ada is 85% used/)
    .waitFor();
  await region(page, "Needs you").getByText("Raise the budget of ACME-1").waitFor();

  await tabLink(page, "Digest").click();
  await region(page, "Digest").getByRole("link", { name: "ACME-1" }).first().click();
  await region(page, "Limits").getByText("2.1M tokens (105%)").waitFor();
});

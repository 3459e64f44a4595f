import { expect } from "vitest";
import type { Schemas } from "@/api/records";
import { overflowing, phone } from "./support/phone";
import { test as base, button, region } from "./support/test";
import { isolate, rests } from "./support/work";

const test = base.extend({ device: phone });

test("a paired phone is not offered what it would be refused", async ({ app, company, page }) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const ada = await company.hire("Ada", 'echo "key=$KEY" > .env');
  await app.call("POST /secrets", { name: "KEY", value: "a-dummy-value" });
  await app.call(`PATCH /agents/${ada.id}/secrets`, { variables: { KEY: "KEY" } });
  const task = await company.assign("Deploy", ada);
  await rests(app, task, "in_review");
  await app.call("PATCH /settings", { publicUrl: "https://agents.example.test" });
  const { code } = await app.call<Schemas["Pairing"]>("POST /pairings");
  const { token } = await app.call<{ token: string }>("POST /browser-sessions", undefined, code);
  await page.addInitScript((token) => localStorage.setItem("agentco.token", token), token);

  await page.goto(`${app.url}/#/inbox`);
  for (const way of ["Accept and merge", `Open pull request for ${task.key}`]) {
    await button(page, way).tap();
    const dialog = page.getByRole("dialog", { name: "This needs your computer" });
    await dialog.getByText("KEY in .env").waitFor();
    expect(await dialog.locator("[type=submit]").count()).toBe(0);
    expect(await overflowing(page)).toEqual([]);
    await button(page, "Back").tap();
  }

  const dear = await company.assign("Dear", await company.hire("Bob", "sleep 600"));
  await expect.poll(() => company.runsOf(dear)).toMatchObject([{ status: "running" }]);
  const [run] = await company.runsOf(dear);
  await app.call(`POST /runs/${run?.id}/usage`, { inputTokens: 1000, outputTokens: 10, costUsd: 12 });
  await page.goto(`${app.url}/#/costs`);
  await region(page, "Budgets").getByText("Ada").waitFor();
  expect(await button(page, "Edit the budget of Ada").count()).toBe(0);
  // Each figure takes its label from its place in the row.
  const runs = region(page, "Spend").locator("tr", { hasText: "Total" }).locator("td:visible").nth(1);
  expect(await runs.evaluate((cell) => getComputedStyle(cell, "::before").content)).toBe('"Runs"');
});

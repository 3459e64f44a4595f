import { expect } from "vitest";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";

test("settings are saved, a refused one stays typed, and one from the environment is fixed", async ({
  app,
  company,
  page,
  open,
}) => {
  await app.kill();
  await app.start({ AGENTCO_STOP_GRACE: "2s" });
  await open("/settings");
  const runs = region(page, "Runs");
  await runs.getByText("Fixed by AGENTCO_STOP_GRACE").waitFor();
  expect(await runs.getByLabel("Time to stop").isDisabled()).toBe(true);
  expect(await runs.getByLabel("Time for an approval").inputValue()).toBe("30m");
  expect(await violations(page)).toEqual([]);

  await runs.getByLabel("Runs at once").fill("3");
  await runs.getByLabel("Silence limit").fill("soon");
  await page.keyboard.press("Enter");
  await runs.getByRole("alert").getByText("soon").waitFor();
  await runs.getByLabel("Silence limit").fill("45s");
  await page.keyboard.press("Enter");
  await expect.poll(() => app.call("GET /settings")).toMatchObject({ maxRuns: 3, leaseTtl: "45s" });

  await page.getByLabel("Mission").fill("Ship it");
  await app.call(`PATCH /companies/${company.id}`, { name: "Acme Labs" });
  await expect.poll(() => page.getByLabel("Name").inputValue()).toBe("Acme Labs");
  await region(page, "Company").getByRole("button", { name: "Save" }).click();
  await expect.poll(() => app.list("/companies")).toMatchObject([{ name: "Acme Labs", mission: "Ship it" }]);

  await page.getByLabel("Theme").selectOption("Dark");
  expect(await page.locator("html").getAttribute("data-theme")).toBe("dark");
});

test("a token is shown once and works until it is revoked, and a company is removed only by its name", async ({
  app,
  company,
  page,
  open,
}) => {
  await open("/settings");
  await button(page, "New token").click();
  await page.keyboard.type("Nightly\n");
  const secret = await page.getByRole("dialog").locator("code").innerText();
  const status = async () =>
    (await fetch(`${app.url}/api/v1/companies`, { headers: { Authorization: `Bearer ${secret}` } })).status;
  expect(await status()).toBe(200);
  await button(page, "Done").click();
  await button(page, "Revoke Nightly").click();
  expect(await page.content()).not.toContain(secret);
  await button(page, "Revoke").click();
  await expect.poll(status).toBe(401);

  await button(page, "Remove company…").click();
  await page.keyboard.type("Other\n");
  await page.getByRole("alert").getByText("not the company's name").waitFor();
  expect(await app.list("/companies")).toHaveLength(1);
  await page.getByLabel("Type its name").fill(company.name);
  await button(page, "Remove company").click();
  await page.getByRole("heading", { name: "Put an agent to work" }).waitFor();
});

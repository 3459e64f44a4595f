import { expect } from "vitest";
import { violations } from "./support/axe";
import { button, goTo, navLink, region, test } from "./support/test";

test("a routine is made, fired by hand and by its webhook, paused and removed", async ({
  app,
  company,
  page,
  open,
}) => {
  await company.hire("Ada", "exit 1");
  await open("/routines");
  await button(page, "New routine").first().click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Title").fill("Update the dependencies");
  await form.getByLabel("Assignee").selectOption({ label: "Ada" });
  await form.getByLabel("Cron expression").fill("61 * * * *");
  await form.getByText("Write minute, hour, day").waitFor();
  await form.getByLabel("Time zone").fill("Asia/Kolkata");
  await form.getByLabel("Cron expression").fill("30 2 29 2 *");
  await form
    .getByText(/Feb 29, \d+, 2:30\sAM/)
    .first()
    .waitFor();
  expect(await violations(page)).toEqual([]);
  await button(page, "Add routine").click();
  await page.getByRole("link", { name: "Update the dependencies" }).click();

  await button(page, "Run now").click();
  await region(page, "History").getByRole("link", { name: "Blocked ACME-1" }).waitFor();
  await button(page, "Issue token").click();
  await button(page, "Issue").click();
  const [, token, url] = (await page.getByText(/^curl /).innerText()).match(/Bearer (\w+)".* (\S+)$/) ?? [];
  expect(url).toContain(app.url);
  await fetch(`${url}`, { method: "POST", headers: { Authorization: `Bearer ${token}` } });
  await button(page, "Done").click();
  await page.getByRole("row", { name: /Webhook Skipped.*ACME-1 is blocked/ }).waitFor();
  expect(await violations(page)).toEqual([]);
  await button(page, "Pause").click();
  await region(page, "Next times").waitFor({ state: "detached" });
  await goTo(page, "Activity");
  await page.getByRole("link", { name: "Routine Update the dependencies made ACME-1" }).click();
  await region(page, "History").waitFor();
  await navLink(page, "Routines").click();
  await page
    .getByRole("row", { name: /Paused.*ACME-1/ })
    .getByRole("link")
    .first()
    .click();
  const removed = page.url();
  await button(page, "Remove Update the dependencies").click();
  await button(page, "Remove").click();
  await page.getByText("No routines yet").waitFor();
  await page.goto(removed);
  await page.getByText("It has been removed").waitFor();
});

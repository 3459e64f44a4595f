import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { patience } from "./support/app";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";

test("a secret is stored, bound and removed, and never shown", async ({ company, page, open }) => {
  const ada = await company.hire("Ada", 'printf %s "$DEPLOY_KEY" > seen');
  await open("/secrets");
  await page.getByText("Secrets are kept unencrypted").waitFor();
  await button(page, "New secret").first().click();
  await page.getByLabel("Name").fill("deploy-key");
  await page.getByLabel("Value").fill("first line\nsecond line");
  await button(page, "Save").click();
  await button(page, "Give to an agent or a CLI").click();
  await page.getByLabel("Give it to").selectOption({ label: "Ada" });
  await button(page, "Give").click();
  await region(page, "deploy-key").getByText("DEPLOY_KEY").waitFor();
  await company.assign("Deploy", ada);
  await expect.poll(() => readFileSync(join(company.folder, "seen"), "utf8"), patience).toBe("first line\nsecond line");
  expect(await page.content()).not.toContain("second line");
  expect(await violations(page)).toEqual([]);

  await button(page, "Remove deploy-key").click();
  await button(page, "Remove").click();
  await page.getByRole("alert").getByText("still given to Ada").waitFor();
  await button(page, "Cancel").click();
  await button(page, "Take back DEPLOY_KEY from Ada").click();
  await button(page, "Take back").click();
  await button(page, "Remove deploy-key").click();
  await button(page, "Remove").click();
  await page.getByText("No secrets yet").waitFor();
});

import { expect } from "vitest";
import { violations } from "./support/axe";
import { awaitRelease } from "./support/company";
import { button, region, test } from "./support/test";

test("a workspace says who holds its folder, and cannot be removed while it is in use", async ({
  app,
  company,
  page,
  open,
}) => {
  const task = await company.assign("Fix the parser", await company.hire("Ada", awaitRelease("go")));
  await open("/workspaces");
  await button(page, "New workspace").click();
  await page.getByRole("dialog").getByLabel("Folder").fill(`${company.folder}/docs`);
  await button(page, "Add workspace").click();
  await page.getByRole("alert").getByText("does not exist").waitFor();
  app.folder("acme/docs");
  await button(page, "Add workspace").click();

  const [acme, docs] = [region(page, "acme"), region(page, "docs")];
  await acme.getByText(`Held by Ada for ${task.key} Fix the parser`).waitFor();
  await docs.getByText(`in ${company.folder}, which overlaps`).waitFor();
  expect(await violations(page)).toEqual([]);
  await button(page, "Remove acme").click();
  await button(page, "Remove").click();
  await page.getByRole("alert").getByText(`in use by ${task.key}`).waitFor();
  await button(page, "Cancel").click();

  company.release("go");
  await acme.getByText("Free").waitFor();
  await button(page, "Make primary").click();
  await docs.getByText("Primary", { exact: true }).waitFor();
  await button(page, "Remove acme").click();
  await button(page, "Remove").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await app.list(`/companies/${company.id}/workspaces`)).toMatchObject([{ name: "docs", isPrimary: true }]);
});

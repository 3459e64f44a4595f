import { expect } from "vitest";
import type { Schemas } from "@/api/records";
import { violations } from "./support/axe";
import { awaitRelease, foundCompany } from "./support/company";
import { button, region, test } from "./support/test";

test("the dashboard follows an agent's latest step, across a kill of the app, to its failure", async ({
  app,
  company,
  page,
  open,
}) => {
  const script = `echo Reading; ${awaitRelease("a")}; echo Writing; ${awaitRelease("b")}; echo Testing; ${awaitRelease("c")}; exit 1`;
  await company.assign("Fix the parser", await company.hire("Ada", script));
  await open();
  const now = region(page, "Right now");
  await now.getByRole("link", { name: /Ada.*Fix the parser.*Reading/ }).waitFor();
  company.release("a");
  await now.getByText("Writing").waitFor();
  expect(await now.getByText("Reading").count()).toBe(0);

  await app.kill();
  company.release("b");
  await app.start();
  await now.getByText("Testing").waitFor();

  company.release("c");
  await region(page, "Needs you").getByText("Fix the parser").waitFor();
  await region(page, "Runs").getByText("1 failed").waitFor();
  expect(await violations(page)).toEqual([]);
});

test("the home screen tells what all companies have done, until that is marked as seen", async ({
  app,
  company,
  page,
  open,
}) => {
  const beta = await foundCompany(app, "Beta");
  await beta.assign("Write the notes", await beta.hire("Bea", "true"));
  await beta.assign("Deploy", await beta.hire("Bob", "exit 3"));
  await company.add("agents", { name: "Cy", connectorId: "codex_local" });
  await open();
  const done = region(page, "Done without a merge");
  await done.getByText("Write the notes").waitFor();
  await page.reload();
  await done.getByText("Write the notes").waitFor();
  await page.getByText(/Cy cannot work.*npm install/).waitFor();
  await button(page, "Check again").click();
  await page.getByText("is still not installed").waitFor();
  expect(await violations(page)).toEqual([]);

  await button(page, "Mark as seen").click();
  await done.waitFor({ state: "detached" });
  await region(page, "Needs you").getByText("Deploy").click();
  await expect.poll(() => page.locator(":focus").innerText()).toBe("BETA-2 · Deploy");
});

test("work needs the person only once its review has ended", async ({ company, page, open }) => {
  const criteria = [{ command: `echo Checking; ${awaitRelease("go")}` }];
  await company.assign("Fix the parser", await company.hire("Ada", "true"), { criteria });
  await open();
  await region(page, "Right now").getByText("Checking", { exact: true }).waitFor();
  await page.reload();
  await region(page, "Needs you").getByText("Nothing waits for you").waitFor();
  company.release("go");
  await region(page, "Needs you").getByText("Its review passed.").waitFor();
});

test("spend is asked for in the browser's time zone, and an unknown cost is not shown as zero", async ({
  company,
  page,
  open,
}) => {
  let today: Partial<Schemas["Day"]> = { unpriced: 2 };
  let timeZone: string | null = null;
  await page.route(`**/companies/${company.id}/summary*`, async (route) => {
    timeZone = new URL(route.request().url()).searchParams.get("timeZone");
    const json: Schemas["Summary"] = await (await route.fetch()).json();
    Object.assign(json.days.at(-1) ?? {}, today);
    await route.fulfill({ json });
  });
  await open();
  const spend = region(page, "Spend");
  await spend.getByText("The cost of 2 runs is unknown").waitFor();
  expect(await spend.innerText()).not.toContain("$");
  expect(timeZone).toBe(await page.evaluate(() => Intl.DateTimeFormat().resolvedOptions().timeZone));

  today = { unpriced: 1, costUsd: 1.5 };
  await page.reload();
  await spend.getByText("At least $1.50").waitFor();
  await page.unrouteAll({ behavior: "wait" });
});

test("the activity log names who acted, and leads to the subject", async ({ company, page, open }) => {
  await open("/activity");
  await company.hire("Ada", "true");
  const task = await company.assign("Plan the release");
  const rows = region(page, "Activity").getByRole("listitem");
  await rows.first().getByText(`${task.key} was created`).waitFor();
  expect(await rows.nth(1).innerText()).toMatch(/^You\s+Agent Ada was created/);
  expect(await violations(page)).toEqual([]);
  await rows.first().getByRole("link").click();
  await page.getByRole("heading", { name: "Plan the release" }).waitFor();
});

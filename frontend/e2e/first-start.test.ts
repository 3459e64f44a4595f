import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";

test("first start leads to a finished task, and a refused folder loses nothing", async ({ app, page, open }) => {
  await open();
  await page.getByLabel("Company name").fill("Acme");
  await page.getByText(/npm install.*claude-code/).waitFor();
  await page.getByText(/npm install.*codex/).waitFor();
  expect(await violations(page)).toEqual([]);
  await page.getByLabel("Folder").fill(join(app.root, "missing"));
  await page.getByRole("radio", { name: "Your own program" }).check();
  await page.getByLabel("Command").fill(`sh -c 'cat > prompt.txt; echo "All **done**"'`);
  await page.getByLabel("First task").fill("Write the overview");
  await button(page, "Start").click();
  await page.getByRole("alert").getByText("missing").waitFor();
  expect(await app.list("/companies")).toEqual([]);

  const folder = app.folder("site");
  await page.getByLabel("Folder").fill(folder);
  await button(page, "Start").click();
  await region(page, "Task").getByText("Done").waitFor();
  expect(await region(page, "Conversation").locator("strong").first().innerText()).toBe("done");
  expect(readFileSync(join(folder, "prompt.txt"), "utf8")).toContain("Write the overview");
  const companies = await app.list<{ id: string }>("/companies");
  expect(companies).toMatchObject([{ name: "Acme" }]);
  expect(await app.list(`/companies/${companies[0]?.id}/agents`)).toMatchObject([{ autoResume: true }]);
});

test("the demo is one click, and leaves a killed worker's task in the inbox to resume", async ({ page, open }) => {
  await open();
  await button(page, "Try the demo").click();
  await page.getByRole("status").getByText("really killed").waitFor();
  await region(page, "Needs you").getByText("Blocked").click();
  await region(page, "Cause").getByText("Interrupted", { exact: true }).waitFor();
  await region(page, "Progress notes").getByRole("heading", { name: "Files changed" }).waitFor();
  await button(page, "Resume").click();
  await page.getByText("Nothing waits for you").waitFor();
});

test("a browser gets in only by a link, and each link works once", async ({ app, page }) => {
  await page.goto(app.url);
  await page.getByText("has not been let in").waitFor();
  const link = await app.link();
  await page.goto(link);
  await page.getByLabel("Company name").waitFor();
  expect(page.url()).not.toContain("link=");

  await page.evaluate(() => localStorage.clear());
  await page.goto(link);
  await page.getByText("has been used already").waitFor();
});

test("the whole form is in view at once, also when every CLI needs its command", async ({ page, open }) => {
  await page.setViewportSize({ width: 900, height: 800 });
  await open();
  await page.getByLabel("Permissions").waitFor();
  const start = await button(page, "Start").boundingBox();
  for (const label of ["Permissions", "First task"]) {
    const box = await page.getByLabel(label).boundingBox();
    expect(box && start && start.y - box.y - box.height, label).toBeGreaterThan(0);
  }
});

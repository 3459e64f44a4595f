import { expect } from "vitest";
import { violations } from "./support/axe";
import { foundCompany } from "./support/company";
import { button, test } from "./support/test";

test("search marks the matched words, and never shows an older search's results", async ({
  app,
  company,
  page,
  open,
}) => {
  await company.assign("Repair the café's cache");
  const other = await company.assign("Write the notes");
  await app.call(`POST /tasks/${other.id}/comments`, { body: "Mention the <b>zeppelin</b> too" });
  await open();
  await page.getByText("Nothing waits for you").waitFor();
  await page.keyboard.type("/cafe");
  const found = page.getByRole("option", { name: "Repair" });
  expect(await found.locator("mark").innerText()).toBe("café");
  expect(await violations(page)).toEqual([]);

  let answer = () => {};
  const held = new Promise<void>((resolve) => {
    answer = resolve;
  });
  await page.route("**/search?q=zepp*", (route) => held.then(() => route.continue()));
  await page.getByRole("combobox").fill("zepp");
  await page.getByText("Searching…").waitFor();
  expect(await found.count()).toBe(0);
  answer();
  await page.getByRole("option", { name: "<b>", selected: true }).locator("mark").getByText("zeppelin").waitFor();
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Write the notes" }).waitFor();
  await page.getByRole("region", { name: "Conversation" }).getByText("zeppelin").waitFor();
});

test("an exact key or number comes first in the palette and the list, and a part of a name is found", async ({
  app,
  company,
  page,
  open,
}) => {
  const add = (title: string) => app.call(`POST /companies/${company.id}/tasks`, { title });
  await add("Mend refreshToken");
  for (let n = 10; n < 22; n++) await add(`Step ${n}`);
  await app.call(`POST /companies/${company.id}/projects`, { name: "Release 1" });
  await open("/tasks?view=list&q=ACME-1");
  await page.getByRole("main").getByText("Step 21").waitFor();
  expect(
    await page
      .getByRole("main")
      .getByText(/^ACME-\d+$/)
      .first()
      .innerText(),
  ).toBe("ACME-1");

  await page.keyboard.press("Control+k");
  const typed = page.getByRole("dialog").getByRole("combobox");
  for (const text of ["1", "#1", "acme 1", "Token"]) {
    await typed.fill(text);
    await page.getByRole("option", { name: "Mend refresh", selected: true }).waitFor();
  }
  expect(await page.getByRole("dialog").locator("mark").innerText()).toBe("Token");
});

test("the palette and the shortcuts reach every screen, action and company by keyboard", async ({
  app,
  company,
  page,
  open,
}) => {
  await foundCompany(app, "Globex");
  await open();
  await page.keyboard.press("?");
  const pairs = await page
    .getByRole("region", { name: "Go to" })
    .locator("dl > div")
    .evaluateAll((rows) =>
      rows.map(
        (row) =>
          [row.querySelector("dt")?.textContent ?? "", row.querySelector(".sr-only")?.textContent ?? ""] as const,
      ),
    );
  expect(pairs).toContainEqual(["Activity", "g l"]);
  await page.keyboard.press("Escape");
  for (const [screen, keys] of pairs) {
    await page.keyboard.type(keys.replace(" ", ""));
    await page.locator("nav [aria-current]").getByText(screen).first().waitFor();
  }
  expect(await page.getByRole("dialog").count()).toBe(0);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("new task\nFrom the palette\n");
  await expect.poll(() => app.list(`/companies/${company.id}/tasks`)).toMatchObject([{ title: "From the palette" }]);
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.keyboard.press("Control+k");
  await page.keyboard.type("globex\n");
  await button(page, "Company: Globex").waitFor();
});

test("the window's menu opens the palette, the settings and a new task, and a notification its task", async ({
  company,
  page,
  open,
}) => {
  await page.addInitScript(
    `window.runtime = { EventsOn: (_, listener) => { window.command = listener; return () => {}; } }`,
  );
  await open();
  await button(page, `Company: ${company.name}`).waitFor();
  await page.evaluate(`command({ name: "palette" })`);
  await page.getByRole("dialog", { name: "Command palette" }).waitFor();
  await page.evaluate(`command({ name: "settings" })`);
  await page.getByRole("heading", { name: "Settings" }).waitFor();
  await page.evaluate(`command({ name: "new-task" })`);
  await page.getByRole("dialog", { name: "New task" }).getByLabel("Title").fill("From the menu");
  await page.keyboard.press("Enter");
  await page.getByText("Created ACME-1").waitFor();
  await page.evaluate(`command({ name: "open", path: "/tasks/ACME-1" })`);
  await page.getByRole("heading", { name: "From the menu" }).waitFor();
});

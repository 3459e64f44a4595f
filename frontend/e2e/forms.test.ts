import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import type { Project, Schemas } from "@/api/records";
import { expectAccessible } from "./support/axe";
import { foundCompany } from "./support/company";
import { button, goTo, region, test } from "./support/test";
import { isolate, rests, showActions, tab } from "./support/work";

const box = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const holds = (control: Locator, text: string) => expect.poll(() => control.inputValue()).toBe(text);
const restored = (page: Page) => page.getByText("Your draft was restored.");
const stored = (page: Page) => page.evaluate(() => JSON.stringify(localStorage));

async function newTask(page: Page) {
  await button(page, "New task").first().click();
  await box(page, "Title").waitFor();
}

/** The control is marked, has the focus, and is described by these words. */
async function expectRefused(control: Locator, words: string | RegExp) {
  await expect.poll(() => control.getAttribute("aria-invalid")).toBe("true");
  const said = control.page().locator(`[id="${await control.getAttribute("aria-describedby")}"]`);
  expect(await said.innerText()).toMatch(words);
  await expect.poll(() => control.evaluate((element) => element === document.activeElement)).toBe(true);
}

test("a new task outlasts Escape and a reload, in its own company, until it is saved or discarded", async ({
  app,
  company,
  page,
  open,
}) => {
  const other = await foundCompany(app, "Bolt");
  const elsewhere = await other.assign("Elsewhere");
  const here = await company.assign("Here");
  await open(`/tasks/${here.key}`);
  await newTask(page);
  await page.keyboard.type("Fix the parser");
  await box(page, "Description").fill("It drops the last line.");
  await page.getByRole("dialog").getByLabel("Priority").selectOption("High");
  await button(page, "Add a command").click();
  await page.keyboard.type("npm test");
  await page.keyboard.press("Escape");

  await page.goto(`${app.url}/#/tasks/${elsewhere.key}`);
  await button(page, "Elsewhere").waitFor();
  await newTask(page);
  await holds(box(page, "Title"), "");
  await page.keyboard.press("Escape");

  await page.goto(`${app.url}/#/tasks/${here.key}`);
  await page.reload();
  await button(page, "Here").waitFor();
  await newTask(page);
  await restored(page).waitFor();
  await expectAccessible(page);
  await button(page, "Discard draft").click();
  await holds(box(page, "Title"), "");
  await button(page, "Undo").click();
  await button(page, "Create task").click();
  await page.getByText("Created ACME-2").waitFor();
  expect(await app.call("GET /tasks/ACME-2")).toMatchObject({
    title: "Fix the parser",
    description: "It drops the last line.",
    priority: "high",
    criteria: [{ command: "npm test" }],
  });
  expect(await stored(page)).not.toContain("parser");
});

test("a draft of an edit pins no other field, and shows a newer text before it replaces that", async ({
  app,
  company,
  page,
  open,
}) => {
  const ada = await company.hire("Ada", "true");
  await open(`/agents/${ada.id}`);
  await button(page, "Edit Ada").click();
  await box(page, "Instructions").fill("Write the test first.");
  await page.keyboard.press("Escape");
  await app.call(`PATCH /agents/${ada.id}`, { role: "tester", instructions: "Be brief." });
  await page.reload();
  await button(page, "Edit Ada").click();
  await holds(box(page, "Instructions"), "Write the test first.");
  await holds(box(page, "Role"), "tester");
  await page.getByText(/Saving replaces the new text:\s*Be brief\./).waitFor();
  await button(page, "Save").click();
  await expect
    .poll(() => app.call(`GET /agents/${ada.id}`))
    .toMatchObject({ role: "tester", instructions: "Write the test first." });

  await goTo(page, "Settings");
  await box(page, "Mission").fill("Ship the zeppelin");
  await goTo(page, "Tasks");
  await goTo(page, "Settings");
  await holds(box(page, "Mission"), "Ship the zeppelin");
  await region(page, "Company").getByRole("button", { name: "Save" }).click();
  await restored(page).waitFor({ state: "detached" });
  expect(await app.call(`GET /companies/${company.id}`)).toMatchObject({ mission: "Ship the zeppelin" });

  const plan = await company.add<Schemas["Document"]>("documents", { title: "Plan", body: "Old" });
  await page.goto(`${app.url}/#/documents/${plan.id}`);
  await button(page, "Edit").click();
  await box(page, "Text").fill("Mine");
  await app.call(`PATCH /documents/${plan.id}`, { title: "Their plan" });
  await page.reload();
  await holds(box(page, "Text"), "Mine");
  await holds(box(page, "Title"), "Their plan");
  await button(page, "Cancel").click();
  await region(page, "Text").getByText("Old").waitFor();
  expect(await stored(page)).not.toContain("agentco.draft");
});

test("all that is typed on a task's page is back after a reload", async ({ app, company, page, open }) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const task = await company.assign("Change the menu", await company.hire("Ada", "echo mud >> menu.txt"));
  await rests(app, task, "in_review");
  await open(`/tasks/${task.key}?tab=changes`);
  const dialogs = [
    { opener: "Change the menu", label: "Title", text: "Change the whole menu" },
    { opener: "Edit the description", label: "Description", text: "No mud, please." },
    { opener: "Send back", label: "Note (optional)", text: "Try again." },
  ];
  const openerOf = (name: string) => page.getByRole("button", { name: new RegExp(`^${name}`) }).first();
  await showActions(page);
  for (const { opener, label, text } of dialogs) {
    await openerOf(opener).click();
    await box(page, label).fill(text);
    await page.keyboard.press("Escape");
  }
  await box(page, "New comment").fill("Why mud?");
  await button(page, "Comment on line 2 of menu.txt").click();
  await page.keyboard.type("Nobody drinks this");

  await page.reload();
  await holds(box(page, "New comment"), "Why mud?");
  await holds(box(page, "Comment on line 2"), "Nobody drinks this");
  await showActions(page);
  for (const { opener, label, text } of dialogs) {
    await openerOf(opener).click();
    await holds(box(page, label), text);
    await page.keyboard.press("Escape");
  }
  expect(await app.call(`GET /tasks/${task.id}`)).toMatchObject({ title: "Change the menu", description: "" });
});

test("drafts hold no secret, are shared by tabs, get old, and survive a full storage", async ({
  app,
  company,
  browser,
}) => {
  const [first, second] = [await company.assign("First"), await company.assign("Second")];
  const profile = await browser.newContext();
  const [one, two] = [await profile.newPage(), await profile.newPage()];
  await one.goto(await app.link());
  await one.getByRole("heading", { level: 1 }).waitFor();
  await one.goto(`${app.url}/#/secrets`);
  await button(one, "New secret").first().click();
  await box(one, "Value").fill("hunter2-hunter2");
  await one.keyboard.press("Escape");
  await one.goto(`${app.url}/#/workspaces`);
  await button(one, "New workspace").first().click();
  await box(one, "Repository URL").fill("https://me:hunter2@example.com/r.git");
  await one.keyboard.press("Escape");
  expect(await stored(one)).not.toContain("hunter2");

  await one.evaluate(() => localStorage.setItem("agentco.draft.comment gone", '{"at":1,"value":"Long ago"}'));
  await one.goto(`${app.url}/#/tasks/${first.key}`);
  await two.goto(`${app.url}/#/tasks/${second.key}`);
  await box(one, "New comment").fill("On the first");
  await box(two, "New comment").fill("On the second");
  await two.goto(`${app.url}/#/tasks/${first.key}`);
  await holds(box(two, "New comment"), "On the first");
  await box(two, "New comment").fill("On the first, and more");
  await holds(box(one, "New comment"), "On the first, and more");
  expect(await stored(one)).toContain("On the second");
  expect(await stored(two)).not.toContain("Long ago");

  await one.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
      } catch {}
    }
  });
  await box(one, "New comment").pressSequentially(" with no room");
  await one.getByText("no room for drafts").waitFor();
  await button(one, "Comment").click();
  await expect
    .poll(() => app.list(`/tasks/${first.id}/comments`))
    .toMatchObject([{ body: expect.stringContaining("with no room") }]);
  await profile.close();
});

test("a typed date is the one that is used, or a message says why not", async ({ app, company, page, open }) => {
  await open("/costs");
  const [from, to] = [page.getByLabel("First day"), page.getByLabel("Last day")];
  const type = async (control: Locator, keys: string) => {
    await control.click({ position: { x: 16, y: 14 } });
    await page.keyboard.type(keys);
  };
  await expect.poll(() => to.inputValue()).not.toBe("");
  await type(to, "12312026");
  for (const [keys, day] of [
    ["01152026", "2026-01-15"],
    ["11012026", "2026-11-01"],
  ] as const) {
    const asked = page.waitForResponse((response) => response.url().includes(`from=${day}&to=2026-12-31`));
    await type(from, keys);
    expect((await asked).ok()).toBe(true);
    await holds(from, day);
  }
  await type(from, "110126");
  await expectRefused(from, "First day has the year 26.");
  expect(await button(page, "Export CSV").isDisabled()).toBe(true);
  await type(from, "01012027");
  await page.getByText("First day is 2027-01-01, which is after the last day").waitFor();

  await goTo(page, "Projects");
  await button(page, "New project").first().click();
  await box(page, "Name").fill("Launch");
  const target = page.getByLabel("Target date");
  for (const [keys, words] of [
    ["0305", "Target date is not a whole date"],
    ["030527", "Target date has the year 27."],
    ["02302027", "a day that its month does not have"],
  ] as const) {
    await type(target, keys);
    await button(page, "Add project").click();
    await expectRefused(target, words);
  }
  await type(target, "03052027");
  await button(page, "Add project").click();
  await expect
    .poll(() => app.list<Project>(`/companies/${company.id}/projects`))
    .toMatchObject([{ targetDate: "2027-03-05" }]);
});

test("a refusal stands beside its field, in the form's label and unit", async ({ app, company, page, open }) => {
  const ada = await company.hire("Ada", "true");
  const task = await company.assign("Fix the parser", ada, { status: "backlog" });
  await open(`/agents/${ada.id}`);
  await button(page, "Edit limits").click();
  const limit = page.getByLabel("Time limit, in minutes");
  for (const [typed, words] of [
    ["0", "Time limit must be between 0.02 and 527,040 minutes."],
    ["1:30", "Time limit must be a plain number"],
  ] as const) {
    await limit.fill("");
    await limit.pressSequentially(typed);
    await button(page, "Save").click();
    await expectRefused(limit, words);
  }
  await expectAccessible(page);
  await limit.fill("90");
  expect(await limit.getAttribute("aria-invalid")).toBeNull();
  await page.getByLabel("Monthly budget, in dollars").fill("1e30");
  await button(page, "Save").click();
  await expectRefused(
    page.getByLabel("Monthly budget, in dollars"),
    /^Monthly budget must be between 0 and [\d,]+ dollars/,
  );
  await page.keyboard.press("Escape");

  await newTask(page);
  await button(page, "Create task").click();
  await expectRefused(box(page, "Title"), "Title is required.");
  await box(page, "Title").fill("Write the lexer");
  for (const [section, label, wrong, words] of [
    ["Budget and plan", "Budget, in tokens", "-1", "Budget must be at least 0 tokens."],
    ["Branch", "Base branch", "a b", 'Base branch is "a b", which git does not allow'],
  ] as const) {
    const fold = page.locator("summary", { hasText: section });
    await fold.click();
    await page.getByLabel(label).fill(wrong);
    await fold.click();
    await button(page, "Create task").click();
    await expectRefused(page.getByLabel(label), words);
    await page.getByLabel(label).fill("");
  }
  await button(page, "Add a sentence").click();
  await button(page, "Add a command").click();
  await box(page, "Command 2").fill("x".repeat(9000));
  await button(page, "Create task").click();
  await expectRefused(box(page, "Command 2"), "Command 2 can have at most 8000 bytes");
  await button(page, "Cancel").click();

  await company.add("documents", { title: "Plan" });
  await page.goto(`${app.url}/#/documents`);
  await button(page, "New document").first().click();
  await box(page, "Title").fill("Plan");
  await button(page, "Save").click();
  await expectRefused(box(page, "Title"), 'There is a document called "Plan" already.');

  await page.goto(`${app.url}/#/tasks/${task.key}`);
  await tab(page, "Details").click();
  await button(page, "No reviewer").click();
  await page.getByRole("menuitemradio", { name: "Ada" }).click();
  await expectRefused(button(page, "No reviewer"), "Reviewer is the task's assignee");
});

test("a refusal stands beside its try, and beside a token's scopes", async ({ app, company, page, open }) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const [ada, rita] = [await company.hire("Ada", "true"), await company.hire("Rita", "true")];
  const task = await company.assign("Add coffee", ada, { status: "backlog", reviewerAgentId: rita.id });
  await open(`/tasks/${task.key}`);
  await button(page, "Try twice").click();
  const second = page.getByLabel("Agent of try 2");
  await second.selectOption("Rita");
  await button(page, "Start the tries").click();
  await expectRefused(second, "Agent of try 2 is the task's reviewer");
  await second.selectOption("Ada");
  await page.getByLabel("Model").last().fill("--fast");
  await button(page, "Start the tries").click();
  await expectRefused(page.getByLabel("Model").last(), 'Model is "--fast"');
  await button(page, "Cancel").click();

  await page.goto(`${app.url}/#/settings`);
  await button(page, "New token").click();
  await page.keyboard.type("Nightly");
  const read = page.getByRole("checkbox", { name: "read", exact: true });
  await read.uncheck();
  await button(page, "Issue token").click();
  await expectRefused(read, "at least one ticked");
});

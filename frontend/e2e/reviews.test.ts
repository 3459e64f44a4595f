import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { expectAccessible } from "./support/axe";
import { awaitRelease } from "./support/company";
import { commit, git } from "./support/repository";
import { button, navLink, region, test } from "./support/test";
import { isolate, posts, rests, reviewer, tab, textOf } from "./support/work";

const article = (page: Page, name: string) => page.getByRole("article", { name, exact: true });
const decision = (page: Page) => region(page, "Decision").or(region(page, "Status"));

test("a new task's criteria are judged with evidence, edited, and reviewed again", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const artifacts = [{ path: "menu.txt", description: "The menu" }, { url: "https://example.com/preview" }];
  await company.hire("Ada", `echo chai >> menu.txt; ${posts("submission", { summary: "Added **chai**.", artifacts })}`);
  await reviewer(company, [{ number: 1, passed: true, evidence: "Line 2 of `menu.txt` has it." }]);
  await open("/tasks");
  await button(page, "New task").first().click();
  await page.getByLabel("Title").fill("Add chai");
  await page.getByRole("dialog").getByLabel("Assignee").selectOption("Ada");
  await button(page, "Add a sentence").click();
  await page.keyboard.type("The menu has chai");
  await button(page, "Add a command").click();
  await page.keyboard.type("echo '# no *prices*'; exit 4");
  await button(page, "Add a command").click();
  await page.getByLabel("Reviewer").selectOption("Rita");
  await expectAccessible(page);
  await button(page, "Create task").click();
  await button(page, "Open").click();

  await decision(page).getByText("Its review failed.").waitFor();
  await article(page, "Submission").locator("strong", { hasText: "chai" }).waitFor();
  expect(await page.getByRole("list", { name: "Files and links" }).getByRole("listitem").allInnerTexts()).toEqual([
    "menu.txt The menu",
    "https://example.com/preview",
  ]);
  const verdicts = page.getByRole("list", { name: "Verdicts" }).getByRole("listitem");
  await expect
    .poll(() => verdicts.allTextContents())
    .toEqual([
      "PassedThe menu has chaiRita's runLine 2 of menu.txt has it.",
      "Failedecho '# no *prices*'; exit 4Its runExit status 4.\n# no *prices*",
    ]);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Its run" }).click();
  await page.getByRole("heading", { name: "Criterion · echo" }).waitFor();
  await region(page, "Transcript").getByText("# no *prices*").waitFor();
  await page.goBack();

  await tab(page, "Details").click();
  await button(page, "Edit the criteria").click();
  await page.getByLabel("Command 2").fill("cat menu.txt");
  await button(page, "Save").click();
  await region(page, "Criteria").getByText("cat menu.txt").last().waitFor();
  await button(page, "Review again").click();
  await decision(page).getByText("Its review passed.").waitFor();
  await article(page, "Review").getByText("Exit status 0.").waitFor();
  await button(page, "Criterion · cat menu.txt").waitFor();
});

test("accepting shows the merge's progress, and names the uncommitted changes in its way", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menu.txt": "tea\n" }, { checkCommand: awaitRelease(join(app.root, "checked")) });
  const task = await company.assign("Add chai", await company.hire("Ada", "echo chai >> menu.txt"));
  await rests(app, task, "in_review");
  await open(`/tasks/${task.key}`);
  await article(page, "Submission").waitFor();
  await button(page, "Accept and merge").click();
  await decision(page).getByText("The merged result is being checked.").waitFor();
  expect(await button(page, "Accept and merge").count()).toBe(0);
  await expectAccessible(page);

  writeFileSync(join(company.folder, "menu.txt"), "mine\n");
  writeFileSync(join(app.root, "checked"), "");
  await decision(page)
    .getByText(/would overwrite uncommitted work.*menu\.txt/)
    .waitFor();
  expect(textOf(company.folder, "menu.txt")).toBe("mine\n");
  await expectAccessible(page);

  writeFileSync(join(company.folder, "menu.txt"), "tea\n");
  await button(page, "Accept and merge").click();
  await page.getByText("Merged ACME-1 into main").waitFor();
  expect(textOf(company.folder, "menu.txt")).toBe("tea\nchai\n");
});

test.for([
  { obstacle: "conflict", file: "menu.txt", why: "its branch conflicts with main in menu.txt" },
  { obstacle: "failing check", file: "closed", why: "the workspace's check command fails on the merged result" },
])("the page says that a $obstacle sent the task back", async ({ file, why }, { app, company, page, open }) => {
  await isolate(
    app,
    company,
    { "menu.txt": "tea\n" },
    { checkCommand: '[ ! -e closed ] || [ "$(cat menu.txt)" = tea ]' },
  );
  const gate = join(app.root, "gate");
  writeFileSync(gate, "");
  const task = await company.assign(
    "Add chai",
    await company.hire("Ada", `${awaitRelease(gate)}; echo chai > menu.txt`),
  );
  await rests(app, task, "in_review");
  rmSync(gate);
  commit(company.folder, { [file]: "coffee\n" });
  await open("/inbox");
  await button(page, "Accept and merge").click();
  await page.getByText("Nothing waits for you").waitFor();
  await page.getByText(`ACME-1 was not merged: ${why}.`).waitFor();

  await page.goto(`${app.url}/#/tasks/${task.key}`);
  await region(page, "Conversation").getByText(`ACME-1 was not merged: ${why}.`).first().waitFor();
  await page.getByRole("article").getByText("The latest changes of main").waitFor();
  await expectAccessible(page);
  writeFileSync(gate, "");
  await navLink(page, "Inbox 1").click();
  await decision(page).getByText(`Earlier, ACME-1 was not merged: ${why}.`).waitFor();
});

test("the inbox shows the verdicts, sends work back and pushes it without gh", async ({ app, company, page, open }) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const remote = app.folder("remote");
  git(remote, "init", "-q", "--bare");
  git(company.folder, "remote", "add", "origin", remote);
  git(company.folder, "push", "-qu", "origin", "main");
  const rita = await reviewer(company, [{ number: 1, passed: false, evidence: "No line has a price." }]);
  const ada = await company.hire("Ada", `cat > ${app.root}/prompt; echo chai >> menu.txt; echo Added chai`);
  await company.assign("Add chai", ada, { reviewerAgentId: rita.id, criteria: [{ text: "It has prices" }] });
  await open("/inbox");
  await decision(page).getByText("Its review failed.").waitFor();
  await region(page, "Result").getByText("No line has a price.").waitFor();
  await region(page, "Result").getByText("Added chai").waitFor();
  await expectAccessible(page);

  await button(page, "Send back").click();
  await page.keyboard.type("In euros");
  await page.keyboard.press("Escape");
  await button(page, "Send back").click();
  await expectAccessible(page);
  await page.getByRole("dialog").getByRole("button", { name: "Send back" }).click();
  await expect.poll(() => textOf(app.root, "prompt")).toMatch(/No line has a price.*In euros/s);

  await expect.poll(() => app.list("/tasks/ACME-1/reviews")).toMatchObject([{ status: "failed" }, {}]);
  await page.reload();
  await button(page, "Open pull request for ACME-1").click();
  await page.getByRole("dialog").getByRole("button", { name: "Open pull request" }).click();
  await decision(page).getByText("Its branch is pushed. The pull request is left to you.").waitFor();
  expect(git(remote, "show", "agentco/acme-1:menu.txt")).toBe("tea\nchai\nchai");
  await button(page, "Mark done").click();
  await page.getByText("Nothing waits for you").waitFor();
});

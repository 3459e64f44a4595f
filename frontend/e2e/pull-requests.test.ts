import type { Page } from "playwright-core";
import { expect } from "vitest";
import { expectAccessible } from "./support/axe";
import { hostOnGitHub } from "./support/github";
import { git } from "./support/repository";
import { button, navLink, region, test } from "./support/test";
import { posts, rests, showActions, textOf } from "./support/work";

const gh = "/usr/bin/gh";
const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const says = (page: Page, text: string) => region(page, "Status").getByText(text).waitFor();

test("a task goes from the suggestion through its pull request to done", async ({ app, company, page, open }) => {
  app.install(gh);
  const github = await hostOnGitHub(app, company.folder, { "menu.txt": "tea\n" });
  await open("/workspaces");
  await page.getByText("This repository is on GitHub, as github.localhost/acme/app.").waitFor();
  await button(page, "Use pull requests").click();
  await page.getByText("Pull request", { exact: true }).waitFor();

  const result = { summary: "Added chai.", pullRequestTitle: "Serve chai", pullRequestBody: "Guests asked for it." };
  const ada = await company.hire(
    "Ada",
    `cat > ${app.root}/prompt; echo chai >> menu.txt; ${posts("submission", result)}`,
  );
  const task = await company.assign("Add chai", ada);
  await rests(app, task, "in_review");
  github.checks.lint = "success";
  github.checks.tests = null;
  await navLink(page, "Inbox 1").click();
  await button(page, "Accept and open a pull request").click();
  await page.getByText("Opened a pull request for ACME-1").waitFor();
  await page.getByText("Nothing waits for you").waitFor();
  await navLink(page, "Inbox").waitFor();
  expect(github.pulls).toMatchObject([{ title: "Serve chai" }]);
  expect(git(company.folder, "show", "main:menu.txt")).toBe("tea");

  await page.goto(`${app.url}/#/tasks/ACME-1`);
  await says(page, "Its pull request waits for its checks.");
  await page.getByRole("article", { name: "Submission" }).getByText("Guests asked for it.").waitFor();
  expect(await link(page, "See the pull request").getAttribute("href")).toBe("http://github.localhost/acme/app/pull/1");
  expect(await link(page, "tests").getAttribute("href")).toBe("http://github.localhost/acme/app/runs/tests");
  const checks = page.getByRole("list", { name: "Checks" }).getByRole("listitem");
  expect(await checks.allTextContents()).toEqual(["Pendingtests", "Passedlint"]);

  github.checks.tests = "success";
  const words = `[unseen]: # (in Markdown)\n${"Please add mate. ".repeat(20)}The end.`;
  github.comment("stranger", words);
  await button(page, "Check now").click();
  expect(await page.locator("blockquote").innerText()).toBe(words);
  await expectAccessible(page);
  await button(page, "Give it to the agent").click();
  await page.getByRole("article", { name: "Comment from stranger on GitHub" }).waitFor();
  await expect.poll(() => textOf(app.root, "prompt")).toContain("Please add mate.");
  await expect.poll(() => git(github.bare, "show", "agentco/acme-1:menu.txt")).toBe("tea\nchai\nchai");

  const onLine = { path: "menu.txt", line: 2, diff_hunk: "@@ -1 +1,2 @@\n tea\n+chai", body: "Which kind?" };
  github.review("maria", "CHANGES_REQUESTED", onLine);
  await page.getByRole("list", { name: "Reviewers" }).getByText("maria asked for changes").waitFor();
  await page.getByRole("article", { name: "Comment from maria on GitHub" }).getByText("menu.txt:2").waitFor();
  await says(page, "Its pull request waits for a reviewer who has asked for changes.");

  await showActions(page);
  await button(page, "Send back").click();
  await page.keyboard.type("One more");
  await page.getByRole("dialog").getByRole("button", { name: "Send back" }).click();
  await says(page, "It has new work to push to the pull request.");
  await showActions(page);
  await button(page, "Accept and push to the pull request").click();
  await page.getByText("Pushed ACME-1 to the pull request").waitFor();
  github.review("maria", "APPROVED");
  await says(page, "Its pull request is approved, and waits to be merged on GitHub.");

  github.merge();
  await region(page, "Status").getByText("Done", { exact: true }).waitFor();
  expect(await region(page, "Pull request").textContent()).toBe("Pull request #1Merged");
  await showActions(page);
  await button(page, "Run again").waitFor();
  expect(await button(page, "Revert").count()).toBe(0);
});

test("issues come in by label and by address, and a closed pull request is opened anew", async ({
  app,
  company,
  page,
  open,
}) => {
  app.install(gh);
  const github = await hostOnGitHub(app, company.folder, { "menu.txt": "tea\n" });
  await company.hire("Ada", "echo chai >> menu.txt");
  await open("/workspaces");
  await button(page, "Edit acme").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: "Use pull requests" }).click();
  await dialog.getByLabel("Open pull requests as drafts").check();
  await dialog.getByLabel("Issue label").fill("agent");
  await expectAccessible(page);
  await button(page, "Save").click();
  await page.getByText("Those labelled “agent” go to the backlog").waitFor();

  const issue = github.openIssue("maria", "No chai", "The menu lacks chai.");
  await navLink(page, "Tasks").click();
  await button(page, "New task").first().click();
  await page.getByLabel("Title").fill(issue);
  await button(page, "Create task").click();
  await button(page, "Open").click();
  expect(await link(page, "See the issue on GitHub").getAttribute("href")).toBe(issue);
  await button(page, "Accept and open a pull request").click();
  await region(page, "Pull request").getByText("Draft").waitFor();

  github.close();
  await says(page, "Its pull request was closed without a merge.");
  await button(page, "Open a new pull request for ACME-1").click();
  await dialog.getByLabel("Open it as a draft").uncheck();
  await dialog.getByRole("button", { name: "Open a new pull request" }).click();
  await link(page, "Pull request #2").waitFor();
  expect(github.pulls).toMatchObject([{ draft: true }, { draft: false }]);

  github.labelled.push(github.openIssue("stranger", "No mate", "The menu lacks mate."));
  await navLink(page, "Inbox 1").click();
  expect(await page.locator("blockquote").innerText()).toBe("No mate\n\nThe menu lacks mate.");
  await button(page, "Cancel the task").click();
  await expect.poll(() => app.call("GET /tasks/ACME-2")).toMatchObject({ status: "cancelled" });
});

test("without gh the branch is pushed, and the task says what is left to do", async ({ app, company, page, open }) => {
  const github = await hostOnGitHub(app, company.folder, { "menu.txt": "tea\n" });
  await open("/workspaces");
  await page.getByText("gh is not installed.").waitFor();
  await button(page, "Use pull requests").click();
  await page.getByText("Pull request", { exact: true }).waitFor();
  const task = await company.assign("Add chai", await company.hire("Ada", "echo chai >> menu.txt"));
  await page.goto(`${app.url}/#/tasks/ACME-1`);
  await button(page, "Accept and open a pull request").click();
  await says(page, "Its branch is pushed. The pull request is left to you.");
  expect(await region(page, "Pull request").getByRole("link").getAttribute("href")).toContain("/acme/app/compare/");
  expect(git(github.bare, "show", "agentco/acme-1:menu.txt")).toBe("tea\nchai");
  await button(page, "Mark done").click();
  await rests(app, task, "done");
});

import type { Page } from "playwright-core";
import { expect } from "vitest";
import { expectAccessible } from "./support/axe";
import { git } from "./support/repository";
import { button, region, test } from "./support/test";
import { requestsTo } from "./support/watch";
import { isolate, rests, tab, textOf, unfold } from "./support/work";

const diffOf = (page: Page) => region(page, "Changed files");
const file = (page: Page, name: string) => diffOf(page).getByRole("button", { name: new RegExp(`^${name}`) });
const rowWith = (page: Page, text: string) => diffOf(page).getByRole("listitem").filter({ hasText: text });

test("the diff shows edits, renames, binary files and submodules, and markup stays text", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menü 1.txt": "tea\ncoffee\n", "old.txt": "1\n2\n3\n4\n5\n6\n", gone: "bye\n" });
  const script = `printf 'tea\\n<b>chai</b>\\n' > 'menü 1.txt'; git mv old.txt new.txt; echo 7 >> new.txt; git rm -q gone
    printf '\\0\\1' > logo.png; git config -f .gitmodules submodule.lib.path lib
    git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib; git checkout-index lib`;
  const task = await company.assign("Change the menu", await company.hire("Ada", script));
  await rests(app, task, "in_review");
  await open(`/tasks/${task.key}?tab=changes`);
  await page.getByRole("heading", { name: "6 files" }).waitFor();
  await button(page, "File tree").click();
  expect(await diffOf(page).locator("[aria-expanded]").allTextContents()).toEqual([
    ".gitmodules added +2 ",
    "gone deleted  −1",
    "lib added · submodule +1 ",
    "logo.png added · binary  ",
    "menü 1.txt  +1 −1",
    "old.txt → new.txt renamed +1 ",
  ]);
  await rowWith(page, "+<b>chai</b>").waitFor();
  await rowWith(page, "+Subproject commit").waitFor();
  await button(page, "Comment on line 7 of new.txt").waitFor();
  expect(await button(page, "Comment on line 1 of new.txt").count()).toBe(0);
  await file(page, "logo.png").click();
  await page.getByText("A binary file, which is not shown.").waitFor();
  await expectAccessible(page);
});

test("comments on lines, by mouse and by keyboard, go back to the agent and follow their lines", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menu.txt": "tea\ncoffee\n" });
  const script = `cat > ${app.root}/prompt; if [ -e once ]; then printf 'water\\ntea\\nchai\\ncocoa\\n'
    else : > once; printf 'tea\\nchai\\nmud\\n'; fi > menu.txt`;
  const task = await company.assign("Change the menu", await company.hire("Ada", script));
  await rests(app, task, "in_review");
  await open(`/tasks/${task.key}?tab=changes`);

  await button(page, "Comment on line 3 of menu.txt").click();
  await page.keyboard.type("Nobody drinks this");
  await tab(page, "Details").click();
  await tab(page, "Changes").click();
  await button(page, "Add comment").click();
  await rowWith(page, "+mud").getByRole("article").getByText("Nobody drinks this").waitFor();

  await file(page, "menu.txt").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("Good choice");
  await expectAccessible(page);
  await page.keyboard.press("Control+Enter");
  await rowWith(page, "+chai").getByRole("article").getByText("Good choice").waitFor();
  await expect.poll(() => page.locator(":focus").getAttribute("aria-label")).toBe("Comment on line 2 of menu.txt");

  expect(await app.list(`/tasks/${task.id}/comments`)).toEqual([]);
  await page.reload();
  await page.getByLabel("New comment").fill("Something warm, please");
  await button(page, "Request changes").click();
  await rowWith(page, "+cocoa").waitFor();
  const prompt = textOf(app.root, "prompt");
  for (const part of ["line 3 (`mud`)", "Nobody drinks this", "line 2 (`chai`)", "Something warm, please"]) {
    expect(prompt).toContain(part);
  }
  await rowWith(page, "+chai").getByText("Good choice").waitFor();
  await rowWith(page, "menu.txt:3").getByText("Nobody drinks this").waitFor();

  await page.getByRole("link", { name: "menu.txt:2 chai" }).click();
  await diffOf(page).locator("[aria-current]").getByText("menu.txt", { exact: true }).waitFor();
});

test("thousands of files, a huge file and a huge line are summarised, and only what is in view is drawn", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { README: "Hello\n" });
  const script = `for n in $(seq 1000 3999); do echo $n > file$n; done
    seq 300000 > a-huge; seq 30000 > b-long; seq -s, 30000 > c-wide`;
  const task = await company.assign("Generate", await company.hire("Ada", script));
  await rests(app, task, "in_review");
  expect(git(company.folder, "ls-tree", "--name-only", "agentco/acme-1").split("\n")).toHaveLength(3004);
  const patches = requestsTo(page, /\/patch\?/);
  await open(`/tasks/${task.key}?tab=changes`);
  await page.getByRole("heading", { name: "3,003 files" }).waitFor();
  await page.getByText("2,003 files of it are left out").waitFor();
  await page.getByText("166,893 more characters").waitFor();
  expect(new Set(patches.map((request) => request.url())).size).toBeLessThanOrEqual(20);

  await file(page, "a-huge").click();
  await page.getByText("too large to show: over 256 KB, with 300,000 lines added").waitFor();
  await page.getByLabel("Filter the files").fill("b-long");
  await file(page, "b-long").click();
  await button(page, "Comment on line 1 of b-long").waitFor();
  await diffOf(page).evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await button(page, "Comment on line 30000 of b-long").waitFor();
  expect(await diffOf(page).getByRole("listitem").count()).toBeLessThan(100);
});

test("outside git the tab says what the folder lacks", async ({ app, company, page, open }) => {
  const task = await company.assign("Write", await company.hire("Ada", "echo 1 > file"));
  await rests(app, task, "done");
  await open(`/tasks/${task.key}?tab=changes`);
  await page.getByText("no diff, rewind or merge").waitFor();
  await expectAccessible(page);
  await unfold(page, "Runs");
  await button(page, "Rewind to before Run 1 · Ada").click();
  await page.getByRole("alert").getByText("did not work in a git repository").waitFor();
});

test("a secret in the work is masked and named, and merging it takes a second yes", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const ada = await company.hire("Ada", 'echo "key=$KEY" > .env');
  await app.call("POST /secrets", { name: "KEY", value: "a-dummy-value" });
  await app.call(`PATCH /agents/${ada.id}/secrets`, { variables: { KEY: "KEY" } });
  const task = await company.assign("Deploy", ada);
  await rests(app, task, "in_review");
  await open(`/tasks/${task.key}?tab=changes`);
  await rowWith(page, "+key=[KEY removed]").waitFor();
  await page.getByText("KEY in .env").waitFor();
  expect(await page.content()).not.toContain("a-dummy-value");
  await expectAccessible(page);

  await button(page, "Accept and merge").click();
  await page.getByRole("dialog").getByText("KEY in .env").waitFor();
  expect(git(company.folder, "ls-files")).not.toContain(".env");
  await button(page, "Merge anyway").click();
  await rests(app, task, "done");
  expect(git(company.folder, "ls-files")).toContain(".env");
});

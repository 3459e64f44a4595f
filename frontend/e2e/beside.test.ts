import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import type { Agent, Schemas, Task } from "@/api/records";
import { expectAccessible } from "./support/axe";
import { awaitRelease } from "./support/company";
import { git } from "./support/repository";
import { button, navLink, region, test } from "./support/test";
import { requestsTo } from "./support/watch";
import { isolate, rests, tab, textOf } from "./support/work";

const diffOf = (page: Page | Locator) => page.getByRole("region", { name: "Changed files" });
const rowWith = (page: Page | Locator, text: string) => diffOf(page).getByRole("listitem").filter({ hasText: text });

test("a running task's edits show as they are made, and are not read while nobody looks", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const script = `echo chai >> menu.txt; ${awaitRelease(join(company.folder, "go"))}; echo cocoa >> menu.txt; echo Said; sleep 600`;
  const task = await company.assign("Add drinks", await company.hire("Ada", script));
  // A timer that was set before this could not be cleared after it.
  await page.clock.install();
  await open(`/tasks/${task.key}`);
  await region(page, "Status").getByText("Ada is working on it.").waitFor();
  await rowWith(page, "+chai").waitFor();
  company.release("go");
  await rowWith(page, "+cocoa").waitFor();

  await tab(page, "Details").click();
  await region(page, "Git").waitFor();
  const reads = requestsTo(page, /\/(diff|patch)/);
  await page.clock.runFor(5000);
  await app.call(`PATCH /tasks/${task.id}`, { title: "Add more" });
  await page.getByRole("heading", { level: 1, name: "Add more" }).waitFor();
  expect(reads).toEqual([]);
});

test("a review goes through the tree, marks files, comments on a range, and then sees only what is new", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { README: "Hello\n" });
  app.install("/bin/mkdir");
  const script = `cat > ${app.root}/prompt; if [ -e src ]; then echo fixed >> src/deep/list.txt
    else mkdir -p src/deep; seq 60 > src/deep/list.txt; for name in a b z; do echo $name > src/$name.txt; done; fi`;
  const task = await company.assign("Write", await company.hire("Ada", script));
  await rests(app, task, "in_review");
  await open(`/tasks/${task.key}`);
  await page.getByLabel("Viewed src/a.txt").click();
  await rowWith(page, "+a").waitFor({ state: "detached" });
  await region(page, "Files by folder").getByRole("button", { name: "list.txt" }).click();
  await page.getByLabel("Viewed src/deep/list.txt").click();
  await page.getByText("2 viewed").waitFor();
  await region(page, "Files by folder").getByRole("button", { name: "list.txt" }).click();

  await button(page, "Comment on line 2 of src/deep/list.txt").click();
  await page.keyboard.type("These three");
  await button(page, "Comment on line 4 of src/deep/list.txt").click({ modifiers: ["Shift"] });
  expect(await page.getByLabel("Comment on lines 2 to 4").inputValue()).toBe("These three");
  await button(page, "Add comment").click();
  await expectAccessible(page);
  await button(page, "Send back with them").click();
  await expect.poll(() => textOf(app.root, "prompt")).toMatch(/lines 2 to 4.*These three/s);

  await page.getByText("1 viewed", { exact: true }).waitFor();
  await page.getByLabel("Since my last review").check();
  await page.getByRole("heading", { name: "1 file", exact: true }).waitFor();
  await rowWith(page, "+fixed").waitFor();
  expect(await rowWith(page, "+60").count()).toBe(0);
});

test("comments on lines go once, also if a second button is pressed while they are on their way", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const task = await company.assign("Add a drink", await company.hire("Ada", "echo chai >> menu.txt"));
  await rests(app, task, "in_review");
  await open(`/tasks/${task.key}`);
  await button(page, "Comment on line 2 of menu.txt").click();
  await page.keyboard.type("Not this");
  await button(page, "Add comment").click();
  let release: (() => void) | undefined;
  const pressed = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/comment-batches", (route) => pressed.then(() => route.continue()));
  await button(page, "Send together").click();
  await button(page, "Send back with them").click();
  release?.();
  await expect.poll(async () => (await company.runsOf(task)).length).toBe(2);
  expect(await app.list(`/tasks/${task.id}/comments`)).toMatchObject([{ body: "Not this" }]);
});

test("two tries stand side by side, and accepting one cancels the other", async ({ app, company, page, open }) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const ada = await company.hire("Ada", "echo chai >> menu.txt");
  await company.hire("Bob", "echo cocoa >> menu.txt");
  const task = await company.assign("Add a drink", ada, {
    status: "backlog",
    criteria: [{ command: "git grep -q cocoa" }],
  });
  await open(`/tasks/${task.key}`);
  await button(page, "Try twice").click();
  await page.getByLabel("Agent of try 2").selectOption("Bob");
  await expectAccessible(page);
  await button(page, "Start the tries").click();
  const [first, second] = [region(page, "Try ACME-1"), region(page, "Try ACME-2")];
  await rowWith(first, "+chai").waitFor();
  await rowWith(second, "+cocoa").waitFor();
  await first.getByText("Failed").waitFor();
  await second.getByText("Passed").waitFor();
  await expectAccessible(page);
  await second.getByRole("button", { name: "Accept and merge" }).click();
  await first.getByText("Cancelled", { exact: true }).waitFor();
  expect(git(company.folder, "show", "main:menu.txt")).toBe("tea\ncocoa");
});

test("an agent that is given two tasks at once shows both", async ({ app, company, page, open }) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  const ada = await company.hire("Ada", "sleep 600");
  await company.assign("One", ada);
  await company.assign("Two", ada);
  await open(`/agents/${ada.id}`);
  await button(page, "Edit Ada").click();
  await page.getByLabel("Tasks at once").fill("2");
  await button(page, "Save").click();
  for (const name of ["One", "Two"]) await region(page, "Now").getByRole("link", { name }).waitFor();
  await navLink(page, "Home").click();
  for (const name of ["One", "Two"]) await region(page, "Right now").getByRole("link", { name }).waitFor();
  expect((await app.call<Agent>(`GET /agents/${ada.id}`)).liveRunIds).toHaveLength(2);
});

test("a preview gives a link to a task's work and its log, and stops", async ({
  app,
  browser,
  company,
  page,
  open,
}) => {
  const server = `require("http").createServer((_, reply) => reply.end(require("fs").readFileSync("page.txt"))).listen(process.env.AGENTCO_PORT, "127.0.0.1", () => console.log("Serving"))`;
  await isolate(
    app,
    company,
    { "page.txt": "Old", "serve.cjs": server },
    { previewCommand: `'${process.execPath}' serve.cjs` },
  );
  const task = await company.assign("Rewrite", await company.hire("Ada", "echo New > page.txt"));
  await rests(app, task, "in_review");
  await open(`/tasks/${task.key}`);
  await button(page, "Try it").click();
  const address = (await page.getByRole("link", { name: "Open the preview" }).getAttribute("href")) ?? "";
  expect(new URL(address).origin).not.toBe(app.url);
  const visitor = await browser.newPage();
  await visitor.goto(address);
  await visitor.getByText("New").waitFor();
  await visitor.close();
  await button(page, "Log").click();
  await region(page, "Log of the preview").getByText("Serving").waitFor();
  await expectAccessible(page);
  await button(page, "Stop the preview").click();
  await button(page, "Try it").waitFor();
  await expect(fetch(address)).rejects.toThrow();
});

test("a task is opened in the editor, taken over, edited by hand and sent to review", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  writeFileSync(
    join(app.folder("bin"), "code"),
    `#!/bin/sh\nfor last; do :; done; echo "$last" > ${app.root}/opened\n`,
    { mode: 0o755 },
  );
  const task = await company.assign(
    "Add drinks",
    await company.hire("Ada", "echo chai >> menu.txt; echo Begun; sleep 600"),
  );
  await open(`/tasks/${task.key}`);
  await region(page, "Conversation").getByText("Begun").waitFor();
  await button(page, "Take over").click();
  await page.getByText("agentco task takeover ACME-1").waitFor();
  await button(page, "Stop and hold it").click();
  await button(page, "Let the agent go on").waitFor();
  await button(page, "Open in editor").click();
  const folder = (await app.call<Task>(`GET /tasks/${task.id}`)).folder ?? "";
  await expect.poll(() => textOf(app.root, "opened")).toBe(`${folder}\n`);

  writeFileSync(join(folder, "mine.txt"), "by hand\n");
  await rowWith(page, "+by hand").waitFor();
  await expectAccessible(page);
  await button(page, "Send to review").click();
  await button(page, "Accept and merge").click();
  await rests(app, task, "done");
  expect([textOf(company.folder, "menu.txt"), textOf(company.folder, "mine.txt")]).toEqual([
    "tea\nchai\n",
    "by hand\n",
  ]);
});

test("a folder that a sandbox is writing is opened only after a question", async ({ app, company, page, open }) => {
  app.install("/usr/bin/bwrap");
  await isolate(app, company, { "menu.txt": "tea\n" });
  writeFileSync(join(app.folder("bin"), "code"), `#!/bin/sh\necho opened > ${app.root}/opened\n`, { mode: 0o755 });
  const command = ["sh", "-c", "echo Begun; sleep 600"];
  const ada = await company.add<Agent>("agents", { name: "Ada", autonomy: "sandboxed", command });
  await open(`/tasks/${(await company.assign("Add drinks", ada)).key}`);
  await region(page, "Conversation").getByText("Begun").waitFor();
  await button(page, "Open in editor").click();
  await button(page, "Open anyway").waitFor();
  expect(textOf(app.root, "opened")).toBeUndefined();
  await button(page, "Open anyway").click();
  await expect.poll(() => textOf(app.root, "opened")).toBe("opened\n");
});

const png = readFileSync(new URL("../../build/appicon.png", import.meta.url));

/** Pastes an image into whatever has the focus. */
function pasteImage(page: Page) {
  return page.evaluate(
    (bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png", { type: "image/png" }));
      document.activeElement?.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    [...png],
  );
}

test("an image that is pasted into a new task is there when its agent starts, and so is one in a comment", async ({
  app,
  company,
  page,
  open,
}) => {
  await company.hire("Ada", "cat > prompt");
  await open("/tasks");
  await button(page, "New task").first().click();
  await page.getByLabel("Title").fill("Match the sketch");
  await pasteImage(page);
  await button(page, "Leave out image.png").waitFor();
  await button(page, "Create task").click();
  await button(page, "Open").click();
  await region(page, "Status").getByText("Done").waitFor();
  expect(textOf(company.folder, "prompt")).toContain("image.png");
  await expect
    .poll(() => page.getByRole("img", { name: "image.png" }).evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBeGreaterThan(0);

  await page.getByLabel("New comment").fill("More like this");
  await pasteImage(page);
  await button(page, "Comment").click();
  await page.getByRole("article").getByText("More like this").waitFor();
  const attached = await app.list<Schemas["Attachment"]>("/tasks/ACME-1/attachments");
  expect(attached).toMatchObject([{ size: png.length }, { name: "image (2).png", size: png.length }]);

  await pasteImage(page);
  await button(page, "Hide the conversation").click();
  await button(page, "Show the conversation").click();
  await button(page, "Comment").click();
  await page.getByRole("article").getByText("See image (3).png.").waitFor();
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Company } from "@/api/records";
import { violations } from "./support/axe";
import { installClaude, print, says } from "./support/claude";
import { commit } from "./support/repository";
import { button, region, test } from "./support/test";

test("a folder and a sentence start a task, and what is refused says why and loses nothing", async ({
  app,
  page,
  open,
}) => {
  const folder = app.folder("home/shop");
  commit(folder, { "go.mod": "module shop\n" });
  writeFileSync(join(app.folder("bin"), "go"), "#!/bin/sh\n", { mode: 0o700 });
  const refused = async (reason: RegExp) => {
    await button(page, "Start").click();
    await page.getByRole("alert").getByText(reason).waitFor();
    expect(await app.list("/companies")).toEqual([]);
  };

  await open();
  await page.getByText("No agent CLI is installed").waitFor();
  await page.getByText(/npm install.*claude-code/).waitFor();
  await page.getByText(/npm install.*codex/).waitFor();
  expect(await violations(page)).toEqual([]);
  await page.getByLabel("Folder").fill("~/missing");
  await page.getByLabel("First task").fill("Write the overview");
  await refused(/missing does not exist/);
  expect(await page.getByLabel("Folder").getAttribute("aria-invalid")).toBe("true");
  await page.getByLabel("Folder").fill("~/shop");
  await refused(/Claude Code is not installed/);

  await installClaude(app, "", false);
  await page.getByRole("status").getByText("Claude Code is not signed in").waitFor();
  await refused(/Claude Code is not signed in/);

  await installClaude(app, `${print(says("Reading the code"))}sleep 600`);
  await button(page, "Check again").click();
  await page.getByRole("status").getByText("Claude Code is not signed in").waitFor({ state: "detached" });
  await page.reload();
  await page.getByText("Claude Code does the work").waitFor();
  await page.getByText(/no sandbox.*bubblewrap is not installed/).waitFor();
  await page.getByText("a copy of what is committed on main").waitFor();
  await page.getByLabel("Merge only what passes “go test ./...”").waitFor();
  await button(page, "Start").click();
  await page.getByRole("heading", { level: 1, name: "Write the overview" }).waitFor();
  await region(page, "Conversation").getByText("Reading the code").waitFor();

  const companies = await app.list<Company>("/companies");
  expect(companies).toMatchObject([{ name: "shop" }]);
  const within = `/companies/${companies[0]?.id}`;
  expect(await app.list(`${within}/agents`)).toMatchObject([
    { connectorId: "claude_local", autonomy: "ask", autoResume: true, status: "running" },
  ]);
  expect(await app.list(`${within}/workspaces`)).toMatchObject([
    { localPath: folder, isolation: "worktree", checkCommand: "go test ./..." },
  ]);
});

test("a program of one's own finishes a first task in a folder without git", async ({ app, page, open }) => {
  const folder = app.folder("site");
  await open();
  await page.getByLabel("Folder").fill(folder);
  await page.getByText("change the files in this folder itself").waitFor();
  await page.getByLabel("First task").fill("Write the overview");
  await page.getByRole("radio", { name: "Your own program" }).check();
  await page.getByLabel("Command").fill(`sh -c 'cat > prompt.txt; echo "All **done**"'`);
  await button(page, "More options").click();
  await page.getByLabel("Company name").fill("Acme");
  await button(page, "Start").click();
  await region(page, "Task").getByText("Done").waitFor();
  expect(await region(page, "Conversation").locator("strong").first().innerText()).toBe("done");
  expect(readFileSync(join(folder, "prompt.txt"), "utf8")).toContain("Write the overview");
  expect(await app.list("/companies")).toMatchObject([{ name: "Acme" }]);
});

test("the demo is one click, and leaves a killed worker's task in the inbox to resume", async ({ page, open }) => {
  await open();
  await button(page, "Try the demo").click();
  await page.getByRole("status").getByText("really killed").waitFor();
  await region(page, "Needs you").getByText("Blocked").click();
  await region(page, "Cause").getByText("Interrupted", { exact: true }).waitFor();
  await page.locator("summary", { hasText: "Progress notes" }).click();
  await region(page, "Progress notes").getByRole("heading", { name: "Files changed" }).waitFor();
  await button(page, "Resume").click();
  await page.getByText("Nothing waits for you").waitFor();
});

test("a browser gets in only by a link, and each link works once", async ({ app, page }) => {
  await page.goto(app.url);
  await page.getByText("has not been let in").waitFor();
  const link = await app.link();
  await page.goto(link);
  await page.getByLabel("First task").waitFor();
  expect(page.url()).not.toContain("link=");

  await page.evaluate(() => localStorage.clear());
  await page.goto(link);
  await page.getByText("has been used already").waitFor();
});

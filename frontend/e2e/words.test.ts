import type { Page } from "playwright-core";
import { expect } from "vitest";
import { button, navLink, tabLink, test } from "./support/test";
import { isolate, rests, showActions, tab } from "./support/work";

/** The API's words, for which the page has ordinary ones. As a part of a path, they name a folder. */
const jargon =
  /(?<![\w/])(operation|epoch|lease|connector|worktree|heartbeat|hand-?off|autonomy|isolation|session|checkpoint|stage|worker|firing|rotated|A2A)s?(?![\w/])/i;

/** The lines of the page that have such a word, also those that are folded away or shown on hovering. */
async function linesWithJargon(page: Page) {
  await page.evaluate(() => {
    for (const folded of document.querySelectorAll("details")) folded.open = true;
  });
  await expect.poll(() => page.getByText("Loading", { exact: true }).count()).toBe(0);
  const shown = await page.locator("body").innerText();
  const labels = await page.evaluate(() =>
    ["title", "aria-label", "placeholder"].flatMap((name) =>
      Array.from(document.querySelectorAll(`[${name}]`), (element) => element.getAttribute(name) ?? ""),
    ),
  );
  return [...shown.split("\n"), ...labels].filter((line) => jargon.test(line));
}

test("someone with one agent and one repository meets no word that needs the manual", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "README.md": "Hello\n" }, { checkCommand: "cat README.md" });
  const ada = await company.hire(
    "Ada",
    `case $(cat) in *Deploy*) kill -9 $PPID; sleep 600;; *) echo More >> README.md; echo Written;; esac`,
  );
  const finished = await company.assign("Write the notes", ada);
  await rests(app, finished, "in_review");
  await app.call(`POST /tasks/${finished.id}/accept`);
  await rests(app, finished, "done");
  const interrupted = await company.assign("Deploy", ada);
  await rests(app, interrupted, "blocked");

  const found: Record<string, string[]> = {};
  const read = async (place: string) => {
    const lines = await linesWithJargon(page);
    if (lines.length > 0) found[place] = lines;
  };
  const readDialog = async (opener: string) => {
    await button(page, opener).first().click();
    await page.getByRole("dialog").waitFor();
    await read(opener);
    await page.keyboard.press("Escape");
  };

  await open(`/tasks/${finished.key}`);
  await tab(page, "Details").click();
  await read("a finished task");
  await open(`/tasks/${interrupted.key}`);
  await showActions(page);
  await tab(page, "Details").click();
  await read("an interrupted task");
  await open(`/agents/${ada.id}`);
  await readDialog("Edit Ada");

  const screens = {
    Home: ["Digest", "Activity"],
    Inbox: [],
    Tasks: [],
    Agents: ["Org chart"],
    Settings: ["Agent CLIs", "Secrets", "Workspaces"],
  };
  for (const [entry, tabs] of Object.entries(screens)) {
    for (const name of [entry, ...tabs]) {
      await (name === entry ? navLink(page, entry === "Inbox" ? "Inbox 1" : entry) : tabLink(page, name)).click();
      await page
        .locator("main header")
        .locator("h1, [aria-current]")
        .getByText(name, { exact: true })
        .first()
        .waitFor();
      await read(name);
    }
  }
  await readDialog("New workspace");
  expect(found).toEqual({});
});

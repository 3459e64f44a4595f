import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import type { Agent, Company } from "@/api/records";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";

const bakery = fileURLToPath(new URL("../../tests/packages/testdata/bakery", import.meta.url));

test("a package is the first company, is exported, and is imported again beside itself", async ({
  app,
  page,
  open,
}) => {
  const folder = app.folder("shop");
  cpSync(bakery, app.folder("bakery"), { recursive: true });
  await open();
  await button(page, "Import a package").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Package").fill(folder);
  await button(page, "Preview").click();
  await page.getByRole("alert").getByText("has neither a COMPANY.md").waitFor();
  await dialog.getByLabel("Package").fill(app.folder("bakery"));
  await button(page, "Preview").click();
  const preview = region(page, "Preview");
  await preview.getByText("Into the new company Bakery").waitFor();
  await preview.getByText("3 agents").click();
  await dialog.getByLabel("Agents that name no CLI run on").selectOption("codex_local");
  await preview.getByRole("listitem").filter({ hasText: "Builder" }).getByText("codex_local, ask").waitFor();
  expect(await violations(page)).toEqual([]);
  expect(await app.list("/companies")).toEqual([]);
  await dialog.getByLabel("Folder (optional)").fill(folder);
  await button(page, "Import").click();
  await page.getByRole("list", { name: "Reports of Builder" }).getByRole("article", { name: "Taster" }).waitFor();
  const [company] = await app.list<Company>("/companies");
  expect(await app.list(`/companies/${company?.id}/workspaces`)).toMatchObject([{ localPath: folder }]);

  await page.goto(`${app.url}/#/settings`);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export a package").click()]);
  const zip = join(folder, download.suggestedFilename());
  await download.saveAs(zip);
  await button(page, "Import a package").click();
  await dialog.getByLabel("Or upload a zip").setInputFiles(zip);
  await button(page, "Preview").click();
  await preview.getByText("3 skipped").waitFor();
  await dialog.getByLabel("Where a name is taken").selectOption("rename");
  await preview.getByText("3 renamed").waitFor();
  await button(page, "Import").click();
  await page.getByRole("list", { name: "Reports of Builder 2" }).getByRole("article", { name: "Taster 2" }).waitFor();
});

test("agents are picked from a repository's definitions", async ({ app, company, page, open }) => {
  const define = (name: string, text: string) => writeFileSync(join(app.folder("acme/.claude/agents"), name), text);
  define("reader.md", "---\nname: reader\ndescription: Reads <b>changes</b>\ntools: Read, WebFetch\n---\nBe exact.");
  define("fixer.md", "---\nname: fixer\n---\nFix it.");
  define("cut.md", "---\nname: cut\n");
  const ada = await company.hire("Ada", "true");
  await open("/agents");
  await button(page, "Hire from a repository").click();
  await button(page, "Find agents").click();
  await page.getByText("Reads <b>changes</b>").waitFor();
  await page.getByText("the front matter is never closed").waitFor();
  await page.getByText("reader cannot search or fetch the web (WebFetch)").waitFor();
  await page.getByLabel("fixer").uncheck();
  await page.getByLabel("Reports to").selectOption("Ada");
  expect(await violations(page)).toEqual([]);
  await button(page, "Hire 1 agent").click();
  await page.getByRole("row", { name: "reader" }).waitFor();
  expect(await app.list<Agent>(`/companies/${company.id}/agents`)).toMatchObject([
    { name: "Ada" },
    { name: "reader", instructions: "Be exact.", autonomy: "read_only", reportsTo: ada.id },
  ]);
});

test("a skill that is larger than an ordinary request is uploaded", async ({ app, company, page, open }) => {
  const folder = app.folder("posters");
  const description = "Use it for posters. ".repeat(100).trim();
  writeFileSync(join(folder, "SKILL.md"), `---\nname: posters\ndescription: ${description}\n---\nDraw.`);
  writeFileSync(join(folder, "font.ttf"), Buffer.alloc(8 * 2 ** 20));
  await open("/skills");
  await page.getByText("No skills yet").waitFor();
  await page.locator("input[type=file]").first().setInputFiles(folder);
  await page.getByText("font.ttf").waitFor();
  expect(await app.list(`/companies/${company.id}/skills`)).toMatchObject([{ name: "posters", description }]);
});

test("167 agents fold, fit the window's width, and are found by name and by team", async ({ app, page, open }) => {
  const write = (dir: string, file: string, front: string) =>
    writeFileSync(join(app.folder(`large/${dir}`), file), `---\n${front}\n---\n`);
  write(".", "COMPANY.md", "name: Large");
  write("agents/chief", "AGENTS.md", "name: Chief");
  for (let n = 0; n < 8; n++) write(`agents/lead${n}`, "AGENTS.md", `name: Lead ${n}\nreportsTo: chief`);
  for (let n = 0; n < 158; n++) write(`agents/a${n}`, "AGENTS.md", `name: Agent ${n}\nreportsTo: lead${n % 8}`);
  write("teams/night", "TEAM.md", "name: Night shift\nmanager: lead1\nincludes: [a1, a2]");
  await app.call("POST /imports", { source: app.folder("large") });
  await open("/org");
  const chart = region(page, "Org chart");
  const shown = () => chart.getByRole("article").getByRole("link").allInnerTexts();
  await expect.poll(shown).toHaveLength(9);
  await button(page, "20 below Lead 0").click();
  await expect.poll(shown).toHaveLength(29);
  expect(await violations(page)).toEqual([]);
  await button(page, "Open all").click();
  await expect.poll(shown).toHaveLength(167);
  for (const width of [1280, 900]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await chart.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  }

  await button(page, "Fold all").click();
  await page.getByLabel("Find an agent").fill("157 agent");
  await expect.poll(shown).toEqual(["Chief", "Lead 5", "Agent 157"]);
  await page.getByLabel("Find an agent").clear();
  await page.getByLabel("Show a team").selectOption("Night shift");
  await expect.poll(shown).toEqual(["Chief", "Lead 1", "Agent 1", "Lead 2", "Agent 2"]);
  await button(page, "Edit Night shift").click();
  await page.getByRole("checkbox", { name: "Agent 2", exact: true }).uncheck();
  await button(page, "Save").click();
  await expect.poll(shown).toEqual(["Chief", "Lead 1", "Agent 1"]);
  await chart.getByRole("link", { name: "Agent 1" }).click();
  await region(page, "Agent").getByText("Night shift").waitFor();
});

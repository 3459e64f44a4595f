import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Schemas } from "@/api/records";
import { violations } from "./support/axe";
import { button, goTo, region, test } from "./support/test";

test("an edit that is overtaken keeps both texts, and a version is compared, restored and found", async ({
  app,
  company,
  page,
  open,
}) => {
  // Together, more than Markdown parses at once.
  const paragraph = `${"A long paragraph. ".repeat(100)}\n\n`;
  await open("/documents");
  await button(page, "New document").first().click();
  await page.getByLabel("Title").fill("Release plan");
  await page.getByLabel("Text").fill(`${paragraph.repeat(12)}## Ship the <b>zeppelin</b>`);
  await button(page, "Save").click();
  await page.getByRole("heading", { name: "Ship the <b>zeppelin</b>" }).waitFor();
  const [{ id } = { id: "" }] = await app.list<Schemas["DocumentHead"]>(`/companies/${company.id}/documents`);

  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "Text" }).fill("Mine");
  await app.call(`PATCH /documents/${id}`, { body: "Theirs" });
  await goTo(page, "Digest");
  await region(page, "Digest").getByText("written by you").waitFor();
  expect(await violations(page)).toEqual([]);
  await page.goBack();
  await button(page, "Save").click();
  await page.getByRole("alert").getByText("is at version 2").waitFor();
  expect(await violations(page)).toEqual([]);
  await button(page, "Go on from version 2").click();
  await button(page, "Save").click();
  await region(page, "Text").getByText("Mine").waitFor();

  await page.getByRole("link", { name: "Version 2" }).click();
  await page.getByLabel("Show").selectOption("Changes since");
  await expect.poll(() => region(page, "Changes").innerText()).toMatch(/-\s*Theirs\s*\+\s*Mine/);
  expect(await violations(page)).toEqual([]);
  await button(page, "Restore").click();
  await page.getByRole("link", { name: "Version 4" }).waitFor();

  await goTo(page, "Digest");
  await page.keyboard.press("Control+k");
  await page.keyboard.type("theirs");
  await page.getByRole("option", { name: "Release plan" }).click();
  await region(page, "Text").getByText("Theirs").waitFor();
});

test("a skill is added from a folder, edited and given to agents", async ({ app, company, page, open }) => {
  await company.hire("Ada", "true");
  await company.hire("Rex", "true");
  const folder = app.folder("notes");
  writeFileSync(join(app.folder("notes/scripts"), "list.sh"), "#!/bin/sh\necho é");
  await open("/skills");
  await page.getByText("No skills yet").waitFor();
  const chooser = page.locator("input[type=file]").first();
  await chooser.setInputFiles(folder);
  await page.getByText("has no SKILL.md").waitFor();
  writeFileSync(join(folder, "SKILL.md"), "---\nname: notes\ndescription: Use when: asked\n---\nBe brief.");
  await chooser.setInputFiles(folder);
  await region(page, "Instructions").getByText("Be brief.").waitFor();

  await page.getByLabel("Ada").click();
  await page.getByLabel("Rex").click();
  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "Instructions" }).fill("Be exact.");
  await button(page, "Save").click();
  await region(page, "Instructions").getByText("Be exact.").waitFor();
  const skills = () => app.list<Schemas["SkillHead"]>(`/companies/${company.id}/skills`);
  await expect.poll(async () => (await skills())[0]?.agentIds).toHaveLength(2);
  expect(await app.call(`GET /skills/${(await skills())[0]?.id}/folder`)).toMatchObject({
    folder: [
      {},
      { path: "scripts/list.sh", executable: true, content: Buffer.from("#!/bin/sh\necho é").toString("base64") },
    ],
  });
  await page.getByText("has no SKILL.md").waitFor({ state: "detached" });
  expect(await violations(page)).toEqual([]);
});

test("a file is attached beside one that is too large, comes back byte for byte, and is removed", async ({
  app,
  company,
  page,
  open,
}) => {
  const bytes = Buffer.from([0, 255, 13, 10, 195]);
  const [large, small] = [join(app.folder("files"), "dump.bin"), join(app.folder("files"), "é & #1.bin")];
  writeFileSync(small, bytes);
  writeFileSync(large, "");
  truncateSync(large, 25 * 2 ** 20 + 1);
  await open(`/tasks/${(await company.assign("Read it")).key}`);
  const attachments = region(page, "Attachments");
  await attachments.locator("input[type=file]").setInputFiles([large, small]);
  await page.getByText("dump.bin was not attached. It is larger than the limit of 25 MB").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download é & #1.bin").click()]);
  expect(readFileSync(await download.path())).toEqual(bytes);
  await button(page, "Remove é & #1.bin").click();
  await button(page, "Remove").click();
  await attachments.getByText("go with your next comment").waitFor();
});

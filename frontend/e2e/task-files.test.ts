import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { violations } from "./support/axe";
import { button, test } from "./support/test";

test("a file is previewed, mapped by hand, imported once and exported", async ({ company, page, open }) => {
  await company.hire("Ada", "exit 1");
  await open("/tasks");
  const dialog = page.getByRole("dialog");
  const choose = (name: string, buffer: Buffer) =>
    dialog.locator("input[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer });

  await button(page, "Import").click();
  await choose("old.csv", Buffer.from("Title\nCaf\xe9\n", "latin1"));
  await dialog.getByRole("alert").getByText("Line 2: this is not text in UTF-8").waitFor();

  const file = "\uFEFFHeadline;Status;Assignee\r\n=Café <b>menu</b>;QA;Sam Lee\r\nPrint it;Done;\r\n";
  await choose("plan.csv", Buffer.from(file, "utf16le"));
  await dialog.getByRole("alert").getByText("No column is the title").waitFor();
  expect(await button(page, "Import tasks").isDisabled()).toBe(true);
  await dialog.getByLabel("Column Headline").selectOption("Title");
  await dialog.getByText("2 unknown").waitFor();
  expect(await violations(page)).toEqual([]);
  await dialog.getByLabel("Status QA").selectOption("To do");
  await dialog.getByLabel("Assignee Sam Lee").selectOption("Ada");
  await dialog.getByText("so that none starts by itself").waitFor();
  await button(page, "Import 2 tasks").click();
  await dialog.getByText("Imported 2 tasks (ACME-1 to ACME-2).").waitFor();
  await button(page, "Done").click();
  await page.getByText("=Café <b>menu</b>").waitFor();

  await button(page, "Export").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "All tasks as CSV" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("acme-tasks.csv");
  const exported = readFileSync(await download.path());
  expect(exported.toString()).toContain("\nACME-1,'=Café <b>menu</b>,backlog,medium,Ada,");
  await button(page, "Import").click();
  await choose("acme-tasks.csv", exported);
  await dialog.getByText("From Agentco: 0 tasks to add. Already here, and left alone: 2.").waitFor();

  await choose("more.csv", Buffer.from("Task,Done\nPrint it,Yes\nFold it,Nearly\n"));
  await dialog.getByText("line 2 is ACME-2, by its title").waitFor();
  await dialog.getByLabel("Done or cancelled Nearly").selectOption("In review");
  await dialog.getByText("all known").waitFor();
  expect(await violations(page)).toEqual([]);
  await button(page, "Import 1 task").click();
  await dialog.getByText("Imported 1 task (ACME-3).").waitFor();
  await dialog.getByText("line 2 is ACME-2, by its title").waitFor();
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { expectAccessible } from "./support/axe";
import { commit } from "./support/repository";
import { button, region, test } from "./support/test";
import { rests, showActions, textOf } from "./support/work";

test("a rewind shows its paths first, is refused over someone else's change, and is undone", async ({
  app,
  company,
  page,
  open,
}) => {
  commit(company.folder, { "menu.txt": "tea\n", "old.txt": "old\n" });
  const ada = await company.hire(
    "Ada",
    "echo chai >> menu.txt; echo new > 'née 1.txt'; git rm -q old.txt; echo Brewed",
  );
  const task = await company.assign("Add chai", ada);
  await rests(app, task, "done");
  const dialog = page.getByRole("dialog");
  await open(`/tasks/${task.key}?tab=runs`);

  writeFileSync(join(company.folder, "menu.txt"), "mine\n");
  await button(page, "Rewind to before Run 1 · Ada").click();
  await dialog
    .getByRole("alert")
    .getByText(/someone else has changed.*menu\.txt/s)
    .waitFor();
  expect(await dialog.getByRole("button", { name: "Rewind" }).count()).toBe(0);
  await expectAccessible(page);

  writeFileSync(join(company.folder, "menu.txt"), "tea\nchai\n");
  await button(page, "Check again").click();
  await expect
    .poll(() => dialog.getByRole("listitem").allTextContents())
    .toEqual(["menu.txt is reverted  −1", "née 1.txt is removed  −1", "old.txt comes back +1 "]);
  await expectAccessible(page);
  const files = () => ["menu.txt", "née 1.txt", "old.txt"].map((name) => textOf(company.folder, name));
  expect(files()).toEqual(["tea\nchai\n", "new\n", undefined]);
  await dialog.getByRole("button", { name: "Rewind" }).click();
  await page.getByText("No runs yet").waitFor();
  expect(files()).toEqual(["tea\n", undefined, "old\n"]);

  await showActions(page);
  await region(page, "Status").getByRole("button", { name: "Undo the rewind" }).click();
  await region(page, "Conversation").getByText("Brewed").first().waitFor();
  expect(files()).toEqual(["tea\nchai\n", "new\n", undefined]);
  await button(page, "Run again").waitFor();
});

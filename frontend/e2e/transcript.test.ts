import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { awaitRelease } from "./support/company";
import { button, region, test } from "./support/test";

test("a long transcript opens at its end, reads backwards in place, and is searched whole", async ({
  company,
  page,
  open,
}) => {
  const script = `seq -f 'line %g.' 3000; ${awaitRelease("go")}; echo the last word`;
  const task = await company.assign("Count", await company.hire("Ada", script));
  await open(`/tasks/${task.key}`);
  const transcript = region(page, "Transcript");
  await transcript.getByText("line 3000.").waitFor();
  await page.reload();
  await transcript.getByText("line 3000.").waitFor();
  const loaded = () => transcript.getByRole("listitem").first().getAttribute("aria-setsize");
  expect(await loaded()).toBe("500");

  await transcript.evaluate((list) => list.scrollTo({ top: 0 }));
  await expect.poll(loaded).toBe("1000");
  await transcript.getByText("line 2501.").waitFor();
  company.release("go");
  await expect.poll(loaded).toBe("1001");
  expect(await transcript.getByText("line 2501.").count()).toBe(1);
  await button(page, "Latest").click();
  await transcript.getByText("the last word").waitFor();

  await page.keyboard.type("/LINE 7.");
  await expect.poll(() => region(page, "Matches").locator("mark").allInnerTexts()).toEqual(["line 7."]);
});

test("the page says when the app is away, and then shows each line once", async ({ app, company, page, open }) => {
  const script = `echo before; ${awaitRelease("go")}; echo meanwhile; sleep 600`;
  const task = await company.assign("Carry on", await company.hire("Ada", script));
  await open(`/tasks/${task.key}`);
  await region(page, "Transcript").getByText("before").waitFor();
  await app.kill();
  await page.getByText("Reconnecting").waitFor();
  expect(await button(page, "Stop").isDisabled()).toBe(true);

  company.release("go");
  await app.start();
  await page.getByText("Reconnecting").waitFor({ state: "detached" });
  await expect.poll(() => region(page, "Transcript").locator("p").allInnerTexts()).toEqual(["before", "meanwhile"]);
  await expect.poll(() => button(page, "Stop").isDisabled()).toBe(false);
});

test("hostile text stays text", async ({ app, company, page, open }) => {
  const tag = `<img src=x onerror="document.body.remove()">`;
  const hostile = [
    tag,
    "<script>document.body.remove()</script>",
    "[link](javascript:document.body.remove())",
    `![picture](${app.url}/beacon.png)`,
    "\u001b[31mred\u001b[0m",
  ].join("\n\n");
  writeFileSync(join(company.folder, "hostile"), `${hostile}\n`);
  const agent = await company.hire("<b>Ada</b>", "cat hostile; cat hostile >&2; exit 1");
  const task = await company.assign(tag, agent, { description: hostile });
  const expectOnlyText = async () => {
    expect(await page.locator("body :is(img, script, b, [href^='javascript' i])").count()).toBe(0);
    expect(await page.locator("body").innerText()).not.toContain("[31m");
  };

  await open("/tasks");
  await region(page, "Tasks").getByText("Blocked", { exact: true }).waitFor();
  await expectOnlyText();
  await region(page, "Tasks").getByRole("link", { name: task.key }).click();
  for (const name of ["Transcript", "Description", "Handoff", "End of standard error"]) {
    await region(page, name).getByText(tag).first().waitFor();
  }
  await expectOnlyText();
  await button(page, "Raw").click();
  await region(page, "Raw output").getByText("[link](javascript:").first().waitFor();
  await expectOnlyText();
});

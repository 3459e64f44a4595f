import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Task } from "@/api/records";
import { violations } from "./support/axe";
import { calls, gets, hireClaude, print, recorded } from "./support/claude";
import { awaitRelease, type foundCompany } from "./support/company";
import { button, region, test } from "./support/test";
import { unfold } from "./support/work";

async function firstRunOf(company: Awaited<ReturnType<typeof foundCompany>>, task: Task) {
  await expect.poll(() => company.runsOf(task)).toHaveLength(1);
  return (await company.runsOf(task))[0]?.id;
}

test("a long transcript opens at its end, reads backwards in place, and is searched whole", async ({
  company,
  page,
  open,
}) => {
  const script = `seq -f 'line %g.' 3000; ${awaitRelease("go")}; echo the last word`;
  const task = await company.assign("Count", await company.hire("Ada", script));
  await open(`/runs/${await firstRunOf(company, task)}`);
  const transcript = region(page, "Transcript");
  await transcript.getByText("line 3000.").waitFor();
  await page.reload();
  await transcript.getByText("line 3000.").waitFor();
  const loaded = () => transcript.getByRole("listitem").first().getAttribute("aria-setsize");
  expect(await loaded()).toBe("150");

  await transcript.evaluate((list) => list.scrollTo({ top: 0 }));
  await expect.poll(loaded).toBe("650");
  await transcript.getByText("line 2851.").waitFor();
  company.release("go");
  await expect.poll(loaded).toBe("651");
  expect(await transcript.getByText("line 2851.").count()).toBe(1);
  await button(page, "Latest").click();
  await transcript.getByText("the last word").waitFor();

  await page.keyboard.type("/LINE 7.");
  await expect.poll(() => region(page, "Matches").locator("mark").allInnerTexts()).toEqual(["line 7."]);
});

test("tool calls show how they went, and a run its usage", async ({ app, company, page, open }) => {
  const end = (lines: string[]) => lines.findIndex((line) => JSON.parse(line).type === "result");
  const [success, denied] = [recorded("success"), recorded("denied")];
  const script = [
    print(...success.slice(0, end(success)), ...denied.slice(0, end(denied))),
    print(calls("test", "go test ./..."), gets("test", "\u001b[31mFAIL\u001b[0m <b>parser</b>", true)),
    print(calls("push", "git push")),
    awaitRelease("go"),
    print(...success.slice(end(success))),
  ];
  const task = await company.assign("Write a note", await hireClaude(app, company, script.join("\n")));
  await open(`/tasks/${task.key}`);
  await page.getByRole("link", { name: "Open Run 1" }).click();
  await region(page, "Usage")
    .getByText(/\d tokens/)
    .first()
    .waitFor();
  for (const name of ["Bash cat note.txt Done", "Bash touch made.txt Denied", "Bash git push Running"]) {
    await button(page, name).waitFor();
  }
  await button(page, "Write /workspace/note.txt Done").click();
  expect(await region(page, "Input").locator("pre").innerText()).toBe("file_path: /workspace/note.txt\ncontent: hello");
  await button(page, "Bash go test ./... Failed").click();
  expect(await region(page, "Result").last().locator("pre").innerText()).toBe("FAIL <b>parser</b>");

  company.release("go");
  await button(page, "Bash git push Interrupted, effect unknown").waitFor();
  await expect
    .poll(() => region(page, "Usage").getByRole("definition").allInnerTexts())
    .toEqual(["300 tokens", "120 tokens", "60 tokens", "<$0.01"]);
  expect(await violations(page)).toEqual([]);
});

test("a flood keeps the transcript at its end, and a match leads to its place in it", async ({
  company,
  page,
  open,
}) => {
  const script = `echo ready; ${awaitRelease("go")}; seq -f 'line %g.' 12000`;
  const task = await company.assign("Count", await company.hire("Ada", script));
  await open(`/runs/${await firstRunOf(company, task)}`);
  const transcript = region(page, "Transcript");
  await transcript.getByText("ready").waitFor();
  company.release("go");
  await transcript.getByText("line 12000.").waitFor();

  await page.keyboard.type("/line 700.");
  await button(page, "Show in place").click();
  const found = transcript.locator("[aria-current]");
  expect(await found.innerText()).toBe("line 700.");
  await transcript.getByText("line 705.").waitFor();
  await expect.poll(async () => Math.abs(((await found.boundingBox())?.y ?? 0) - 400)).toBeLessThan(150);
  await expect
    .poll(async () => {
      await transcript.press("End");
      return Number(await transcript.getByRole("listitem").first().getAttribute("aria-setsize"));
    })
    .toBeGreaterThan(1000);

  await button(page, "Latest").click();
  await transcript.getByText("line 12000.").waitFor();
  await button(page, "Matches").click();
  await region(page, "Matches").getByText("line 700.").waitFor();
});

test("the page's policy refuses inline scripts, and images from elsewhere", async ({ company: _, page, open }) => {
  await open();
  const refused = await page.evaluateHandle(() => {
    const directives: string[] = [];
    document.addEventListener("securitypolicyviolation", (event) => directives.push(event.effectiveDirective));
    document.head.append(Object.assign(document.createElement("script"), { text: "document.body.remove()" }));
    document.body.insertAdjacentHTML("beforeend", `<img src="data:," onerror="document.body.remove()">`);
    new Image().src = URL.createObjectURL(new Blob());
    return directives;
  });
  await expect
    .poll(async () => (await refused.jsonValue()).sort())
    .toEqual(["img-src", "script-src-attr", "script-src-elem"]);
  expect(await page.locator("body").count()).toBe(1);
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
  await unfold(page, "Progress notes");
  for (const name of ["Conversation", "Progress notes", "End of standard error"]) {
    await region(page, name).getByText(tag).first().waitFor();
  }
  await expectOnlyText();
  await region(page, "Conversation").evaluate((list) => list.scrollTo(0, 0));
  await page.getByRole("article", { name: "Request" }).getByRole("paragraph").getByText("red").waitFor();
  await expectOnlyText();
  await page.getByRole("link", { name: "Open Run 1" }).click();
  await button(page, "Raw").click();
  await region(page, "Raw output").getByText("[link](javascript:").first().waitFor();
  await expectOnlyText();
});

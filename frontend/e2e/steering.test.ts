import { expect } from "vitest";
import type { Task } from "@/api/records";
import { expectAccessible } from "./support/axe";
import { hireClaude, print, says } from "./support/claude";
import { awaitRelease } from "./support/company";
import { button, region, test } from "./support/test";
import { textOf } from "./support/work";

const begins = JSON.stringify({ type: "system", subtype: "init", session_id: "one" });

/** Shell that reads a message, and notes it in the file "heard". */
const reads = `read -r line; echo "$line" >> heard; id=\${line##*'"uuid":"'}; id=\${id%%'"'*}\n`;

/** Shell that says what has become of the last message that it read. */
const reports = (state: string) => `echo '{"type":"command_lifecycle","state":"${state}","command_uuid":"'$id'"}'\n`;

const starts = reads + reports("queued") + reports("started") + print(begins, says("Working"));

test("a comment to a live run shows as sent, and as delivered once the CLI has taken it", async ({
  app,
  company,
  page,
  open,
}) => {
  const script = `${starts}${reads}${reports("queued")}${awaitRelease("go")}\n${reports("started")}sleep 600`;
  const task = await company.assign("Rename it", await hireClaude(app, company, script));
  await open(`/tasks/${task.key}`);
  await region(page, "Conversation").getByText("Working").waitFor();
  await page.getByLabel("New comment").fill("Keep the old flag");
  await page.keyboard.press("Enter");
  const comment = page.getByRole("article", { name: "Comment from You" });
  await comment.getByText("Sent").waitFor();
  await expect.poll(() => textOf(company.folder, "heard")).toContain("Keep the old flag");
  await expectAccessible(page);

  company.release("go");
  await comment.getByText("Delivered").waitFor();
  await page.getByText("Claude got your comment here.").waitFor();
  expect(await company.runsOf(task)).toMatchObject([{ status: "running" }]);
});

test.for(["Send now", "Interrupt"])("%s interrupts the turn", async (way, { app, company, page, open }) => {
  const script = `${starts}while read -r line; do echo "$line" >> heard; done`;
  const task = await company.assign("Rename it", await hireClaude(app, company, script));
  await open(`/tasks/${task.key}`);
  await region(page, "Conversation").getByText("Working").waitFor();
  await page.getByLabel("New comment").fill("Wrong database");
  if (way === "Interrupt") {
    await button(page, "Send").click();
    await expect.poll(() => textOf(company.folder, "heard")).toContain("Wrong database");
    expect(textOf(company.folder, "heard")).not.toContain('"interrupt"');
  }
  await button(page, way).click();
  await expect.poll(() => textOf(company.folder, "heard")).toContain('"interrupt"');
  await button(page, "Interrupt").waitFor({ state: "detached" });
});

test("a comment that a stopped run has not taken offers no interruption", async ({ app, company, page, open }) => {
  const task = await company.assign("Rename it", await hireClaude(app, company, `${starts}sleep 600`));
  await open(`/tasks/${task.key}`);
  await region(page, "Conversation").getByText("Working").waitFor();
  await app.call(`POST /tasks/${task.id}/comments`, { body: "Wrong database" });
  await button(page, "Interrupt").waitFor();
  await app.call(`POST /tasks/${task.id}/stop`);
  await region(page, "Status").getByText("Blocked", { exact: true }).waitFor();
  expect(await button(page, "Interrupt").count()).toBe(0);
});

test("a task's model and effort are picked from its CLI's list, and reach the CLI", async ({
  app,
  company,
  page,
  open,
}) => {
  const models = [
    { value: "large", displayName: "Large", supportedEffortLevels: ["low", "max"] },
    { value: "small", displayName: "Small", supportedEffortLevels: ["low"] },
  ];
  const script = `echo "$@" >> ${app.root}/arguments; read -r line; id=\${line##*'"request_id":"'}; id=\${id%%'"'*}
    echo '{"type":"control_response","response":{"request_id":"'$id'","response":${JSON.stringify({ models })}}}'
    while read -r line; do :; done`;
  const task = await company.assign("Think", await hireClaude(app, company, script), { status: "backlog" });
  await open(`/tasks/${task.key}`);
  await button(page, "Edit the model").click();
  await page.getByLabel("Model", { exact: true }).fill("small");
  const efforts = () => page.getByLabel("Effort").getByRole("option").allInnerTexts();
  await expect.poll(efforts).toEqual(["The default", "low"]);
  await page.getByLabel("Model", { exact: true }).fill("large");
  await page.getByLabel("Effort").selectOption("max");
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect.poll(() => app.call<Task>(`GET /tasks/${task.id}`)).toMatchObject({ model: "large", effort: "max" });
  await button(page, "Start").click();
  await expect.poll(() => textOf(app.root, "arguments")).toMatch(/--model=large.*--effort=max/);
});

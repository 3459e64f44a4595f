import { expect } from "vitest";
import type { Agent, Approval, Task } from "@/api/records";
import { violations } from "./support/axe";
import { asks, hireClaude, print } from "./support/claude";
import { awaitRelease } from "./support/company";
import { button, navLink, region, test } from "./support/test";
import { textOf } from "./support/work";

test("a question, a hire, a plan and a raise are answered in the inbox, and a manager looks at a blocked task first", async ({
  app,
  company,
  page,
  open,
}) => {
  const ada = await company.hire("Ada", awaitRelease("go"));
  const task = await company.assign("Ship the parser", ada, { budgetUsd: 5 });
  const runOf = async ({ id }: Agent) => (await app.call<Agent>(`GET /agents/${id}`)).currentRunId;
  await expect.poll(() => runOf(ada)).toBeTruthy();
  const ask = async (what: string, body: object, by = ada) =>
    app.call<Approval>(`POST /runs/${await runOf(by)}/${what}`, body);
  const question = await ask("questions", { question: "Which database?", options: ["SQLite", "Postgres"] });
  await ask("hires", {
    name: "Cy",
    role: "tester",
    reason: "Nobody tests.",
    connectorId: "codex_local",
    instructions: "Break it.",
  });
  await ask("plan", { plan: "First the **lexer**, then the rest." });
  await company.assign("Write the lexer", ada, { parentId: task.id });
  await ask("budget-request", { scope: "task", amount: 8, reason: "The grammar is large." });

  await open(`/tasks/${task.key}`);
  await region(page, "Conversation").getByText("The grammar is large.").waitFor();
  await region(page, "Conversation").evaluate((list) => list.scrollTo(0, 0));
  await page.getByRole("article", { name: "Which database?" }).getByLabel("Your answer").fill("It must be one file.");
  await navLink(page, "Inbox 4").click();
  const item = (name: string) => page.getByRole("article", { name });
  await item("Hire Cy").getByText("Break it.").waitFor();
  await item("Hire Cy").getByText("Not installed").waitFor();
  expect(await violations(page)).toEqual([]);
  await button(page, "SQLite").click();
  await expect
    .poll(() => app.call(`GET /approvals/${question.id}`))
    .toMatchObject({ answer: "SQLite\n\nIt must be one file." });

  await item("The plan").getByRole("link", { name: "Write the lexer" }).waitFor();
  await button(page, "Approve the plan").click();
  await page.getByLabel("New limit, in dollars").fill("2");
  await button(page, "Raise").click();
  await page.getByText("which is no raise").waitFor();
  await page.getByLabel("New limit, in dollars").fill("12.5");
  await button(page, "Raise").click();
  await expect.poll(() => app.call(`GET /tasks/${task.id}`)).toMatchObject({ budgetUsd: 12.5, needsPlan: false });

  await page.getByRole("link", { name: "Edit Cy before you approve" }).click();
  await button(page, "Edit Cy").click();
  await page.getByLabel("Fallback", { exact: true }).selectOption("Claude Code");
  await button(page, "Save").click();
  await region(page, "Agent").getByText("Claude Code").waitFor();
  await button(page, "Hire").click();
  await button(page, "Terminate Cy").click();
  await button(page, "Terminate").click();
  await navLink(page, "Inbox").click();
  await button(page, "Answered").click();
  await item("Which database?").getByText("It must be one file.").waitFor();
  await button(page, "Answered").click();

  const { id: workspaceId } = await company.add<{ id: string }>("workspaces", { localPath: app.folder("site") });
  const gate = `${company.folder}/looked`;
  const meg = await company.hire("Meg", `${awaitRelease(gate)}; echo Install the tool first.`);
  const bob = await company.add<Agent>("agents", {
    name: "Bob",
    reportsTo: meg.id,
    command: ["sh", "-c", `test -e ${gate}`],
  });
  const deploy = await company.assign("Deploy", bob, { workspaceId });
  await item("Deploy").getByText("Meg is looking at this first").waitFor();
  await expect.poll(() => runOf(meg)).toBeTruthy();
  await ask("resume-proposal", { reason: "The tool is there now." }, meg);
  company.release("looked");
  await region(page, "Advice").getByText("Install the tool first.").waitFor();
  await navLink(page, "Inbox 1").waitFor();
  await item("Deploy").getByRole("button", { name: "Resume as proposed" }).click();
  await expect.poll(() => app.call<Task>(`GET /tasks/${deploy.id}`)).toMatchObject({ status: "done" });
});

test("a tool call waits in the transcript with nothing of it hidden, also after a reload", async ({
  app,
  company,
  page,
  open,
}) => {
  const long = `echo ${"x".repeat(400)}\n# \u202e<b>**bold**</b>\u200b; rm -r build`;
  const script = asks("a", long) + asks("b", "make test") + print(JSON.stringify({ type: "result", result: "Done." }));
  const claude = await hireClaude(app, company, script);
  const task = await company.assign("Clean up", claude);
  await open(`/tasks/${task.key}?tab=transcript`);
  const transcript = region(page, "Conversation");
  await transcript.getByText("Waits for you").waitFor();
  await page.reload();
  await transcript.getByText("Waits for you").waitFor();
  expect(await transcript.locator("figure pre").textContent()).toBe(
    long.replace("\u202e", "‹202E›").replace("\u200b", "‹200B›"),
  );
  expect(await violations(page)).toEqual([]);
  await page.getByLabel("Why not?").fill("Keep the build");
  await button(page, "Deny").click();
  await transcript.getByText("Denied", { exact: true }).waitFor();

  await button(page, "Run 1 · Claude").click();
  await page
    .getByRole("article", { name: "Run make test" })
    .getByRole("button", { name: "Always for this agent" })
    .click();
  await region(page, "Task").getByText("Done").waitFor();
  expect(textOf(company.folder, "answers")).toMatch(/Keep the build.*\n.*"allow"/);

  await navLink(page, "Idle Claude").click();
  await region(page, "Always allowed").waitFor();
  await button(page, "Ask again about make test").click();
  await region(page, "Always allowed").waitFor({ state: "detached" });
  expect(await app.list(`/agents/${claude.id}/tool-rules`)).toEqual([]);
});

import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Agent, Company, Workspace } from "@/api/records";
import { expectAccessible } from "./support/axe";
import { asks, hireClaude } from "./support/claude";
import { button, navLink, region, test } from "./support/test";
import { rests } from "./support/work";

const bubblewrap = "/usr/bin/bwrap";
const missing = "bubblewrap is not installed";

const autonomyField = (page: Page) => page.getByLabel("Permissions");

test("without a sandbox new agents ask, and the page says why a sandboxed one will not run", async ({
  app,
  company,
  page,
  open,
}) => {
  await open("/agents");
  await button(page, "New agent").first().click();
  const form = page.getByRole("dialog");
  await form.getByText(missing).waitFor();
  expect(await autonomyField(page).inputValue()).toBe("ask");
  await page.getByLabel("Name").fill("Ada");
  await page.getByRole("radio", { name: "Your own program" }).check();
  await page.getByLabel("Command").fill("sh -c true");
  await autonomyField(page).selectOption("Sandboxed");
  await form.getByText(/will not start.*bubblewrap/).scrollIntoViewIfNeeded();
  await expectAccessible(page, "the agent form");
  await button(page, "Add agent").click();
  await form.waitFor({ state: "detached" });

  await company.add("agents", { name: "Cy", connectorId: "claude_local" });
  await page.getByRole("row", { name: /Cy.*Ask first/ }).waitFor();
  await page.getByRole("row", { name: /Ada.*Its runs will not start/ }).waitFor();
  expect(await page.getByRole("note").count()).toBe(0);
  await expectAccessible(page, "the list with a warning");
  await page.getByRole("table").getByRole("link", { name: "Ada" }).click();
  await region(page, "Now")
    .getByText(/will not start.*bubblewrap/)
    .waitFor();
  await expectAccessible(page, "the agent with a warning");

  await open("/settings");
  await region(page, "Sandbox").getByText(missing).scrollIntoViewIfNeeded();
  await expectAccessible(page, "the settings");
  app.install(bubblewrap);
  await region(page, "Sandbox").getByRole("button", { name: "Check again" }).click();
  await page.getByText("A sandbox starts on this computer").waitFor();
});

test("with a sandbox, a CLI and a team are sandboxed by default, and other programs are not", async ({
  app,
  page,
  open,
}) => {
  app.install(bubblewrap);
  await open();
  for (const [name, autonomy] of [
    ["Your own program", "ask"],
    ["ACP agent", "ask"],
    ["Claude Code", "sandboxed"],
  ]) {
    await page.getByRole("radio", { name }).check();
    expect(await autonomyField(page).inputValue(), name).toBe(autonomy);
  }
  await expectAccessible(page, "the first start");
  await button(page, "Start with a team").click();
  await page.getByLabel("Folder").fill(app.folder("site"));
  await page.getByLabel("Team").selectOption("Software team");
  await button(page, "Start").click();
  await button(page, "Launch a new goal").first().waitFor();
  const [company] = await app.list<Company>("/companies");
  const agents = await app.list<Agent>(`/companies/${company?.id}/agents`);
  expect(new Set(agents.map(({ autonomy }) => autonomy))).toEqual(new Set(["sandboxed", "read_only"]));
});

test("a stored agent is offered the sandbox until it has it or the person declines", async ({
  app,
  company,
  page,
  open,
}) => {
  app.install(bubblewrap);
  const hire = (name: string, autonomy: Agent["autonomy"]) =>
    company.add<Agent>("agents", { name, connectorId: "claude_local", autonomy });
  const claude = await hireClaude(app, company, asks("a", "make test"));
  const [ada, bob] = [await hire("Ada", "auto"), await hire("Bob", "auto")];
  await hire("Cy", "ask");
  await hire("Rita", "read_only");
  await company.hire("Script", "true");
  const offers = page.getByRole("button", { name: /^(Make it sandboxed|Sandbox \w+)$/ });

  await open(`/agents/${ada.id}`);
  await page.getByRole("note").getByText("In a sandbox, Ada").waitFor();
  await expectAccessible(page, "the agent with an offer");
  await offers.click();
  await region(page, "Agent")
    .getByText(/^Sandboxed/)
    .waitFor();
  await page.getByRole("note").waitFor({ state: "detached" });

  await company.assign("Clean up", claude);
  await open("/inbox");
  const call = page.getByRole("article", { name: "Run make test" });
  await call.getByRole("note").waitFor();
  await expectAccessible(page, "the tool call");
  await offers.click();
  await call.getByRole("note").waitFor({ state: "detached" });
  expect(await app.call(`GET /agents/${claude.id}`)).toMatchObject({ autonomy: "sandboxed" });
  await button(page, "Allow once").waitFor();

  await open("/agents");
  await expect.poll(() => offers.count()).toBe(2);
  await expectAccessible(page, "the list with an offer");
  await button(page, "Sandbox Cy").click();
  await page.getByRole("row", { name: /Cy.*Sandboxed/ }).waitFor();
  await button(page, "No thanks").click();
  await hire("Dee", "ask");
  await page.reload();
  await button(page, "Sandbox Dee").waitFor();
  expect(await offers.count()).toBe(1);
  expect(await app.call(`GET /agents/${bob.id}`)).toMatchObject({ autonomy: "auto" });
});

test("a workspace's sandbox is edited, and a refusal stands at its list", async ({ app, company, page, open }) => {
  const workspaces = () => app.list<Workspace>(`/companies/${company.id}/workspaces`);
  await open("/workspaces");
  const panel = region(page, "acme");
  await panel.getByText("What every sandbox allows").click();
  await panel.getByText("registry.npmjs.org").waitFor();
  await button(page, "Edit acme").click();
  const lists = [
    ["Allowed hosts", "localhost", "https://API.example.test/\n\nlocalhost:5432"],
    ["Readable paths", "data", "~/data"],
    ["Writable paths", "out", "~/out"],
  ] as const;
  for (const [label, refused, allowed] of lists) {
    await page.getByLabel(label).fill(refused);
    await button(page, "Save").click();
    await page.getByRole("alert").getByText(` has "${refused}"`).waitFor();
    await page.getByLabel(label).and(page.locator("[aria-invalid]:focus")).waitFor();
    if (label === "Readable paths") await expectAccessible(page, "the workspace form");
    await page.getByLabel(label).fill(allowed);
  }
  await button(page, "Save").click();
  await panel.getByText("Reaches api.example.test, localhost:5432").waitFor();
  await expectAccessible(page, "the workspace");

  await button(page, "Edit acme").click();
  await page.getByLabel("Writable paths").fill("");
  const [workspace] = await workspaces();
  await app.call(`PATCH /workspaces/${workspace?.id}`, { sandbox: { hosts: ["meanwhile.test"] } });
  await button(page, "Save").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await workspaces()).toMatchObject([{ sandbox: { hosts: ["meanwhile.test"], read: ["~/data"], write: [] } }]);
});

test("a refused host is allowed once, always or not at all, and holds up no run", async ({
  app,
  company,
  page,
  open,
}) => {
  app.install(bubblewrap);
  app.install("/usr/bin/curl");
  const script = "for name in once always never once; do curl -s http://$name.test/; done; true";
  const ada = await company.add<Agent>("agents", { name: "Ada", autonomy: "sandboxed", command: ["sh", "-c", script] });
  const task = await company.assign("Fetch the schema", ada);
  await rests(app, task, "done");

  await open(`/tasks/${task.key}`);
  await page.getByRole("article", { name: "Reach once.test from acme" }).waitFor();
  await navLink(page, "Inbox 3").click();
  const item = (host: string) => page.getByRole("article", { name: `Reach ${host}` });
  const answer = (host: string, name: string) => item(host).getByRole("button", { name });
  await item("never.test").getByRole("link", { name: "See the workspace acme" }).waitFor();
  await expectAccessible(page, "the inbox");
  await answer("once.test", "Allow once").click();
  await item("once.test").waitFor({ state: "detached" });
  await answer("always.test", "Allow once").focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await item("always.test").waitFor({ state: "detached" });

  await item("never.test").getByRole("link", { name: "See the run" }).click();
  await region(page, "Run").getByText("Yes", { exact: true }).waitFor();
  await expectAccessible(page, "the run");
  await button(page, "Deny").click();
  await navLink(page, "Inbox").click();
  await button(page, "Answered").click();
  await item("never.test").getByText("Denied").waitFor();
  await item("always.test").getByText("Always, for this workspace").waitFor();
  await item("always.test").getByRole("link", { name: "See the workspace acme" }).click();
  await region(page, "acme").getByText("Reaches always.test", { exact: true }).waitFor();
});

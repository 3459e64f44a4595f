import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import type { Agent, Connector } from "@/api/records";
import { patience } from "./support/app";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";

test("a connector shows its fix, and a further one gives runs a variable that the page never shows", async ({
  app,
  company,
  page,
  open,
}) => {
  const claude = await app.call<Connector>("GET /connectors/claude_local");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await open("/connectors");
  await button(page, `Copy ${claude.fixCommand}`).click();
  await page.getByText("Copied").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(claude.fixCommand);
  await region(page, claude.name).getByRole("button", { name: "Check again" }).click();
  await page.getByText(`${claude.name} is still not installed`).waitFor();

  const form = page.getByRole("dialog");
  await button(page, "New CLI set-up").click();
  await form.getByLabel("Name").fill("Scripts");
  await form.getByLabel("Command").fill("claude");
  await button(page, "Add").click();
  await page.getByRole("alert").getByText("must be the absolute path").waitFor();
  await form.getByLabel("Kind").selectOption("process");
  await button(page, "Add").click();

  await region(page, "Scripts").getByRole("button", { name: "Set a variable" }).click();
  await form.getByLabel("Name").fill("DEPLOY_KEY");
  await form.getByLabel("Value").fill("first-dummy");
  await button(page, "Save").click();
  await button(page, "Replace DEPLOY_KEY").click();
  expect(await form.getByLabel("Value").inputValue()).toBe("");
  await form.getByLabel("Value").fill("second-dummy");
  await button(page, "Save").click();
  await form.waitFor({ state: "detached" });
  expect(await page.content()).not.toContain("-dummy");
  expect(await violations(page)).toEqual([]);

  const connectorId = (await app.list<Connector>("/connectors")).at(-1)?.id;
  const ada = await company.add<Agent>("agents", {
    name: "Ada",
    connectorId,
    command: ["sh", "-c", "echo $DEPLOY_KEY > seen"],
  });
  await company.assign("Deploy", ada);
  await vi.waitFor(() => expect(readFileSync(join(company.folder, "seen"), "utf8")).toBe("second-dummy\n"), patience);

  await button(page, "Remove DEPLOY_KEY").click();
  await button(page, "Remove").click();
  await form.waitFor({ state: "detached" });
  expect(await app.call(`GET /connectors/${connectorId}`)).toMatchObject({ envNames: [] });
  await button(page, "Remove Scripts").click();
  await button(page, "Remove").click();
  await page.getByRole("alert").getByText("still used by Ada").waitFor();
  await app.call(`PATCH /agents/${ada.id}`, { connectorId: "process" });
  await button(page, "Remove").click();
  await page.getByText("Scripts").first().waitFor({ state: "detached" });
});

test("an ACP agent is hired with a command and an autonomy, whose limit is stated", async ({
  app,
  company,
  page,
  open,
}) => {
  const limit = "cannot stop what the agent does unasked";
  await open("/connectors");
  await region(page, "ACP agent").getByText(limit).waitFor();
  await open("/agents");
  await button(page, "New agent").first().click();
  await page.getByLabel("Name").fill("Grace");
  await page.getByRole("radio", { name: "ACP agent" }).check();
  await page.getByLabel("Command").fill("acme --acp");
  await page.getByLabel("Permissions").selectOption("read_only");
  await page.getByRole("dialog").getByText(limit).waitFor();
  await button(page, "Add agent").click();
  await page.getByRole("table").getByRole("link", { name: "Grace" }).click();
  await region(page, "Agent").getByText("acme --acp").waitFor();
  await region(page, "Agent").getByText(limit).waitFor();
  expect(await app.list<Agent>(`/companies/${company.id}/agents`)).toMatchObject([
    { connectorId: "acp", command: ["acme", "--acp"], autonomy: "read_only" },
  ]);
});

test("a CLI that is too old, and Gemini CLI's sign-in, come with their advice", async ({
  app,
  company,
  page,
  open,
}) => {
  const standIn = (name: string, script: string) => {
    const command = join(app.folder(name), name);
    writeFileSync(command, `#!/bin/sh\n${script}\n`, { mode: 0o700 });
    return app.call(`PATCH /connectors/${name}_local`, { command });
  };
  await standIn("codex", "echo 0.1.0");
  await standIn("gemini", '[ "$1" = --version ] && echo 9.0.0 || exit 41');
  await company.add<Agent>("agents", { name: "Gem", connectorId: "gemini_local" });
  const [tooOld, useKey] = ["Codex 0.1.0 is too old", "Use Gemini API Key"];

  await open("/connectors");
  await region(page, "Codex").getByText(tooOld).waitFor();
  await button(page, "Copy npm install -g @openai/codex").waitFor();
  await region(page, "Gemini CLI").getByText(useKey).waitFor();
  await open("/dashboard");
  await page.getByRole("status").getByText(useKey).waitFor();
  await open("/agents");
  await button(page, "New agent").first().click();
  await page.getByRole("dialog").getByText(tooOld).waitFor();
  await page.getByRole("dialog").getByText(useKey).waitFor();
});

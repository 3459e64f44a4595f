import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";

test("an outage shows as a banner that goes by itself, and what was typed is kept", async ({
  app,
  company,
  page,
  open,
}) => {
  await open("/settings");
  await page.getByLabel("Mission").fill("Ship it");
  const holder = spawn("sqlite3", ["-init", "/dev/null", join(app.root, "data", "agentco.db")]);
  onTestFinished(() => void holder.kill());
  holder.stdin.write(".timeout 60000\nBEGIN IMMEDIATE;\nSELECT 'held';\n");
  await once(holder.stdout, "data");

  const save = region(page, "Company").getByRole("button", { name: "Save" });
  await save.click();
  const banner = page.getByRole("status").getByText("locked by another program");
  await banner.waitFor();
  await region(page, "Company").getByRole("alert").getByText("Reference").waitFor();
  holder.stdin.end();
  await banner.waitFor({ state: "detached" });
  await save.click();
  await expect.poll(() => app.call(`GET /companies/${company.id}`)).toMatchObject({ mission: "Ship it" });

  await button(page, "Back up now").click();
  await region(page, "Backups").getByRole("listitem").filter({ hasText: "By hand" }).getByRole("button").click();
  const [backup] = (await app.list<{ kind: string; path: string }>("/backups")).filter(({ kind }) => kind === "manual");
  await page.getByText(`agentco restore ${backup?.path}`).waitFor();
});

test("a webhook's address proposes its format, and the form says where its links open", async ({
  app,
  company: _,
  page,
  open,
}) => {
  await open("/settings");
  await button(page, "New webhook").click();
  const dialog = page.getByRole("dialog");
  // These are only typed. What is saved is on loopback.
  for (const [address, format] of [
    ["https://ntfy.sh/dummy", "ntfy"],
    ["https://discord.com/api/webhooks/1/dummy", "discord"],
    ["https://hooks.slack.com/services/T0/B0/dummy", "slack"],
    ["http://127.0.0.1/dummy", "json"],
  ] as const) {
    await dialog.getByLabel("Address").fill(address);
    expect(await dialog.getByLabel("Format").inputValue()).toBe(format);
  }
  await dialog.getByLabel("Format").selectOption("ntfy");
  const warning = dialog.getByText("only on this computer");
  await warning.waitFor();
  expect(await violations(page)).toEqual([]);
  await app.call("PATCH /settings", { publicUrl: "https://agents.example" });
  await warning.waitFor({ state: "detached" });
  await button(page, "Add webhook").click();
  await region(page, "Webhooks").getByText("ntfy · Needs you").waitFor();
  await dialog.waitFor({ state: "detached" });
});

test("a webhook is added, tested, edited and paused", async ({ app, company: _, page, open }) => {
  let status = 500;
  const receiver = createServer((_, response) => response.writeHead(status).end()).listen(0, "127.0.0.1");
  onTestFinished(() => void receiver.close());
  await once(receiver, "listening");
  await open("/settings");
  await button(page, "New webhook").click();
  await page.keyboard.type(`http://127.0.0.1:${(receiver.address() as AddressInfo).port}/\n`);
  await page.getByRole("dialog").getByText("whsec_").waitFor();
  await button(page, "Done").click();

  const webhooks = region(page, "Webhooks");
  await webhooks.getByRole("button", { name: "Test" }).click();
  const failure = webhooks.getByText("it answered 500");
  await failure.waitFor();
  expect(await violations(page)).toEqual([]);
  await webhooks.getByRole("button", { name: "Deliveries" }).click();
  await page
    .getByRole("dialog")
    .getByText(/it answered 500.*next attempt/)
    .waitFor();
  status = 200;
  await page.getByRole("dialog").getByText("Delivered").waitFor();
  await button(page, "Close").click();
  await webhooks.waitFor();
  await failure.waitFor({ state: "detached" });
  await webhooks.getByRole("button", { name: "Edit" }).click();
  await page.getByRole("checkbox", { name: "Done" }).uncheck();
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await expect.poll(() => app.list("/webhooks")).toMatchObject([{ events: ["needs_you"] }]);
  await webhooks.getByRole("button", { name: "Pause" }).click();
  await webhooks.getByText("Paused").waitFor();
});

import { expect } from "vitest";
import type { Agent, Task } from "@/api/records";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";

test("a failed task shows its cause and handoff in the inbox, and another agent finishes it", async ({
  company,
  page,
  open,
}) => {
  const task = await company.assign("Deploy", await company.hire("Ada", "echo 'no such target' >&2; exit 3"));
  await company.hire("Bob", "true");
  await open("/inbox");
  await page.getByRole("link", { name: "Inbox 1" }).waitFor();
  await region(page, "Cause").getByText("Exit code 3", { exact: true }).waitFor();
  expect(await region(page, "End of standard error").innerText()).toBe("no such target");
  await region(page, "Progress notes").getByRole("heading", { name: "Why the last run ended" }).waitFor();
  expect(await violations(page)).toEqual([]);

  await button(page, "Resume with another agent").click();
  await page.getByRole("dialog").getByRole("combobox").selectOption("Bob");
  await page.getByRole("dialog").getByRole("button", { name: "Resume" }).click();
  await page.getByText("Nothing waits for you").waitFor();
  await page.getByRole("link", { name: "Inbox", exact: true }).waitFor();
  await expect.poll(() => company.runsOf(task)).toMatchObject([{ agentName: "Bob", status: "succeeded" }, {}]);
});

test("the inbox holds only what needs the person, and each item is mended in place", async ({
  app,
  company,
  page,
  open,
}) => {
  const [ada, bob] = [await company.hire("Ada", "true"), await company.hire("Bob", "true")];
  await app.call(`PATCH /agents/${ada.id}`, { status: "paused" });
  const unassigned = await company.assign("Unassigned", undefined, { status: "todo" });
  await company.assign("Held up", ada, { blockerIds: [unassigned.id] });
  await company.assign("Reviewed", bob, { status: "in_review" });
  await company.assign("Starts by itself", bob, { blockerIds: [unassigned.id] });
  const cy = await company.add<Agent>("agents", { name: "Cy", connectorId: "codex_local" });
  await open("/inbox");
  await page.getByRole("link", { name: "Inbox 4", exact: true }).waitFor();
  expect(await violations(page)).toEqual([]);
  const item = (name: string) => page.getByRole("article", { name });

  await item("Codex").getByText("npm install").waitFor();
  await button(page, "Check again").click();
  await page.getByText("is still not installed").waitFor();
  await app.call(`PATCH /agents/${cy.id}`, { status: "terminated" });

  await item("Unassigned").getByLabel("Assign to").selectOption("Bob");
  await item("Unassigned").getByRole("button", { name: "Assign" }).click();
  await button(page, "Resume agent").click();
  await button(page, "Accept").click();
  await page.getByText("Nothing waits for you").waitFor();
  await expect.poll(() => app.list<Task>(`/companies/${company.id}/tasks?status=done`)).toHaveLength(4);

  await app.call(`PATCH /companies/${company.id}`, { status: "paused" });
  await button(page, "Resume company").click();
  await page.getByText("Nothing waits for you").waitFor();
});

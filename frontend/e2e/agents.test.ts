import { expect } from "vitest";
import type { Agent } from "@/api/records";
import { violations } from "./support/axe";
import { awaitRelease } from "./support/company";
import { button, region, test } from "./support/test";

test("an agent is added and edited, and its command keeps its arguments", async ({ app, company, page, open }) => {
  const agents = () => app.list<Agent>(`/companies/${company.id}/agents`);
  await open("/agents");
  await button(page, "New agent").first().click();
  await page.getByLabel("Name").fill("Ada");
  await page.getByRole("radio", { name: "Your own program" }).check();
  await page.getByLabel("Command").fill(`sh -c "echo 'a b'`);
  await button(page, "Add agent").click();
  await page.getByRole("alert").getByText("Close the quote").waitFor();
  await page.getByLabel("Command").fill(`sh -c "echo 'a b'\necho $HOME"`);
  await button(page, "Add agent").click();

  await page.getByRole("table").getByRole("link", { name: "Ada" }).click();
  await button(page, "Edit Ada").click();
  const [ada] = await agents();
  await app.call(`PATCH /agents/${ada?.id}`, { instructions: "Set elsewhere" });
  await page.getByLabel("Role").fill("tester");
  await button(page, "Save").click();
  await region(page, "Agent").getByText("tester").waitFor();
  expect(await agents()).toMatchObject([
    {
      role: "tester",
      autoResume: true,
      instructions: "Set elsewhere",
      command: ["sh", "-c", "echo 'a b'\necho $HOME"],
    },
  ]);
});

test("an agent's page follows its work, and pauses, limits, terminates and removes it", async ({
  app,
  company,
  page,
  open,
}) => {
  const ada = await company.hire("Ada", `echo Reading the parser; ${awaitRelease("go")}`);
  const task = await company.assign("Fix the parser", ada);
  await open(`/agents/${ada.id}`);
  const now = region(page, "Now");
  await now.getByRole("link", { name: `${task.key} Fix the parser` }).waitFor();
  await now.getByText("Reading the parser").waitFor();
  expect(await page.getByRole("link", { name: "Open in Tasks" }).getAttribute("href")).toContain(
    `/tasks?assignee=${ada.id}`,
  );
  expect(await violations(page)).toEqual([]);

  await button(page, "Remove Ada").click();
  await button(page, "Remove").click();
  await page.getByRole("alert").getByText(`Ada is working on ${task.key}`).waitFor();
  await button(page, "Cancel").click();
  await button(page, "Pause Ada").click();
  await now.getByText("Paused").waitFor();

  await button(page, "Edit limits").click();
  await page.getByLabel("Time limit").fill("90");
  await page.getByLabel("Conversation runs").fill("5");
  await page.getByLabel("Resume an interrupted task").check();
  await button(page, "Save").click();
  await region(page, "Limits").getByText("1h 30m").waitFor();
  expect(await app.call(`GET /agents/${ada.id}`)).toMatchObject({
    timeLimitSeconds: 5400,
    idleLimitSeconds: 1800,
    sessionMaxRuns: 5,
    sessionMaxTokens: null,
    autoResume: true,
  });

  await button(page, "Terminate Ada").click();
  await button(page, "Terminate").click();
  await region(page, "Runs")
    .getByRole("link", { name: /Stopped.*Usage unknown/ })
    .waitFor();
  await region(page, "Tasks").getByText("Blocked").waitFor();
  await button(page, "Remove Ada").click();
  await button(page, "Remove").click();
  await page.getByText("No agents yet").waitFor();
});

import { expect } from "vitest";
import type { Project } from "@/api/records";
import { violations } from "./support/axe";
import { button, navLink, region, tabLink, test } from "./support/test";

test("goals and projects are made and edited here, and their progress follows the tasks", async ({
  app,
  company,
  page,
  open,
}) => {
  const ada = await company.hire("Ada", "true");
  await open("/goals");
  await button(page, "New goal").first().click();
  await page.getByLabel("Title").fill("Launch");
  await button(page, "Add goal").click();
  await button(page, "Add a goal below Launch").click();
  await page.getByLabel("Title").fill("Be fast");
  await button(page, "Add goal").click();
  await button(page, "Edit Launch").click();
  await page.getByLabel("Part of").selectOption({ label: "Be fast" });
  await button(page, "Save").click();
  await page.getByRole("alert").getByText("Launch → Be fast → Launch").waitFor();
  await button(page, "Cancel").click();

  await navLink(page, "Projects").click();
  await button(page, "New project").first().click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Name").fill("Cache");
  await form.getByLabel("Goal").selectOption({ label: "Be fast" });
  await form.getByLabel("Lead").selectOption({ label: "Ada" });
  await form.getByLabel("Target date").fill("2020-03-01");
  await button(page, "Add project").click();
  await page.getByRole("row", { name: /Cache.*Ada.*Mar 1, 2020 · late.*No tasks/ }).waitFor();
  const projectId = (await app.list<Project>(`/companies/${company.id}/projects`))[0]?.id;
  const later = await company.assign("Measure", undefined, { projectId });
  await company.assign("Build", ada, { projectId });
  await page.getByText("1 of 2").waitFor();

  await tabLink(page, "Goals").click();
  const launch = page.getByRole("row").filter({ has: button(page, "Launch") });
  await launch.getByText("1 of 2").waitFor();
  await app.call(`PATCH /tasks/${later.id}`, { status: "done" });
  await launch.getByText("2 of 2").waitFor();
  expect(await violations(page)).toEqual([]);
  await button(page, "Remove Be fast").click();
  await button(page, "Remove").click();
  await launch.getByText("No tasks").waitFor();

  await navLink(page, "Projects").click();
  await page.getByRole("link", { name: "Cache" }).click();
  await region(page, "Tasks").getByText("Measure").waitFor();
  expect(await page.getByRole("link", { name: "Open in Tasks" }).getAttribute("href")).toContain(
    `/tasks?project=${projectId}`,
  );
  await button(page, "Edit Cache").click();
  await form.getByLabel("Target date").fill("");
  await button(page, "Save").click();
  await region(page, "Project").getByText("None").waitFor();
  await button(page, "Remove Cache").click();
  await button(page, "Remove").click();
  await page.getByText("No projects yet").waitFor();
});

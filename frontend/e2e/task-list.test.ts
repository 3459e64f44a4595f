import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Task } from "@/api/records";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";

const listedKeys = async (page: Page) =>
  (await region(page, "Tasks").getByRole("link").allInnerTexts()).map((text) => text.match(/ACME-\d+/)?.[0]);

async function choose(page: Page, bar: "first" | "last", menu: string, choice: string) {
  await button(page, menu)[bar]().click();
  await page.getByRole("menuitemradio", { name: choice, exact: true }).click();
}

test("filters live in the address, outlast a reload and a visit, and stay on their screen", async ({
  company,
  page,
  open,
}) => {
  const { id: projectId } = await company.add<{ id: string }>("projects", { name: "Shop" });
  await company.assign("Cart & totals", undefined, { projectId, priority: "high" });
  await company.assign("Cart icon", undefined, { projectId });
  await company.assign("Footer", undefined, { projectId, priority: "high" });
  await company.assign("Cart elsewhere", undefined, { priority: "high" });
  await open(`/tasks?project=${projectId}`);
  await expect.poll(() => listedKeys(page)).toEqual(["ACME-3", "ACME-2", "ACME-1"]);
  await choose(page, "first", "Priority", "High");
  await page.getByLabel("Filter by text").fill("cart & tot");
  await expect.poll(() => listedKeys(page)).toEqual(["ACME-1"]);

  await page.reload();
  await region(page, "Tasks").getByRole("link").click();
  await region(page, "Task").waitFor();
  expect(page.url()).not.toContain("?");
  await page.goBack();
  await button(page, "Project: Shop").waitFor();
  expect(await page.getByLabel("Filter by text").inputValue()).toBe("cart & tot");
  await choose(page, "first", "Status", "Done");
  await button(page, "Show all tasks").click();
  await expect.poll(() => listedKeys(page)).toHaveLength(4);
});

test("a bulk action takes a range by keyboard or mouse, and names each task that it failed on", async ({
  app,
  company,
  page,
  open,
}) => {
  const tasks = () => app.list<Task>(`/companies/${company.id}/tasks`);
  await company.assign("One");
  await company.assign("Two", await company.hire("Ada", "sleep 600"));
  await company.assign("Three");
  await company.assign("Four");
  await open("/tasks");
  await region(page, "Tasks").getByText("In progress").waitFor();
  await region(page, "Tasks").getByRole("link", { name: "Four" }).press("x");
  await page.keyboard.press("Shift+ArrowDown");
  await choose(page, "last", "Priority", "Urgent");
  await expect
    .poll(async () => (await tasks()).map(({ priority }) => priority))
    .toEqual(["medium", "medium", "urgent", "urgent"]);

  await button(page, "Clear the selection").click();
  await page.getByLabel("Select ACME-3").click();
  await page.getByLabel("Select ACME-1").click({ modifiers: ["Shift"] });
  expect(await violations(page)).toEqual([]);
  await button(page, "Remove").click();
  await page.getByRole("dialog", { name: "Remove 3 tasks?" }).getByRole("button", { name: "Remove" }).click();
  const report = page.getByRole("dialog", { name: "1 of 3 tasks could not be removed" });
  await report.getByText("ACME-2 is being worked on. Stop it first.").waitFor();
  expect(await tasks()).toMatchObject([{ title: "Two" }, { title: "Four" }]);

  await button(page, "Close").click();
  await region(page, "Selection").getByText("1 of 2 selected").waitFor();
  await button(page, "Stop").click();
  await page.getByRole("dialog", { name: "Stop 1 task?" }).getByRole("button", { name: "Stop" }).click();
  await region(page, "Tasks").getByText("Blocked", { exact: true }).waitFor();
  await button(page, "Resume").click();
  await region(page, "Tasks").getByText("In progress").waitFor();
});

import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Task } from "@/api/records";
import { violations } from "./support/axe";
import { button, region, test } from "./support/test";

const card = (page: Page, column: string, title: string) => region(page, column).getByRole("link", { name: title });

async function drag(page: Page, from: string, title: string, to: string) {
  await card(page, from, title).hover();
  await page.mouse.down();
  const box = await page.getByRole("heading", { name: to }).boundingBox();
  if (!box) throw new Error(`There is no column ${to}.`);
  await page.mouse.move(box.x + box.width / 2, box.y + 100, { steps: 5 });
  await page.locator("[data-column].border-accent", { hasText: to }).waitFor();
  await page.mouse.up();
  // The library swallows clicks for a moment after a drop.
  await page.waitForFunction(() => new Promise((done) => setTimeout(done, 60, true)));
}

test("a drop on In progress asks for an agent, and a running task moves only once its stop is agreed", async ({
  company,
  page,
  open,
}) => {
  await company.hire("Ada", "sleep 600");
  const task = await company.assign("Fix the parser");
  await open("/tasks?view=board");
  await drag(page, "Backlog", task.title, "In progress");
  await page.getByRole("dialog").getByLabel("Agent").selectOption("Ada");
  await button(page, "Start").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await drag(page, "In progress", task.title, "Backlog");
  await button(page, "Cancel").click();
  await card(page, "In progress", task.title).waitFor();
  expect(await company.runsOf(task)).toMatchObject([{ endedAt: null }]);

  await drag(page, "In progress", task.title, "Backlog");
  await button(page, "Stop and move").click();
  await card(page, "Backlog", task.title).waitFor();
  await expect.poll(() => company.runsOf(task)).toMatchObject([{ status: "stopped" }]);
});

test("a card moves by keyboard, and goes back with the reason when the move is refused", async ({
  app,
  company,
  page,
  open,
}) => {
  const task = await company.assign("Write the notes");
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await open("/tasks?view=board");
  await card(page, "Backlog", task.title).focus();
  expect(await violations(page)).toEqual([]);
  await press("Space", "ArrowRight", "Escape", "Space", "ArrowRight", "ArrowRight", "ArrowRight", "Space");
  await expect.poll(() => app.call<Task>(`GET /tasks/${task.id}`)).toMatchObject({ status: "in_review" });
  await card(page, "In review", task.title).and(page.locator(":focus")).waitFor();

  await page.route(`**/tasks/${task.id}`, (route) =>
    route.continue(route.request().method() === "PATCH" ? { postData: { status: "in_progress" } } : {}),
  );
  await press("Space", "ArrowRight", "Space");
  await page.getByText(`${task.key} was not moved. The status cannot be set to In progress.`).waitFor();
  await card(page, "In review", task.title).waitFor();
  expect(await card(page, "Blocked", task.title).count()).toBe(0);
});

test("a column counts the tasks that it has not read, and claims no total under a filter", async ({
  company,
  page,
  open,
}) => {
  for (let n = 1; n <= 205; n++) await company.assign(`Chore ${n}`);
  await open("/tasks?view=board");
  await page.getByRole("heading", { name: "Backlog 205", exact: true }).waitFor();
  expect(await region(page, "Backlog").getByRole("link").count()).toBeLessThan(40);
  await page.getByLabel("Filter by text").fill("chore");
  await page.getByRole("heading", { name: "Backlog 50+", exact: true }).waitFor();
});

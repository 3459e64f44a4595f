import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import type { Task } from "@/api/records";
import { button, test } from "./support/test";
import { isolate, rests, textOf } from "./support/work";

/** Stops the page's date, so that a busy computer cannot make a pause longer. Returns what lets some time pass. */
async function stopTime(page: Page) {
  let now = Date.now();
  await page.clock.setFixedTime(now);
  return async (ms: number) => {
    now += ms;
    await page.clock.setFixedTime(now);
  };
}

/** Rests the pointer on a button until that takes clicks, and returns the place. */
async function aim(page: Page, target: Locator) {
  await target.hover();
  const box = await target.boundingBox();
  if (!box) throw new Error("The button is not drawn.");
  const place = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  await page.mouse.move(place.x, place.y);
  return place;
}

async function comesTo(target: Locator, { x, y }: { x: number; y: number }) {
  const isThere = async () => {
    const box = await target.boundingBox();
    return box !== null && x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;
  };
  await expect.poll(isThere).toBe(true);
  // A person's pause counts from the frame that shows it.
  await target.evaluate(() => new Promise(requestAnimationFrame));
}

const ignored = (page: Page) => page.getByText("that click did nothing").waitFor();

test.for([
  { name: "Accept and merge", status: "done", pause: 170 },
  { name: "Accept and merge", status: "done", pause: 520 },
  { name: "Cancel task", status: "cancelled", pause: 520 },
] as const)(
  "a second click on $name after $pause ms leaves the next card alone",
  async ({ name, status, pause }, { app, company, page, open }) => {
    await isolate(app, company, { "menu.txt": "tea\n" });
    const ada = await company.hire("Ada", 'echo work > "$AGENTCO_TASK_ID"');
    const tasks = [await company.assign("One", ada), await company.assign("Two", ada)];
    for (const task of tasks) await rests(app, task, "in_review");
    await open("/inbox");
    await page.getByRole("link", { name: "See the changes" }).nth(1).waitFor();
    const top = await page.getByRole("article").first().getAttribute("aria-label");
    const [first, next] = (top?.includes("One") ? tasks : [...tasks].reverse()) as [Task, Task];
    const on = ({ key }: Task) => page.getByRole("article", { name: key }).getByRole("button", { name });

    const place = await aim(page, on(first));
    const pass = await stopTime(page);
    await page.mouse.click(place.x, place.y);
    await comesTo(on(next), place);
    await pass(pause);
    await page.mouse.click(place.x, place.y);
    await ignored(page);
    await rests(app, first, status);
    await rests(app, next, "in_review");
    expect(textOf(company.folder, next.id)).toBeUndefined();

    await pass(1000);
    await on(next).click();
    await rests(app, next, status);
    expect(textOf(company.folder, next.id)).toBe(status === "done" ? "work\n" : undefined);
  },
);

test("a card that a live update moves takes no click that was on its way to another", async ({
  app,
  company,
  page,
  open,
}) => {
  const tasks = [];
  for (const title of ["One", "Two"]) tasks.push(await company.assign(title, undefined, { status: "in_review" }));
  await open("/inbox");
  await button(page, "Accept").nth(1).waitFor();
  const top = await page.getByRole("article").first().getAttribute("aria-label");
  const [first, next] = (top?.includes("One") ? tasks : [...tasks].reverse()) as [Task, Task];
  const place = await aim(page, button(page, "Accept").first());
  await page.mouse.move(place.x + 300, place.y + 300);

  await stopTime(page);
  await app.call(`PATCH /tasks/${first.id}`, { status: "cancelled" });
  await comesTo(page.getByRole("article", { name: next.key }).getByRole("button", { name: "Accept" }), place);
  await page.mouse.click(place.x, place.y);
  await ignored(page);
  await rests(app, next, "in_review");
});

test("a button that takes the place of the one just clicked takes no second click", async ({
  app,
  company,
  page,
  open,
}) => {
  const ada = await company.hire("Ada", "true");
  await open(`/agents/${ada.id}`);
  const place = await aim(page, button(page, "Pause Ada"));
  await stopTime(page);
  await page.mouse.click(place.x, place.y);
  await comesTo(button(page, "Resume Ada"), place);
  await page.mouse.click(place.x, place.y);
  await ignored(page);
  expect(await app.call(`GET /agents/${ada.id}`)).toMatchObject({ status: "paused" });
});

test("a dialog's button that opens under the pointer takes no click, and a key that is held presses once", async ({
  app,
  company,
  page,
  open,
}) => {
  await company.add("goals", { title: "Grow" });
  await open("/goals");
  await button(page, "Remove Grow").click();
  const place = await aim(page, button(page, "Remove"));
  await page.keyboard.press("Escape");

  const pass = await stopTime(page);
  await button(page, "Remove Grow").focus();
  await page.keyboard.down("Enter");
  await comesTo(button(page, "Remove"), place);
  await button(page, "Remove").focus();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await page.mouse.click(place.x, place.y);
  await ignored(page);
  expect(await app.list(`/companies/${company.id}/goals`)).toHaveLength(1);

  await pass(1000);
  await button(page, "Remove").click();
  await expect.poll(() => app.list(`/companies/${company.id}/goals`)).toHaveLength(0);
});

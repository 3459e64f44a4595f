import type { Page } from "playwright-core";
import { expect } from "vitest";
import { expectAccessible, violations } from "./support/axe";
import { asks, hireClaude } from "./support/claude";
import { overflowing, phone, showKeyboard, tooSmall } from "./support/phone";
import { test as base, button, navLink, region } from "./support/test";
import { isolate, tab, textOf } from "./support/work";

const test = base.extend<{ device: typeof phone }>({ device: phone });

const longTitle = "Keep the shopping cart when the session token is refreshed in the background";

async function expectFits(page: Page, what: string) {
  await expect.poll(() => page.getByText("Loading", { exact: true }).count()).toBe(0);
  expect.soft(await overflowing(page), what).toEqual([]);
  expect.soft(await tooSmall(page), what).toEqual([]);
}

test("a task is written, its diff commented on, sent back and accepted, all by touch", async ({
  app,
  company,
  page,
  open,
}) => {
  await isolate(app, company, { "menu.txt": "tea\n" });
  await company.hire("Ada", `echo ${"coffee_".repeat(40)} >> menu.txt`);
  await open("/tasks");
  await page.getByRole("navigation", { name: "Main" }).getByRole("button", { name: "New task" }).tap();
  await page.getByLabel("Title").fill(longTitle);
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Attach a photo or a file").tap();
  await (await choosing).setFiles({ name: "order.txt", mimeType: "text/plain", buffer: Buffer.from("coffee") });
  await expectFits(page, "a new task");
  await showKeyboard(page, 336);
  const create = await button(page, "Create task").boundingBox();
  expect(create && create.y + create.height).toBeLessThanOrEqual(844 - 336);
  await button(page, "Create task").tap();
  await showKeyboard(page, 0);
  const row = page.getByRole("link", { name: longTitle });
  await row.getByText("In review").waitFor();
  await expectFits(page, "the list");
  await row.tap();

  const box = page.getByLabel("New comment");
  await box.tap();
  await showKeyboard(page, 336);
  await page.keyboard.type("One\nTwo");
  expect(await box.inputValue()).toBe("One\nTwo");
  const send = await button(page, "Comment").boundingBox();
  expect(send && send.y + send.height).toBeLessThanOrEqual(844 - 336);
  await button(page, "Comment").tap();
  await showKeyboard(page, 0);
  await region(page, "Conversation").getByText("One Two").waitFor();
  await expectFits(page, "the conversation");
  await expectAccessible(page, "the conversation");

  await tab(page, "Changes").tap();
  const line = await region(page, "Changed files").getByText("coffee_").boundingBox();
  if (!line) throw new Error("The line is not drawn.");
  await page.touchscreen.tap(line.x + line.width / 2, line.y + line.height / 2);
  await page.getByRole("textbox", { name: "Comment on line 2" }).fill("Too much coffee.");
  await button(page, "Add comment").tap();
  await page.getByText("1 comment not sent yet").waitFor();
  await expectFits(page, "the diff");
  expect(await violations(page)).toEqual([]);
  await button(page, "Send back with them").tap();
  await page.getByRole("button", { name: "Comment on line 3 of menu.txt" }).waitFor();
  await tab(page, "Details").tap();
  await region(page, "Attachments").getByText("order.txt").waitFor();
  await expectFits(page, "the details");

  await button(page, "Accept and merge").tap();
  await region(page, "Status").getByText("Done", { exact: true }).waitFor();
  expect(textOf(company.folder, "menu.txt")?.split("\n")).toHaveLength(4);
});

test("a call is allowed on a run's page, and every screen fits from 360 px up", async ({
  app,
  company,
  page,
  open,
}) => {
  const goal = await company.add<{ id: string }>("goals", { title: longTitle });
  const project = await company.add<{ id: string }>("projects", { name: longTitle, goalId: goal.id });
  const claude = await hireClaude(app, company, `${asks("call", `echo ${"long_".repeat(40)}`)} sleep 600`);
  const task = await company.assign(longTitle, claude, { projectId: project.id });
  await open(`/tasks/${task.key}`);
  await button(page, "Allow once").waitFor();
  await expectFits(page, "an approval");
  await page.getByRole("link", { name: /^Open Run/i }).tap();
  await tab(page, "Transcript").waitFor();
  await button(page, "Allow once").waitFor();
  await expectFits(page, "a run");
  await button(page, "Allow once").tap();
  await expect.poll(() => textOf(company.folder, "answers")).toContain('"allow"');

  await page.getByRole("navigation", { name: "Main" }).getByRole("button", { name: "More" }).tap();
  await button(page, "Stop everything").waitFor();
  await expectFits(page, "the drawer");
  expect(await violations(page)).toEqual([]);
  await navLink(page, "Agents").tap();
  await page.getByRole("dialog").waitFor({ state: "hidden" });

  const screens = `dashboard inbox activity digest channels org goals projects routines documents costs operations
    skills workspaces connectors secrets settings new-company agents/${claude.id} projects/${project.id} agents`;
  for (const screen of screens.split(/\s+/)) {
    const left = await page.locator("main h1").elementHandle();
    await page.evaluate((screen) => location.assign(`#/${screen}`), screen);
    await left?.waitForElementState("hidden");
    await page.locator("main h1").waitFor();
    for (const width of [360, 768]) {
      await page.setViewportSize({ width, height: 844 });
      await expectFits(page, `${screen} at ${width} px`);
    }
  }
});

test("a swipe holds no button back, but one that has just replaced another takes no tap", async ({
  app,
  company,
  page,
  open,
}) => {
  const task = await company.assign("Talk", await company.hire("Ada", "true"), { status: "backlog" });
  for (let n = 1; n <= 30; n++) await app.call(`POST /tasks/${task.id}/comments`, { body: `Remark ${n}` });
  await open(`/tasks/${task.key}`);
  await page.getByText("Remark 30").waitFor();
  await expect.poll(() => page.locator("[data-held]").count()).toBe(0);
  // With the date stopped, a control that is held stays so.
  await page.clock.setFixedTime(Date.now());
  await app.call(`PATCH /tasks/${task.id}`, { status: "cancelled" });
  const again = await button(page, "Run again").boundingBox();
  if (!again) throw new Error("The button is not drawn.");
  await page.touchscreen.tap(again.x + again.width / 2, again.y + again.height / 2);
  await page.getByText("that tap did nothing").waitFor();
  expect(await app.call(`GET /tasks/${task.id}`)).toMatchObject({ status: "cancelled" });

  await page.clock.setFixedTime(Date.now() + 1000);
  await expect.poll(() => page.locator("[data-held]").count()).toBe(0);
  const session = await page.context().newCDPSession(page);
  const finger = (type: "touchStart" | "touchMove", y: number) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: 345, y }] });
  // The page changes in every frame, as it does beside a busy agent.
  await page.evaluate(() => {
    const change = () => {
      document.body.classList.toggle("busy");
      requestAnimationFrame(change);
    };
    change();
  });
  await finger("touchStart", 300);
  for (let y = 340; y <= 700; y += 40) await finger("touchMove", y);
  await button(page, "Latest").waitFor();
  expect(await region(page, "Conversation").locator("[data-held]").count()).toBe(0);
});

test("a browser with no token finds all that the home screen needs", async ({ app, page }) => {
  await page.goto(app.url);
  const session = await page.context().newCDPSession(page);
  const { url, errors, data } = await session.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  expect((await fetch(url)).headers.get("Content-Type")).toBe("application/manifest+json");
  const manifest: { display: string; icons: { src: string; sizes: string; purpose?: string }[] } = JSON.parse(
    data ?? "",
  );
  expect(manifest.display).toBe("standalone");
  expect(manifest.icons.map(({ purpose }) => purpose)).toContain("maskable");
  const apple = { src: await page.locator("link[rel=apple-touch-icon]").getAttribute("href"), sizes: "180x180" };
  for (const { src, sizes } of [...manifest.icons, apple]) {
    const drawn = await page.evaluate(async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      return `${image.width}x${image.height}`;
    }, src);
    expect(drawn).toBe(sizes);
  }

  const barColour = () => page.locator("meta[name=theme-color]").getAttribute("content");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(barColour).toBe("#141518");

  const tag = (await fetch(`${app.url}/assets/index.js`)).headers.get("ETag") ?? "";
  expect((await fetch(`${app.url}/assets/shared.js`, { headers: { "If-None-Match": tag } })).status).toBe(304);
});

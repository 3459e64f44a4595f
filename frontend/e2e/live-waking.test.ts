import type { Page } from "playwright-core";
import { expect } from "vitest";
import { phone } from "./support/phone";
import { startRelay } from "./support/relay";
import { test as base, button, navLink, region } from "./support/test";

// Left alone, the page gives a silent stream 45 seconds, which is longer than these tests wait.

const test = base.extend<{ relay: Awaited<ReturnType<typeof startRelay>>; proxy: string; device: typeof phone }>({
  relay: async ({ app }, use) => {
    const relay = await startRelay(app);
    await use(relay);
    relay.close();
  },
  proxy: ({ relay }, use) => use(relay.url),
  device: phone,
});

const comeBack = (page: Page) => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));

test("after a sleep that killed every connection in silence, the page says so, catches up and keeps a draft", async ({
  app,
  company,
  page,
  open,
  relay,
}) => {
  const task = await company.assign("Before the sleep");
  await open("/tasks");
  await page.getByRole("link", { name: "Before the sleep" }).tap();
  await page.getByLabel("New comment").fill("Half a thought");
  await expect.poll(() => button(page, "Comment").isEnabled()).toBe(true);

  relay.stallAll();
  await app.call(`PATCH /tasks/${task.id}`, { title: "After the sleep" });
  const firstFrame = await button(page, "Comment").evaluate(async (comment: HTMLButtonElement) => {
    document.dispatchEvent(new Event("visibilitychange"));
    await new Promise(requestAnimationFrame);
    return { text: document.body.textContent, disabled: comment.disabled };
  });
  expect(firstFrame).toEqual({ text: expect.stringContaining("Catching up…"), disabled: true });

  await page.getByRole("heading", { name: "After the sleep", level: 1 }).waitFor();
  await button(page, "Comment").tap();
  await region(page, "Conversation").getByText("Half a thought").waitFor();
  await navLink(page, "Tasks").tap();
  await region(page, "Tasks").waitFor();
  expect(await page.getByText("Before the sleep").count()).toBe(0);
});

test("timers that were frozen, and a network that is back, wake the page too", async ({
  company,
  page,
  open,
  relay,
}) => {
  await company.assign("First");
  await open("/tasks");
  await page.getByText("First").waitFor();
  const wakings = {
    "The lid opens": () => page.clock.setFixedTime(Date.now() + 3_600_000),
    "The network is back": () => page.evaluate(() => dispatchEvent(new Event("online"))),
  };
  for (const [title, wake] of Object.entries(wakings)) {
    await expect.poll(() => page.getByText(/Catching up|out of date/).count()).toBe(0);
    relay.stallAll();
    await company.assign(title);
    await wake();
    await page.getByText(title).waitFor();
  }
});

test("a page whose app was upgraded meanwhile reloads with its draft, and a screen whose code was lost comes back", async ({
  app,
  company,
  page,
  open,
}) => {
  const task = await company.assign("Upgrade");
  const asksForBuild = () => page.waitForResponse((response) => response.request().method() === "HEAD");
  await Promise.all([asksForBuild(), open(`/tasks/${task.key}`)]);
  await page.getByLabel("New comment").fill("Half a thought");
  let loads = 0;
  page.on("load", () => loads++);
  await Promise.all([asksForBuild(), comeBack(page)]);
  await expect.poll(() => button(page, "Comment").isEnabled()).toBe(true);
  expect(loads).toBe(0);

  await page.route("**/assets/index.js", (route) =>
    route.request().method() === "HEAD" ? route.fulfill({ headers: { ETag: '"another build"' } }) : route.continue(),
  );
  await comeBack(page);
  await expect.poll(() => loads).toBe(1);
  expect(await page.getByLabel("New comment").inputValue()).toBe("Half a thought");

  await app.kill();
  await page.evaluate(() => location.assign("#/documents"));
  await page.getByText("Could not show this screen").waitFor();
  await app.start();
  await page.getByText("No documents yet").waitFor();
});

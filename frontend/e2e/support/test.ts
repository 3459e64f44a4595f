import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { test as base, expect } from "vitest";
import { App, patience } from "./app";
import { foundCompany } from "./company";

interface Fixtures {
  browser: Browser;
  app: App;
  company: Awaited<ReturnType<typeof foundCompany>>;
  /** The address of a proxy that the page goes through. */
  proxy: string | undefined;
  /** The screen and the pointer. */
  device: BrowserContextOptions;
  /** A fresh browser profile. An uncaught error, or a request to anywhere but the app, fails the test. */
  page: Page;
  /** Lets the page in: by a link, or straight at an address such as /tasks/ACME-1. */
  open(address?: string): Promise<void>;
}

export const test = base.extend<Fixtures>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      // The whole Chromium builds a window for each profile, and with no GPU emulates one.
      const browser = await chromium.launch({
        executablePath: process.env.AGENTCO_TEST_BROWSER || "/usr/bin/chromium-headless-shell",
        args: ["--disable-gpu", "--disable-software-rasterizer"],
      });
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  app: async ({}, use) => {
    const app = new App();
    await app.start();
    await use(app);
    await app.remove();
  },
  company: async ({ app }, use) => use(await foundCompany(app)),
  proxy: undefined,
  device: { viewport: { width: 1280, height: 800 } },
  page: async ({ browser, app, proxy, device, onTestFinished }, use) => {
    const page = await browser.newPage({
      ...device,
      // A spinner would be painted sixty times a second.
      reducedMotion: "reduce",
      proxy: proxy ? { server: proxy } : undefined,
    });
    page.setDefaultTimeout(patience.timeout);
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on(
      "request",
      (request) => new URL(request.url()).origin === app.url || faults.push(`Requested ${request.url()}`),
    );
    // A failure in the fixture's own ending would skip the other fixtures', and leave the app running.
    onTestFinished(() => expect(faults).toEqual([]));
    await use(page);
    await page.close();
  },
  open: async ({ app, page }, use) =>
    use(async (address) => {
      if (!address) {
        await page.goto(await app.link());
        return page.getByRole("heading", { level: 1 }).waitFor();
      }
      // A link would draw the dashboard first.
      const entering = await page.addInitScript(
        (token) => localStorage.setItem("agentco.token", token),
        await app.browserToken(),
      );
      await page.goto(`${app.url}/#${address}`);
      await entering.dispose();
      await page.locator("main").waitFor();
    }),
});

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

/** A labelled part of a screen: a list, a transcript, or a section of the details. */
export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

/** A link of the sidebar. A screen that is still showing may have a crumb of the same name. */
export const navLink = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Main" }).getByRole("link", { name, exact: true });

/** A tab in the header of the open screen. */
export const tabLink = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Tabs" }).getByRole("link", { name, exact: true });

/** Opens any screen, also one that is a tab or that the sidebar does not list. */
export async function goTo(page: Page, screen: string) {
  await page.keyboard.press("Control+k");
  await page.getByRole("dialog", { name: "Command palette" }).getByRole("combobox").fill(screen);
  await page.getByRole("group", { name: "Go to" }).getByRole("option", { name: screen }).click();
}

import type { Browser } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import type { Schemas } from "@/api/records";
import { patience } from "./support/app";
import { behindCaddy } from "./support/caddy";
import { button, region, test } from "./support/test";
import { rests } from "./support/work";

/** A fresh profile that takes the test's certificate, with the list of its errors and of its requests that were forbidden. */
async function newPhone(browser: Browser) {
  const phone = await browser.newPage({ viewport: { width: 390, height: 844 }, ignoreHTTPSErrors: true });
  phone.setDefaultTimeout(patience.timeout);
  const faults: string[] = [];
  phone.on("pageerror", (error) => faults.push(String(error)));
  phone.on("response", (response) => response.status() === 403 && faults.push(response.url()));
  onTestFinished(() => phone.close());
  return { phone, faults };
}

test("a phone is paired through a proxy, does the day's work, and is revoked", async ({
  app,
  company,
  browser,
  page,
  open,
}) => {
  const address = await behindCaddy(app);
  const ada = await company.hire("Ada", "echo done");
  const task = await company.assign("Mend the parser", ada, { criteria: [{ text: "It parses" }] });
  await rests(app, task, "in_review");

  await open("/settings");
  const section = region(page, "Phone");
  await section.getByLabel("Public address").fill(`${address.toUpperCase()}/`);
  await section.getByRole("button", { name: "Save" }).click();
  await button(page, "Pair a phone").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Pixel");
  const answered = page.waitForResponse("**/pairings");
  await button(page, "Show the code").click();
  const pairing: Schemas["Pairing"] = await (await answered).json();
  const picture = page.getByRole("img", { name: "QR code" });
  await expect.poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);

  const { phone, faults } = await newPhone(browser);
  await phone.goto(pairing.url);
  await phone.getByRole("heading", { level: 1 }).waitFor({ state: "attached" });
  expect(phone.url()).not.toContain(pairing.code);
  await page.getByText("Pixel is paired.").waitFor();
  await button(page, "Done").click();

  for (const screen of ["inbox", "costs", "agents", `agents/${ada.id}`, "tasks"]) {
    await phone.goto(`${address}/#/${screen}`);
    await phone
      .locator("main")
      .getByText(screen === "tasks" || screen === "inbox" ? task.title : "Ada")
      .first()
      .waitFor();
  }
  await company.assign("Added while the phone watches");
  await phone.getByText("Added while the phone watches").waitFor();
  await phone.keyboard.press("c");
  await phone.getByRole("dialog").getByLabel("Title").fill("From the train");
  await phone.keyboard.press("Control+Enter");
  await phone.locator("main").getByText("From the train").waitFor();
  await phone.goto(`${address}/#/tasks/${task.key}`);
  await button(phone, "Accept").click();
  await rests(app, task, "done");
  await phone.goto(`${address}/#/settings`);
  await phone.getByText("This needs your computer").waitFor();
  expect(faults).toEqual([]);

  const second = await newPhone(browser);
  await second.phone.goto(pairing.url);
  await second.phone.getByText("has been used already").waitFor();

  await button(page, "Revoke Pixel").click();
  await button(page, "Revoke").click();
  await phone.getByText("access has ended").waitFor();
});

test("Safari leaves a scanned code unused, so that it can be pasted into the page on the home screen", async ({
  app,
  company,
  browser,
}) => {
  const address = await behindCaddy(app);
  await app.call("PATCH /settings", { publicUrl: address });
  const { url, code } = await app.call<Schemas["Pairing"]>("POST /pairings");
  const safari = await newPhone(browser);
  await safari.phone.addInitScript(() => Object.assign(navigator, { standalone: false }));
  await safari.phone.goto(url);
  await button(safari.phone, `Copy ${code}`).waitFor();

  const { phone } = await newPhone(browser);
  await phone.goto(`${address}/#/inbox`);
  await phone.getByLabel("Pairing code").fill("AAAA-AAAA-AAAA");
  await button(phone, "Pair").click();
  await phone.getByText("That code is wrong").waitFor();
  await phone.getByLabel("Pairing code").fill(code.toLowerCase().replaceAll("-", " – "));
  await button(phone, "Pair").click();
  await phone.getByRole("heading", { name: "Inbox" }).waitFor();
  expect(await app.list("/tokens"), `a phone of ${company.name}`).toMatchObject([{ name: "Phone", scopes: ["phone"] }]);
});

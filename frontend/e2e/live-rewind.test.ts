import type { Page } from "playwright-core";
import { expect } from "vitest";
import { expectAccessible } from "./support/axe";
import { commit } from "./support/repository";
import { button, region, test } from "./support/test";
import { rests } from "./support/work";

const secret = "Brewed before the rewind";

/** Holds back the app's next answer to an address, once it has been given. */
async function holdAnswer(page: Page, address: RegExp) {
  const held: { body?: string; deliver?(): Promise<void> } = {};
  let taken = false;
  // With "times", Playwright would let go of all held requests once no route is left.
  await page.route(address, async (route) => {
    if (taken) return route.continue();
    taken = true;
    const response = await route.fetch();
    held.body = await response.text();
    held.deliver = () => route.fulfill({ response });
  });
  return held;
}

/** From now on, notes whether a text is ever in the page, however briefly. */
function watchFor(page: Page, text: string) {
  return page.evaluateHandle((text) => {
    const sighting = { seen: false };
    new MutationObserver(() => {
      sighting.seen ||= Boolean(document.body.textContent?.includes(text));
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
    return sighting;
  }, text);
}

test("after a rewind a task's page shows nothing that it took back, not even from a late answer", async ({
  app,
  company,
  page,
  open,
}) => {
  commit(company.folder, { log: "" });
  const task = await company.assign("Brew", await company.hire("Ada", `echo ${secret} > log; cat log`));
  await rests(app, task, "done");
  const [run] = await company.runsOf(task);
  await open("/inbox");
  await page.getByText("Nothing waits for you").waitFor();
  const held = await Promise.all(
    [/\/history\?/, /\/submissions\?/, /\/patch\?/].map((address) => holdAnswer(page, address)),
  );
  await page.goto(`${app.url}/#/tasks/${task.key}?tab=changes`);
  for (const answer of held) await expect.poll(() => answer.body).toContain(secret);
  const sighting = await watchFor(page, secret);

  await app.call(`POST /runs/${run?.id}/rewind`);
  await region(page, "Status").getByText("Blocked").waitFor();
  for (const answer of held) await answer.deliver?.();
  await page.getByText("No changes").waitFor();
  await app.call(`PATCH /tasks/${task.id}`, { title: "Brew again" });
  await page.getByRole("heading", { level: 1, name: "Brew again" }).waitFor();
  expect(await sighting.jsonValue()).toEqual({ seen: false });
});

test("a late list of runs does not bring back one that was rewound", async ({ app, company, page, open }) => {
  commit(company.folder, { log: "" });
  const task = await company.assign("Brew", await company.hire("Ada", "echo Brewed"));
  await rests(app, task, "done");
  const [run] = await company.runsOf(task);
  const held = await holdAnswer(page, /\/tasks\/[^/]+\/runs\?/);
  await open(`/tasks/${task.key}?tab=runs`);
  await expect.poll(() => held.body).toContain("Brewed");
  const sighting = await watchFor(page, "Run 1");
  await app.call(`POST /runs/${run?.id}/rewind`);
  await region(page, "Status").getByText("Blocked").waitFor();
  await held.deliver?.();
  await page.getByText("No runs yet").waitFor();
  expect(await sighting.jsonValue()).toEqual({ seen: false });
});

test("a rewind empties the run's open page, and the pages that were seen before it", async ({
  app,
  company,
  page,
  open,
}) => {
  commit(company.folder, { log: "" });
  const task = await company.assign("Brew", await company.hire("Ada", `echo ${secret}`));
  await rests(app, task, "done");
  const [run] = await company.runsOf(task);
  await open(`/tasks/${task.key}?tab=runs`);
  await page.getByRole("link", { name: secret }).click();
  await region(page, "Transcript").getByText(secret).waitFor();

  await app.call(`POST /runs/${run?.id}/rewind`);
  await page.getByText("This run was rewound").waitFor();
  await expectAccessible(page);
  const sighting = await watchFor(page, secret);
  await page.goBack();
  await page.getByText("No runs yet").waitFor();
  expect(await sighting.jsonValue()).toEqual({ seen: false });

  await page.goForward();
  await page.getByText("This run was rewound").waitFor();
  await button(page, "Undo the rewind").click();
  await region(page, "Transcript").getByText(secret).waitFor();
});

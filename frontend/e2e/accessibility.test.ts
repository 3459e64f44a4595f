import { expect } from "vitest";
import { expectAccessible } from "./support/axe";
import { goTo, region, test } from "./support/test";

test("axe finds nothing serious on any screen of the navigation, in either theme", { timeout: 300_000 }, async ({
  company,
  page,
  open,
}) => {
  const goal = await company.add<{ id: string }>("goals", { title: "Ship the parser" });
  const project = await company.add<{ id: string }>("projects", { name: "Parser", goalId: goal.id });
  const fields = { projectId: project.id, description: "See **the notes**." };
  await company.assign("Think about it", undefined, fields);
  await company.assign("Write the lexer", await company.hire("Ada", "echo Written"), fields);
  await company.assign("Deploy", await company.hire("Bob", "echo 'no such target' >&2; exit 3"), fields);
  const cy = await company.hire("Cy", "echo Working; sleep 600");
  const running = await company.assign("Run the tests", cy, fields);
  await company.assign("Write the docs", cy, fields);
  await open(`/tasks/${running.key}`);
  await region(page, "Conversation").getByText("Working").waitFor();
  await expectAccessible(page, "a task");

  await page.keyboard.press("?");
  const list = page.getByRole("region", { name: "Go to" });
  await list.waitFor();
  const screens = await list.locator("dt").allInnerTexts();
  expect(screens.length).toBeGreaterThan(1);
  await page.keyboard.press("Escape");
  const title = page.locator("header h1");
  for (const screen of screens) {
    const left = await title.elementHandle();
    await goTo(page, screen);
    await left?.waitForElementState("hidden");
    await title.waitFor();
    await expect.poll(() => page.getByText("Loading", { exact: true }).count()).toBe(0);
    await expectAccessible(page, screen);
  }
});

import { expect } from "vitest";
import { goTo, navLink, tabLink, test } from "./support/test";

test("the sidebar starts with five entries, and lists another once it is used or open", async ({
  app,
  company,
  page,
  open,
}) => {
  const ada = await company.hire("Ada", "true");
  const sidebar = page.getByRole("navigation", { name: "Main" });
  const entries = () => sidebar.locator("a:not(section a) > span:first-of-type").allInnerTexts();
  const five = ["Home", "Inbox", "Tasks", "Agents", "Settings"];

  await open("/connectors");
  await tabLink(page, "Agent CLIs").and(page.locator("[aria-current]")).waitFor();
  expect(await navLink(page, "Settings").getAttribute("aria-current")).toBe("page");
  expect(await entries()).toEqual(five);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("operations\n");
  await navLink(page, "Jobs").waitFor();
  await goTo(page, "Goals");
  await expect.poll(entries).toEqual(["Home", "Inbox", "Tasks", "Projects", "Agents", "Settings"]);
  await navLink(page, "Tasks").click();
  await expect.poll(entries).toEqual(five);

  const uses = {
    Messages: () => app.call(`POST /channels/${company.id}/messages`, { body: "Good morning" }),
    Projects: () => company.add("goals", { title: "Ship it" }),
    Routines: () => company.add("routines", { title: "Tidy up", schedule: "0 3 1 1 *" }),
    Documents: () => company.add("documents", { title: "Plan", body: "Soon" }),
    Skills: () => company.add("skills", { name: "tidy", description: "Tidies", instructions: "Tidy up." }),
    Costs: () => app.call(`PATCH /agents/${ada.id}`, { budgetMonthlyUsd: 5 }),
  };
  const listed = [...five];
  for (const [screen, use] of Object.entries(uses)) {
    await use();
    listed.push(screen);
    await expect.poll(async () => (await entries()).toSorted()).toEqual(listed.toSorted());
  }
});

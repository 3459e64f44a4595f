import { expect } from "vitest";
import type { Task } from "@/api/records";
import { awaitRelease, foundCompany } from "./support/company";
import { button, navLink, region, test } from "./support/test";
import { linesOf } from "./support/watch";
import { showActions, unfold } from "./support/work";

test("a task is created by keyboard alone, and the list follows it to its end", async ({
  app,
  company,
  page,
  open,
}) => {
  await company.hire("Ada", awaitRelease("go"));
  await open("/tasks");
  await region(page, "Team").getByText("Ada").waitFor();
  await page.keyboard.type("cCheck the cache\n");
  const row = region(page, "Tasks").getByRole("link", { name: "Check the cache" });
  await row.getByText("In progress").waitFor();
  company.release("go");
  await row.getByText("Done").waitFor();

  await page.keyboard.type("cSecond");
  await page.keyboard.press("Tab");
  await page.keyboard.type("One\nTwo");
  await page.keyboard.press("Control+Enter");
  await expect
    .poll(() => app.list<Task>(`/companies/${company.id}/tasks`))
    .toMatchObject([{ title: "Check the cache" }, { title: "Second", description: "One\nTwo" }]);
});

test("a killed worker leaves a handoff, from which another agent finishes", async ({ company, page, open }) => {
  const task = await company.assign("Fix the parser", await company.hire("Ada", "echo Halfway there; sleep 600"));
  await company.hire("Bob", "cat > prompt.txt; echo Finished it");
  await open(`/tasks/${task.key}`);
  await region(page, "Conversation").getByText("Halfway there").waitFor();
  const [run] = await company.runsOf(task);
  if (!run?.workerPid) throw new Error("The run has no worker.");
  process.kill(run.workerPid, "SIGKILL");

  await region(page, "Status").getByText("Blocked").waitFor();
  await showActions(page);
  await (await unfold(page, "Progress notes")).getByRole("heading", { name: "What was done" }).waitFor();
  await button(page, "Resume with another agent").click();
  await page.getByRole("dialog").getByRole("combobox").selectOption("Bob");
  await page.getByRole("dialog").getByRole("button", { name: "Resume" }).click();
  await region(page, "Task").getByText("Done").waitFor();
  await expect.poll(linesOf(page)).toEqual(["Halfway there", "Finished it"]);
});

test("Stop ends the run and frees the agent for a task that waited, and Resume carries on", async ({
  company,
  page,
  open,
}) => {
  const ada = await company.hire("Ada", `echo Working; ${awaitRelease("go")}`);
  const first = await company.assign("First", ada);
  const second = await company.assign("Second", ada);
  await open(`/tasks/${second.key}`);
  await page.getByRole("status").getByText("Ada").waitFor();

  await region(page, "Team").getByRole("link", { name: first.key }).click();
  await region(page, "Transcript").getByText("Working").waitFor();
  await button(page, "Stop").click();
  await region(page, "Cause").getByText("Stopped", { exact: true }).waitFor();
  await region(page, "Team").getByText(second.key).waitFor();

  company.release("go");
  await page.getByRole("main").getByRole("link", { name: first.key }).click();
  await button(page, "Resume").click();
  await region(page, "Task").getByText("Done").waitFor();
  expect(await company.runsOf(first)).toMatchObject([{ status: "succeeded" }, { status: "stopped" }]);
});

test("a failed task shows its exit code and standard error, and can be cancelled", async ({ company, page, open }) => {
  const task = await company.assign("Deploy", await company.hire("Ada", "echo 'no such target' >&2; exit 3"));
  await open(`/tasks/${task.key}`);
  await region(page, "Status").getByText("Exit code 3", { exact: true }).waitFor();
  expect(await region(page, "End of standard error").innerText()).toBe("no such target");
  await showActions(page);
  await button(page, "Cancel task").click();
  await region(page, "Task").getByText("Cancelled").waitFor();
});

test("a long list is read and drawn only as far as it is scrolled", async ({ company, page, open }) => {
  for (let n = 1; n <= 230; n++) await company.assign(`Task number ${n}.`);
  await open("/tasks");
  const list = region(page, "Tasks");
  await list.getByText("Task number 230.").waitFor();
  expect(await list.getByRole("listitem").first().getAttribute("aria-setsize")).toBe("50");
  expect(await list.getByRole("listitem").count()).toBeLessThan(60);
  await expect
    .poll(async () => {
      await list.press("End");
      return list.getByText("Task number 1.").count();
    })
    .toBe(1);
});

test("another company's task opens in that company", async ({ app, company, page, open }) => {
  const task = await (await foundCompany(app, "Globex")).assign("Elsewhere");
  await company.assign("At home");
  await open(`/tasks/${task.key}`);
  await button(page, "Company: Globex").click();
  await page.getByRole("menuitemradio", { name: "Acme" }).click();
  await navLink(page, "Tasks").click();
  await region(page, "Tasks").getByText("At home").waitFor();
  expect(await page.getByText("Elsewhere").count()).toBe(0);
});

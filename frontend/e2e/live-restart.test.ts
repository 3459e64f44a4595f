import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { calls, hireClaude, print, says } from "./support/claude";
import { awaitRelease } from "./support/company";
import { button, region, test } from "./support/test";
import { linesOf, requestsTo, streamPath } from "./support/watch";

test.for(["kill", "shutdown"])(
  "after a %s the page says that the app is away, and then shows each line once",
  async (ending, { app, company, page, open }) => {
    const script = `echo before; ${awaitRelease("go")}; echo meanwhile; ${awaitRelease("on")}; echo after; sleep 600`;
    const task = await company.assign("Carry on", await company.hire("Ada", script));
    const streaming = page.waitForResponse(/\/events\?runs=/);
    await open(`/tasks/${task.key}`);
    await streaming;
    await expect.poll(linesOf(page)).toEqual(["before"]);
    const streams = requestsTo(page, streamPath);
    if (ending === "kill") await app.kill();
    else expect(await app.terminate()).toBe(0);

    await page.getByText("Reconnecting").waitFor();
    company.release("go");
    const refused = () => streams.filter((request) => request.failure()?.errorText.includes("CONNECTION_REFUSED"));
    await expect.poll(() => refused().length).toBeGreaterThan(1);
    expect(await linesOf(page)()).toEqual(["before"]);
    expect(await button(page, "Stop").isDisabled()).toBe(true);

    await app.start();
    await page.getByText("Reconnecting").waitFor({ state: "detached" });
    company.release("on");
    await expect.poll(linesOf(page)).toEqual(["before", "meanwhile", "after"]);
    await expect.poll(() => button(page, "Stop").isDisabled()).toBe(false);
  },
);

test("a tool call that history does not have disappears, even if its id was given out again", async ({
  app,
  company,
  page,
  open,
}) => {
  const script = `${print(says("before"))}${awaitRelease("go")}\n${print(calls("push", "git push"))}sleep 600`;
  const task = await company.assign("Publish", await hireClaude(app, company, script));
  await open(`/tasks/${task.key}`);
  await expect.poll(linesOf(page)).toEqual(["before"]);
  const [data, backup] = [join(app.root, "data"), join(app.root, "backup")];
  await app.kill();
  cpSync(data, backup, { recursive: true });
  await app.start();
  company.release("go");
  await button(page, "Bash git push Running").waitFor();
  const [run] = await company.runsOf(task);
  if (!run?.workerPid) throw new Error("The run has no worker.");
  const lastId = async () => (await app.call<{ cursor: number }>(`GET /runs/${run.id}/history`)).cursor;
  const seen = await lastId();

  await page.route(streamPath, (route) => route.abort());
  await app.kill();
  process.kill(run.workerPid, "SIGKILL");
  rmSync(data, { recursive: true, maxRetries: 5 });
  cpSync(backup, data, { recursive: true });
  await app.start();
  await expect.poll(() => company.runsOf(task)).toMatchObject([{ status: "interrupted" }]);
  await company.hire("Bob", "true");
  expect(await lastId()).toBeGreaterThanOrEqual(seen);
  await page.unroute(streamPath);

  await region(page, "Status").getByText("Blocked").waitFor();
  await button(page, "Bash git push Running").waitFor({ state: "detached" });
  await expect.poll(linesOf(page)).toEqual(["before"]);
  await expect.poll(() => region(page, "Conversation").innerText()).not.toContain("git push");
});

import { expect } from "vitest";
import { awaitRelease } from "./support/company";
import { startRelay } from "./support/relay";
import { test as base, region } from "./support/test";
import { linesOf, requestsTo, streamPath } from "./support/watch";

const test = base.extend<{ relay: Awaited<ReturnType<typeof startRelay>>; proxy: string }>({
  relay: async ({ app }, use) => {
    const relay = await startRelay(app);
    await use(relay);
    relay.close();
  },
  proxy: ({ relay }, use) => use(relay.url),
});

test("one stream carries roster and transcript, and after a cut it brings exactly what was missed", async ({
  company,
  page,
  open,
  relay,
}) => {
  const task = await company.assign(
    "Count",
    await company.hire("Ada", `echo one; ${awaitRelease("go")}; echo two; echo three`),
  );
  await open(`/tasks/${task.key}`);
  await expect.poll(linesOf(page)).toEqual(["one"]);
  await expect.poll(relay.streams).toHaveLength(1);
  await company.hire("Bob", "true");
  await region(page, "Team").getByText("Bob").waitFor();

  const streams = requestsTo(page, streamPath);
  const tails = requestsTo(page, /history\?.*tail=/);
  for (const link of relay.streams()) link.app.unpipe();
  company.release("go");
  await expect.poll(() => company.runsOf(task)).toMatchObject([{ status: "succeeded" }]);
  expect(await linesOf(page)()).toEqual(["one"]);
  relay.streams().forEach(relay.cut);

  await expect.poll(linesOf(page)).toEqual(["one", "two", "three"]);
  await region(page, "Task").getByText("Done").waitFor();
  expect(streams.map((request) => request.headers()["last-event-id"])).toEqual([expect.stringMatching(/^\d+$/)]);
  expect(tails).toEqual([]);
});

test("a page that stalls holds up no run, is cut off, and catches up", async ({ company, page, open, relay }) => {
  // More than the system's socket buffers take.
  const flood = `seq -f '%g ${"word ".repeat(800)}' 3000`;
  const task = await company.assign(
    "Flood",
    await company.hire("Ada", `echo one; ${awaitRelease("go")}; ${flood}; echo last`),
  );
  await open(`/tasks/${task.key}`);
  await expect.poll(linesOf(page)).toEqual(["one"]);
  await expect.poll(relay.streams).toHaveLength(1);
  const stalled = relay.streams()[0]?.app.unpipe().pause();

  company.release("go");
  await expect.poll(() => company.runsOf(task)).toMatchObject([{ status: "succeeded" }]);
  // Writing fails only once the app has closed its end.
  const failure = () => {
    stalled?.write("\r\n");
    return stalled?.errored?.message;
  };
  await expect.poll(failure).toMatch(/EPIPE|ECONNRESET/);

  await expect.poll(async () => (await linesOf(page)()).at(-1)).toBe("last");
  // The request, the run's head and its result are rows too.
  const rows = () => region(page, "Conversation").getByRole("listitem").last().getAttribute("aria-setsize");
  await expect.poll(rows).toBe("3005");
});

import { QueryObserver } from "@tanstack/react-query";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Problem } from "@/api/problem";
import { EventLog } from "./event-log.test-support";
import { createQueryClient, keepQueriesFresh } from "./refresh";
import { EventStream } from "./stream";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);

/** Each query answers, 100 ms late, with the number of events at the time it was asked. */
async function setUp() {
  const log = new EventLog();
  const client = createQueryClient();
  keepQueriesFresh(client, new EventStream(log.open));
  await pass(100);
  const watch = (kind: string, taskId?: string) => {
    const read = vi.fn(() => new Promise<number>((resolve) => setTimeout(resolve, 100, log.events.length)));
    const observer = new QueryObserver(client, { queryKey: [kind, taskId], queryFn: read, meta: { taskId } });
    const shown = new Set<number | undefined>();
    observer.subscribe(({ data }) => shown.add(data));
    return { read, shown, state: () => observer.getCurrentResult() };
  };
  return { log, watch };
}

test("a change during the first read is not lost", async () => {
  const { log, watch } = await setUp();
  const tasks = watch("task");
  await pass(10);
  log.add("task.created");
  await pass(500);
  expect(tasks.state().data).toBe(1);
});

test("only the records that an event touches are read again", async () => {
  const { log, watch } = await setUp();
  const [agents, companies] = [watch("agent"), watch("company")];
  await pass(200);
  log.add("run.started");
  await pass(200);
  expect(agents.read).toHaveBeenCalledTimes(2);
  expect(companies.read).toHaveBeenCalledTimes(1);
});

test("a flood of changes neither starves the view nor floods the app", async () => {
  const { log, watch } = await setUp();
  const tasks = watch("task");
  for (let ms = 0; ms < 1000; ms++) {
    log.add("task.updated");
    await pass(1);
  }
  expect(tasks.state().data).toBeGreaterThan(700);
  await pass(500);
  expect(tasks.state().data).toBe(1000);
  expect(tasks.read.mock.calls.length).toBeLessThan(12);
});

test("a failed read keeps its data, and is repeated as soon as the app is back", async () => {
  const { log, watch } = await setUp();
  const tasks = watch("task");
  await pass(200);
  tasks.read.mockRejectedValue(new Problem("The database is away.", 503));
  log.add("task.updated");
  await pass(20_000);
  expect(tasks.state()).toMatchObject({ data: 0, failureReason: { status: 503 } });

  const reads = tasks.read.mock.calls.length;
  while (tasks.read.mock.calls.length === reads) await pass(10);
  tasks.read.mockResolvedValue(1);
  log.cut();
  await pass(400);
  expect(tasks.state()).toMatchObject({ data: 1, failureCount: 0 });
});

test.for(["operation", "review", "submission", "rewind", "worktree"])(
  "a change to a task's %s reads the task and that record again, and not another task's",
  async (kind) => {
    const { log, watch } = await setUp();
    const queries = [watch("task"), watch(kind, "ours"), watch(kind, "theirs")];
    await pass(200);
    log.add(`${kind}.updated`, { taskId: "ours" });
    await pass(200);
    expect(queries.map(({ state }) => state().data)).toEqual([1, 1, 0]);
  },
);

test("a rewind drops the task's history at once, and the answers that were on their way", async () => {
  const { log, watch } = await setUp();
  const runs = watch("run", "ours");
  await pass(200);
  log.add("run.ended", { taskId: "ours" });
  const everyonesRuns = watch("run");
  await pass(50);
  expect([runs.state().fetchStatus, everyonesRuns.state().fetchStatus]).toEqual(["fetching", "fetching"]);
  log.add("rewind.created", { taskId: "ours" });
  await pass(1);
  expect(runs.state().data).toBeUndefined();
  await pass(500);
  expect([...runs.shown]).toEqual([undefined, 0, 2]);
  expect([...everyonesRuns.shown]).toEqual([undefined, 2]);
});

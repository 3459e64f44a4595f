import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { EventLog } from "./event-log.test-support";
import { EventStream, type Subscriber } from "./stream";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms = 1) => vi.advanceTimersByTimeAsync(ms);

function listen(stream: EventStream, options: Pick<Subscriber, "runId" | "cursor"> = {}) {
  const seen: (number | "gap")[] = [];
  const stop = stream.subscribe({ ...options, onEvent: ({ id }) => seen.push(id), onGap: () => seen.push("gap") });
  return { seen, stop };
}

async function connected() {
  const log = new EventLog();
  log.add("company.created");
  const stream = new EventStream(log.open);
  const listener = listen(stream);
  await pass();
  return { log, stream, ...listener };
}

test("a subscriber without a cursor starts at the present and is told so", async () => {
  const { log, stream, seen } = await connected();
  log.add("task.created");
  await pass();
  expect(seen).toEqual(["gap", 2]);
  expect(stream.status.get()).toBe("live");
});

test("after a cut it gets exactly what it missed", async () => {
  const { log, stream, seen } = await connected();
  log.add("task.created");
  await pass();
  log.cut();
  log.add("task.updated");
  log.add("task.updated");
  await pass();
  expect(stream.status.get()).toBe("away");
  await pass(250);
  expect(log.attempts).toEqual([undefined, 2]);
  expect(seen).toEqual(["gap", 2, 3, 4]);
  expect(stream.status.get()).toBe("live");
});

test("an event that was cut in half is delivered once, whole", async () => {
  const { log, seen } = await connected();
  log.writeRaw('id: 2\ndata: {"id":2,');
  await pass();
  log.cut();
  log.add("task.created");
  await pass(300);
  expect(seen).toEqual(["gap", 2]);
});

test("a subscriber that joins from behind catches up, and the others see nothing twice", async () => {
  const { log, stream, seen } = await connected();
  log.say("run", "a");
  log.add("task.updated");
  await pass();
  const late = listen(stream, { runId: "run", cursor: 1 });
  await pass();
  expect(late.seen).toEqual([2, 3]);
  expect(seen).toEqual(["gap", 3]);
});

test("a subscriber without a cursor joins a stream that resumes", async () => {
  const { log, stream } = await connected();
  const late = listen(stream);
  await pass();
  log.add("task.created");
  await pass();
  expect(late.seen).toEqual(["gap", 2]);
});

test("subscribers share one connection, which closes with the last of them", async () => {
  const { log, stream, stop } = await connected();
  const others = ["a", "b", "a"].map((runId) => listen(stream, { runId, cursor: 1 }));
  await pass();
  expect(log.attempts).toHaveLength(2);
  expect([...log.connections].map(({ runIds }) => runIds)).toEqual([["a", "b"]]);

  for (const other of others) other.stop();
  stop();
  await pass(60_000);
  expect(log.connections.size).toBe(0);
  expect(log.attempts).toHaveLength(2);
});

test("refused connections are retried ever more slowly, until the app is back", async () => {
  const { log, stream, seen } = await connected();
  log.refusing = true;
  log.cut();
  await pass(60_000);
  expect(log.attempts.length).toBeLessThan(25);
  expect(stream.status.get()).toBe("away");

  log.add("task.created");
  log.refusing = false;
  await pass(5001);
  expect(seen).toEqual(["gap", 2]);
});

test("a server that accepts and cuts at once causes no storm", async () => {
  const { log } = await connected();
  for (let tick = 0; tick < 600; tick++) {
    log.cut();
    await pass(50);
  }
  expect(log.attempts.length).toBeLessThan(15);
});

test("a silent connection is replaced, and one with keep-alives is not", async () => {
  const { log } = await connected();
  for (let beat = 0; beat < 10; beat++) {
    log.writeRaw(": keep-alive\n\n");
    await pass(15_000);
  }
  expect(log.attempts).toHaveLength(1);
  await pass(31_000);
  expect(log.attempts).toHaveLength(2);
  expect(log.connections.size).toBe(1);
});

test("waking replaces a silent connection at once, and cuts a back-off short", async () => {
  const { log, stream, seen } = await connected();
  log.connections.clear();
  log.add("task.created");
  expect(stream.isOverdue()).toBe(false);
  vi.setSystemTime(Date.now() + 3_600_000);
  expect(stream.isOverdue()).toBe(true);
  stream.wake();
  expect(stream.status.get()).toBe("waking");
  await pass();
  expect(seen).toEqual(["gap", 2]);
  expect(stream.isOverdue()).toBe(false);

  log.refusing = true;
  log.cut();
  await pass(60_000);
  log.refusing = false;
  stream.wake();
  await pass();
  expect(stream.status.get()).toBe("live");
  expect(log.connections.size).toBe(1);
});

test("a cursor that the server does not know leads to a gap, and lower ids are then accepted", async () => {
  const { log, seen } = await connected();
  log.add("task.created");
  await pass();
  log.cut();
  log.events = [];
  await pass(1000);
  log.add("company.created");
  await pass();
  expect(seen).toEqual(["gap", 2, "gap", 1]);
});

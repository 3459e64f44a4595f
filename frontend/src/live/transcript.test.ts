import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Problem } from "@/api/problem";
import { EventLog } from "./event-log.test-support";
import { EventStream } from "./stream";
import { Transcript } from "./transcript";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms = 1) => vi.advanceTimersByTimeAsync(ms);

function setUp(search = "") {
  const log = new EventLog();
  const history = vi.fn(log.history);
  const transcript = new Transcript("run", new EventStream(log.open), history, search);
  const lines = () => transcript.view.get().lines?.steps.map(({ event }) => event.text);
  return { log, history, transcript, lines };
}

test("lines written before, during and after the read of history each show once", async () => {
  const { log, history, transcript, lines } = setUp();
  log.say("run", "1", "2", "3", "4", "5");
  log.say("other run", "x");
  history.mockImplementation(async (...request) => {
    const page = await log.history(...request);
    log.say("run", `during page ${history.mock.calls.length}`);
    return page;
  });
  transcript.follow();
  await pass();
  expect(lines()).toEqual(["4", "5", "during page 1"]);
  while (transcript.view.get().lines?.hasEarlier)
    await Promise.all([transcript.loadEarlier(), transcript.loadEarlier()]);
  log.say("run", "after");
  await pass();

  expect(history).toHaveBeenCalledTimes(3);
  expect(lines()).toEqual(log.events.filter(({ runId }) => runId === "run").map(({ text }) => text));
});

test("parallel tool calls each get their own result", async () => {
  const { log, transcript } = setUp();
  log.add("tool_call", { runId: "run", callId: "a", text: "ls" });
  log.add("tool_call", { runId: "run", callId: "b", text: "pwd" });
  transcript.follow();
  await pass();
  log.add("tool_result", { runId: "run", callId: "b", text: "/src" });
  log.add("usage", { runId: "run" });
  await pass();
  expect(transcript.view.get().lines?.steps.map(({ event, result }) => [event.text, result?.text])).toEqual([
    ["ls", undefined],
    ["pwd", "/src"],
  ]);
});

test("a result joins its call once the page with that call is read", async () => {
  const { log, transcript, lines } = setUp();
  log.add("tool_call", { runId: "run", callId: "a", text: "ls" });
  log.add("tool_result", { runId: "run", callId: "a", text: "a.go" });
  log.say("run", "done");
  transcript.follow();
  await pass();
  expect(lines()).toEqual(["a.go", "done"]);
  await transcript.loadEarlier();
  expect(lines()).toEqual(["ls", "done"]);
  expect(transcript.view.get().lines?.steps[0]?.result?.text).toBe("a.go");
});

test("an earlier page that fails is retried, and the view is stale meanwhile", async () => {
  const { log, history, transcript, lines } = setUp();
  log.say("run", "1", "2", "3");
  transcript.follow();
  await pass();
  history.mockRejectedValueOnce(new Problem("The database is away.", 503));
  void transcript.loadEarlier();
  await pass();
  expect(transcript.view.get().stale).toBe(true);
  await pass(300);
  expect(lines()).toEqual(["1", "2", "3"]);
  expect(transcript.view.get().stale).toBe(false);
});

test("a search holds the matches of history and those that follow", async () => {
  const { log, transcript, lines } = setUp("parser");
  log.say("run", "the parser", "the lexer");
  transcript.follow();
  await pass();
  log.say("run", "nothing", "Parser again");
  await pass();
  expect(lines()).toEqual(["the parser", "Parser again"]);
});

test.each([
  ["fails", () => Promise.reject(new Problem("The database is away.", 503))],
  ["has no cursor", () => Promise.resolve({ items: [], previous: null })],
])("history that %s leaves the view as it is, marked stale, and is retried with back-off", async (_, answer) => {
  const { log, history, transcript, lines } = setUp();
  log.say("run", "kept");
  log.add("tool_call", { runId: "run", callId: "a", text: "not in the restored database" });
  transcript.follow();
  await pass();

  history.mockImplementation(answer);
  log.cut();
  log.events.pop();
  await pass(60_000);
  expect(lines()).toEqual(["kept", "not in the restored database"]);
  expect(transcript.view.get()).toMatchObject({ stale: true, error: expect.any(Error) });
  expect(history.mock.calls.length).toBeGreaterThan(5);
  expect(history.mock.calls.length).toBeLessThan(25);
  expect(log.attempts.length).toBeLessThan(5);

  history.mockImplementation(log.history);
  await pass(5001);
  log.say("run", "new");
  await pass();
  expect(lines()).toEqual(["kept", "new"]);
  expect(transcript.view.get().stale).toBe(false);
});

test("a restart of the app costs no second read of history", async () => {
  const { log, history, transcript, lines } = setUp();
  log.say("run", "before");
  transcript.follow();
  await pass();
  log.refusing = true;
  log.cut();
  log.say("run", "while away");
  await pass(3000);
  log.refusing = false;
  await pass(5001);
  expect(lines()).toEqual(["before", "while away"]);
  expect(history).toHaveBeenCalledTimes(1);
});

test("a run that does not exist is not asked for again", async () => {
  const { history, transcript } = setUp();
  history.mockRejectedValue(new Problem("No such run.", 404));
  transcript.follow();
  await pass(60_000);
  expect(history).toHaveBeenCalledTimes(1);
  expect(transcript.view.get().error?.message).toBe("No such run.");
});

test("an answer that arrives after the reader has left opens no stream", async () => {
  const { log, transcript, lines } = setUp();
  transcript.follow()();
  await pass(1000);
  expect(lines()).toBeUndefined();
  expect(log.attempts).toEqual([]);
});

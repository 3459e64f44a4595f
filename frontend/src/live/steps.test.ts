import { expect, test } from "vitest";
import type { Event } from "@/api/records";
import { Steps } from "./steps";

const event = (type: string, text: string, callId?: string) => ({ type, text, callId }) as Event;
const textsOf = (steps: Steps) => steps.list().map(({ event, result }) => [event.text, result?.text]);

test("results join their calls in any order, and a result without a call gets its own step", () => {
  const steps = new Steps([
    event("tool_call", "read", "1"),
    event("tool_call", "list", "2"),
    event("tool_result", "listed", "2"),
    event("tool_result", "was read", "1"),
    event("tool_result", "stray", "3"),
  ]);
  expect(textsOf(steps)).toEqual([
    ["read", "was read"],
    ["list", "listed"],
    ["stray", undefined],
  ]);
});

test("changes of state and blank standard error make no step", () => {
  const steps = new Steps([event("run.started", "Started"), event("stderr", " \n"), event("stderr", "warning")]);
  expect(textsOf(steps)).toEqual([["warning", undefined]]);
});

test("a result replaces only its call's step, so that only that row is drawn again", () => {
  const steps = new Steps([event("text", "Looking"), event("tool_call", "read", "1")]);
  const [text, call] = steps.list();
  steps.add(event("tool_result", "was read", "1"));
  expect(steps.list()[0]).toBe(text);
  expect(steps.list()[1]).not.toBe(call);
});

import { expect, test } from "vitest";
import { autonomyChoices, autonomyHint, autonomyLabel, defaultAutonomy, gainsFromSandbox } from "./autonomy";

const cli = { kind: "claude_local", askNote: "Each command waits." };
const acp = { kind: "acp", askNote: "It may not ask." };
const own = { kind: "process", askNote: "It is your own." };

test("only a CLI on a computer with a sandbox is sandboxed by default", () => {
  expect([cli, acp, own].map((connector) => defaultAutonomy(connector, true))).toEqual(["sandboxed", "ask", "ask"]);
  expect(defaultAutonomy(cli, false)).toBe("ask");
});

test("an own program is sandboxed or not, and a form keeps the autonomy that it has", () => {
  expect(autonomyChoices(own, "auto")).toEqual(["auto", "sandboxed"]);
  expect(autonomyChoices(own, "sandboxed")).toEqual(["ask", "sandboxed"]);
  expect(autonomyLabel("read_only", own)).toBe("No sandbox");
  expect(autonomyLabel("sandboxed", own)).toBe("Sandboxed");
  expect(autonomyChoices(acp, "ask")).toContain("sandboxed");
});

test("a connector's note on asking never explains the sandbox", () => {
  expect(autonomyHint("ask", cli)).toBe(cli.askNote);
  for (const connector of [cli, acp, own]) expect(autonomyHint("sandboxed", connector)).toContain("in a sandbox");
});

test("the sandbox is offered to working CLI agents that ask or have no limit", () => {
  const offered = autonomyChoices(cli, "ask").filter((autonomy) => gainsFromSandbox({ autonomy, status: "idle" }, cli));
  expect(offered).toEqual(["ask", "auto"]);
  expect(gainsFromSandbox({ autonomy: "ask", status: "terminated" }, cli)).toBe(false);
  for (const other of [acp, own, undefined]) {
    expect(gainsFromSandbox({ autonomy: "ask", status: "idle" }, other)).toBe(false);
  }
});

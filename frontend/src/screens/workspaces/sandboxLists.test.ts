import { expect, test } from "vitest";
import { readSandboxFields } from "./sandboxLists";

const form = (values: Record<string, string>) => (name: string) => values[name] ?? "";

test("a list has one entry a line, and a path keeps its spaces", () => {
  expect(readSandboxFields(form({ "sandbox.read": " ~/My data \r\n\n/opt/sdk" }))).toEqual({
    sandbox: { read: ["~/My data", "/opt/sdk"] },
  });
});

test("only the lists that were edited are sent, an emptied one too", () => {
  const stored = { hosts: ["a.test"], read: ["/opt/sdk"], write: [] };
  expect(readSandboxFields(form({ "sandbox.hosts": "a.test" }), stored)).toEqual({ sandbox: { read: [] } });
  expect(readSandboxFields(form({ "sandbox.hosts": "a.test", "sandbox.read": "/opt/sdk" }), stored)).toEqual({});
});

import { expect, test } from "vitest";
import { changedFields } from "./changedFields";

test("only what was edited is sent, and lists are compared by their content", () => {
  const record = { name: "Ada", tags: ["a"], tools: ["read"] };
  expect(changedFields(record, { name: "Ada", tags: ["a"], tools: [] })).toEqual({ tools: [] });
});

test("no limit and a limit of zero are different values", () => {
  type Limit = { usd: number | null };
  expect(changedFields<Limit>({ usd: 0 }, { usd: null })).toEqual({ usd: null });
  expect(changedFields<Limit>({ usd: null }, { usd: 0 })).toEqual({ usd: 0 });
});

import { expect, test } from "vitest";
import { Problem } from "@/api/problem";
import { inWordsOf } from "./refusal";

const refusal = (fault: Problem["fault"]) => new Problem("The API's own words.", 422, "invalid", fault);
const range = { field: "timeLimitSeconds", reason: "must be between 1 and 3601.", minimum: 1, maximum: 3601 };

test.each([
  [{ label: "Time limit", unit: "minutes", scale: 60 }, range, "Time limit must be between 0.02 and 60.01 minutes."],
  [{ label: "Input" }, { ...range, minimum: undefined }, "Input must be at most 3,601."],
  [{ label: "Note (optional)" }, { field: "body", reason: "is too long." }, "Note is too long."],
  [{ label: "Reports to" }, { field: "reportsTo", reason: "makes a cycle." }, "“Reports to” makes a cycle."],
  [{ label: "Name" }, { field: "name" }, "The API's own words."],
])("a refusal is worded for %o", (wording, fault, words) => {
  expect(inWordsOf(wording, refusal(fault))).toBe(words);
});

test.each([
  ["reviewerAgentId", "The reviewer is wrong."],
  ["tries[1].baseBranch", "The base branch is wrong."],
  ["comments[0].body", "The text is wrong."],
])("outside a form, %s is named in words", (field, words) => {
  expect(refusal({ field, reason: "is wrong." }).message).toBe(words);
});

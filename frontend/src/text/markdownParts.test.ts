import { expect, test } from "vitest";
import { markdownParts } from "./markdownParts";

const long = "x".repeat(10_001);

test("a short text stays whole", () => {
  expect(markdownParts("# Title\n\nText")).toEqual(["# Title\n\nText\n"]);
});

test("a long text is cut at the next block, and not inside a paragraph or before indented text", () => {
  const first = `${long}\nsame paragraph\n\n  indented\n\n`;
  expect(markdownParts(`${first}Next`)).toEqual([first, "Next\n"]);
});

test("fenced code is not cut, even where it contains a shorter fence", () => {
  const code = ["````", long, "```", "", "still code", "````", "", ""].join("\n");
  expect(markdownParts(`${code}Next`)).toEqual([code, "Next\n"]);
});

import { expect, test } from "vitest";
import { findLine, parsePatch, placeOf } from "./patch";

const lines = parsePatch(
  "@@ -8,3 +8,3 @@ func a\n }\n--- old\r\n+@@ -1 +1 @@\n }\n@@ -40,0 +41 @@\n+end\n\\ No newline\n",
);

test("lines are numbered from their hunks, whatever their text looks like", () => {
  expect(lines).toEqual([
    { sign: " ", text: "}", number: 8, hunk: "@@ -8,3 +8,3 @@ func a" },
    { sign: "-", text: "-- old", number: 9 },
    { sign: "+", text: "@@ -1 +1 @@", number: 9 },
    { sign: " ", text: "}", number: 10 },
    { sign: "+", text: "end", number: 41, hunk: "@@ -40,0 +41 @@", unended: true },
  ]);
  expect(parsePatch("")).toEqual([]);
});

test("a comment finds its own line, follows one that moved, and loses one that changed", () => {
  expect(lines.map((line) => findLine(lines, placeOf("a", line)))).toEqual([0, 1, 2, 3, 4]);
  expect(findLine(lines, { path: "a", line: 3, quote: "end" })).toBe(4);
  expect(findLine(lines, { path: "a", line: 9, quote: "" })).toBe(2);
  expect(findLine(lines, { path: "a", line: 41, quote: "the end" })).toBe(-1);
});

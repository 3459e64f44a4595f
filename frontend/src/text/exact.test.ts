import { expect, test } from "vitest";
import { argumentLines, exact, visible } from "./exact";

test.each([
  ["a zero-width space", "rm\u200b -rf", "rm‹200B› -rf"],
  ["a space that does not separate words", "a\u00a0b", "a‹A0›b"],
  ["a carriage return", "safe\rhidden", "safe‹D›hidden"],
  ["a tag character", "a\u{e0041}", "a‹E0041›"],
])("in a command, %s shows as its code", (_, text, want) => {
  expect(exact(text)).toBe(want);
});

test("a command keeps its tabs, line feeds and letters of any script", () => {
  expect(exact("echo é 茶\n\tls")).toBe("echo é 茶\n\tls");
});

test("a path cannot reverse its letters or break its line", () => {
  expect(visible("a\u202etxt.exe\nb\tc")).toBe("a‹202E›txt.exe‹A›b\tc");
});

test("a call's text arguments are not quoted, and one of several lines starts under its name", () => {
  expect(argumentLines(Object.entries({ path: 'a "b"', content: "one\ntwo\n", force: true }))).toBe(
    'path: a "b"\ncontent:\none\ntwo\nforce: true',
  );
});

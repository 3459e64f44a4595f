import { expect, test } from "vitest";
import { importsOf, problemsOf } from "./folderImports.js";

/** The problems of imports that are written as "file > target". */
function check(...imports: string[]) {
  const pairs = imports.map((one) => one.split(" > "));
  return problemsOf(pairs.map(([file = "", target = ""]) => ({ file, target })));
}

test("every way to import from src counts, and a package does not", () => {
  const source = `
    import { lazy } from "react";
    import type { A } from "@/api/records";
    export { B } from "../run/B";
    const C = lazy(() => import("./C"));`;
  const targets = importsOf("records/task/D.tsx", source).map(({ target }) => target);
  expect(targets).toEqual(["api/records", "records/run/B", "records/task/C"]);
});

test("imports that run one way pass", () => {
  expect(
    check(
      "screens/task/A > screens/task/B",
      "screens/task/A > screens/task/tabs/C",
      "screens/task/routes > screens/route",
      "screens/task/A > records/task/D",
      "records/task/D > records/run/E",
      "records/run/E > ui/F",
    ),
  ).toEqual([]);
});

test.each([
  ["top folders", ["ui/A > records/task/B", "records/run/C > ui/D"]],
  ["records", ["records/task/A > records/run/B", "records/run/C > records/task/D"]],
  ["three folders", ["api/A > live/B", "live/C > ui/D", "ui/E > api/F"]],
  ["a folder and its subfolder", ["screens/task/A > screens/task/tabs/B", "screens/task/tabs/C > screens/task/D"]],
])("a cycle of %s is reported once, with its imports", (_, imports) => {
  const problems = check(...imports);
  expect(problems).toEqual([expect.stringContaining("cycle")]);
  for (const one of imports) expect(problems[0]).toContain(one.replace(">", "imports"));
});

test("a screen may not import from another, even without a cycle", () => {
  expect(check("screens/task/tabs/A > screens/run/B")).toEqual([expect.stringContaining("A screen imports")]);
});

import { expect, test } from "vitest";
import { treeRows } from "./treeRows";

const files = ["README", "a/b/c/one", "a/b/two", "a/bc/three", "x/y/four"].map((path) => ({ path }));
const drawn = (closed) => treeRows(files, closed).map(({ name, depth }) => " ".repeat(depth) + name);

test("folders come first, and one that holds only a folder shares its row", () => {
  expect(drawn([])).toEqual(["a", " b", "  c", "   one", "  two", " bc", "  three", "x/y", " four", "README"]);
});

test("a closed folder hides what is in it", () => {
  expect(drawn(["a/b/", "x/y/"])).toEqual(["a", " b", " bc", "  three", "x/y", "README"]);
});

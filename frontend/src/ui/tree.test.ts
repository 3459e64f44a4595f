import { expect, test } from "vitest";
import { type Tree, treesOf } from "./tree";

type Item = { id: string; parent: string | null };
const outline = (trees: Tree<Item>[]): string =>
  trees.map(({ record, below }) => (below.length ? `${record.id}(${outline(below)})` : record.id)).join(" ");
const nest = (...items: Item[]) => outline(treesOf(items, ({ parent }) => parent));

test("records nest in their order, also when a child is listed before its parent", () => {
  expect(
    nest({ id: "c", parent: "a" }, { id: "a", parent: null }, { id: "d", parent: "b" }, { id: "b", parent: "a" }),
  ).toBe("a(c b(d))");
});

test("a record whose parent is not in the list is a root", () => {
  expect(nest({ id: "a", parent: "filtered out" }, { id: "b", parent: "a" })).toBe("a(b)");
});

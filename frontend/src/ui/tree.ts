export interface Tree<T> {
  record: T;
  below: Tree<T>[];
}

/** Nests records under their parents, keeping their order. A record whose parent is not in the list becomes a root. */
export function treesOf<T extends { id: string }>(records: T[], parentOf: (record: T) => string | null) {
  const trees = new Map(records.map((record): [string, Tree<T>] => [record.id, { record, below: [] }]));
  const top: Tree<T>[] = [];
  for (const tree of trees.values()) (trees.get(parentOf(tree.record) ?? "")?.below ?? top).push(tree);
  return top;
}

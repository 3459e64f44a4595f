export interface Tree<T> {
  record: T;
  below: Tree<T>[];
}

/** Arranges records under their parents, in their order. One whose parent is not listed stands at the top. */
export function forestOf<T extends { id: string }>(records: T[], parentOf: (record: T) => string | null) {
  const trees = new Map(records.map((record): [string, Tree<T>] => [record.id, { record, below: [] }]));
  const top: Tree<T>[] = [];
  for (const tree of trees.values()) (trees.get(parentOf(tree.record) ?? "")?.below ?? top).push(tree);
  return top;
}

import type { File } from "./rows";

/** A folder, or with a file that file. */
export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  file?: File;
}

/** The rows of a tree of files, folders first. A folder that holds only another shares its row. What is in a closed one is left out. */
export function treeRows(files: File[], closed: string[], above = "", depth = 0): TreeRow[] {
  const folders = new Map<string, File[]>();
  const own: TreeRow[] = [];
  for (const file of files) {
    const rest = file.path.slice(above.length);
    const folder = rest.slice(0, rest.indexOf("/") + 1);
    if (folder) folders.set(folder, [...(folders.get(folder) ?? []), file]);
    else own.push({ path: file.path, name: rest, depth, file });
  }
  const rows = [...folders.values()].flatMap((inside) => {
    const path = commonFolder(inside);
    const row = { path, name: path.slice(above.length, -1), depth };
    return closed.includes(path) ? [row] : [row, ...treeRows(inside, closed, path, depth + 1)];
  });
  return [...rows, ...own];
}

/** It ends in a slash. */
function commonFolder(files: File[]) {
  const parentOf = (path: string) => path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
  let folder = parentOf(files[0]?.path ?? "");
  while (!files.every(({ path }) => path.startsWith(folder))) folder = parentOf(folder);
  return folder;
}

// The rules for imports between the folders of src/. Biome checks for cycles between files, but has no rule for folders.
// This is JavaScript, checked by tsc, because Node 20 cannot run TypeScript.
import { posix } from "node:path";
import ts from "typescript";

/** @typedef {{ file: string, target: string }} Import Both are paths within src/. */

/**
 * The imports of one file that point into src/, including those of types and lazy ones.
 * @param {string} file
 * @param {string} source
 * @returns {Import[]}
 */
export function importsOf(file, source) {
  return ts.preProcessFile(source).importedFiles.flatMap(({ fileName }) => {
    if (fileName.startsWith("@/")) return { file, target: posix.normalize(fileName.slice(2)) };
    if (fileName.startsWith(".")) return { file, target: posix.join(posix.dirname(file), fileName) };
    return [];
  });
}

/**
 * A message for each import from one screen into another, and for each cycle between folders.
 * @param {Import[]} imports
 */
export function problemsOf(imports) {
  const crossing = imports.filter(({ file, target }) => posix.dirname(file) !== posix.dirname(target));
  const betweenScreens = crossing.filter((one) => foldersOf(one).every(isScreen));
  return [
    ...betweenScreens.map((one) => report("A screen imports from another. Move what they share to records/.", [one])),
    ...cyclesOf(crossing).map((cycle) =>
      report("These imports make a cycle between folders. Move what they share to a folder below both.", cycle),
    ),
  ];
}

/** @param {string} folder */
const isScreen = (folder) => /^screens\/[^/]+$/.test(folder);

/**
 * @param {string} problem
 * @param {Import[]} imports
 */
function report(problem, imports) {
  return [problem, ...imports.map(({ file, target }) => `  src/${file} imports ${target}`)].join("\n");
}

/**
 * The two folders that an import connects, at the level where its paths part.
 * From records/task/A to records/run/B, they are records/task and records/run. To ui/C, they are records and ui.
 * @param {Import} one
 * @returns {[from: string, to: string]}
 */
function foldersOf({ file, target }) {
  const from = posix.dirname(file).split("/");
  const to = posix.dirname(target).split("/");
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return [from.slice(0, shared + 1).join("/"), to.slice(0, shared + 1).join("/")];
}

/**
 * Cycles between folders, each as the imports that lead round it.
 * One wrong import closes many cycles, so only the shortest is given for each group of folders.
 * @param {Import[]} imports
 */
function cyclesOf(imports) {
  /** @type {Map<string, Map<string, Import>>} For each folder, the folders that it imports, with one example each. */
  const graph = new Map();
  for (const one of imports) {
    const [from, to] = foldersOf(one);
    graph.set(from, (graph.get(from) ?? new Map()).set(to, one));
  }

  /** @type {Map<string, Import[]>} */
  const shortest = new Map();
  for (const folder of graph.keys()) {
    const paths = pathsFrom(folder, graph);
    const cycle = paths.get(folder);
    if (!cycle) continue;
    // The folders of one group all reach the same folders.
    const group = [...paths.keys()].sort().join();
    if (cycle.length < (shortest.get(group)?.length ?? Number.POSITIVE_INFINITY)) shortest.set(group, cycle);
  }
  return [...shortest.values()];
}

/**
 * The shortest chain of imports to each folder that `start` reaches, found breadth first.
 * @param {string} start
 * @param {Map<string, Map<string, Import>>} graph
 */
function pathsFrom(start, graph) {
  /** @type {Map<string, Import[]>} */
  const paths = new Map();
  /** @type {{ folder: string, path: Import[] }[]} */
  const queue = [{ folder: start, path: [] }];
  for (const { folder, path } of queue) {
    for (const [next, one] of graph.get(folder) ?? []) {
      if (paths.has(next)) continue;
      paths.set(next, [...path, one]);
      queue.push({ folder: next, path: [...path, one] });
    }
  }
  return paths;
}

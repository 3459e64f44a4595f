// Fails if the imports in src/ break the rules of folderImports.js. "npm run lint" runs it.
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { importsOf, problemsOf } from "./folderImports.js";

const src = fileURLToPath(new URL("../src", import.meta.url));
const files = readdirSync(src, { recursive: true, encoding: "utf8" }).filter((file) => /\.tsx?$/.test(file));
const imports = files.flatMap((file) => importsOf(file.replaceAll(sep, "/"), readFileSync(join(src, file), "utf8")));

for (const problem of problemsOf(imports)) {
  process.stderr.write(`${problem}\n`);
  process.exitCode = 1;
}

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** Runs git with none of this computer's configuration. */
export function git(folder: string, ...args: string[]) {
  const identity = ["-c", "user.name=Tess", "-c", "user.email=tess@example.com"];
  const env = { GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("/usr/bin/git", [...identity, ...args], { cwd: folder, env, encoding: "utf8" }).trim();
}

/** Commits files, and first makes the folder a repository if it is none. */
export function commit(folder: string, files: Record<string, string>) {
  git(folder, "-c", "init.defaultBranch=main", "init", "-q");
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  git(folder, "add", "--", ...Object.keys(files));
  git(folder, "commit", "-qm", `Write ${Object.keys(files).join(", ")}`);
}

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent, Company, Run, Schemas, Task } from "@/api/records";
import type { App } from "./app";

/** Shell that waits until the test calls release with the same name. */
export const awaitRelease = (name: string) => `until [ -e ${name} ]; do sleep 0.05; done`;

/** A company with one workspace, and ways to fill it through the API. */
export async function foundCompany(app: App, name = "Acme") {
  const company = await app.call<Company>("POST /companies", { name });
  const folder = app.folder(name.toLowerCase());
  const add = <T>(list: string, body: object) => app.call<T>(`POST /companies/${company.id}/${list}`, body);
  await add("workspaces", { localPath: folder, isPrimary: true });
  return {
    ...company,
    folder,
    add,
    /** A process agent that runs a shell script in the workspace. */
    hire: (name: string, script: string) => add<Agent>("agents", { name, command: ["sh", "-c", script] }),
    assign: (title: string, agent?: Agent, fields: Schemas["TaskFields"] = {}) =>
      add<Task>("tasks", { title, assigneeAgentId: agent?.id, ...fields }),
    runsOf: (task: Task) => app.list<Run>(`/tasks/${task.id}/runs`),
    release: (name: string) => writeFileSync(join(folder, name), ""),
  };
}

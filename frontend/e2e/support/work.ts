import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Agent, Schemas, Task, Workspace } from "@/api/records";
import type { App } from "./app";
import type { foundCompany } from "./company";
import { commit } from "./repository";
import { region } from "./test";

type Company = Awaited<ReturnType<typeof foundCompany>>;

/** Makes the company's folder a repository with these files, in which each task gets a worktree. */
export async function isolate(app: App, company: Company, files: Record<string, string>, fields = {}) {
  commit(company.folder, files);
  const [workspace] = await app.list<Workspace>(`/companies/${company.id}/workspaces`);
  await app.call(`PATCH /workspaces/${workspace?.id}`, { isolation: "worktree", ...fields });
}

/** Waits until a task has a status, with nothing under way. */
export async function rests(app: App, { id }: Task, status: Task["status"]) {
  await expect.poll(() => app.call(`GET /tasks/${id}`)).toMatchObject({ status, operationId: null });
}

/** Shell that posts to a route of its own run, such as "submission". */
export function posts(route: string, body: Schemas["SubmissionFields"] | Schemas["ReviewReport"]) {
  const script = `const { AGENTCO_URL: url, AGENTCO_RUN_ID: run, AGENTCO_TOKEN: token } = process.env;
    const headers = { Authorization: "Bearer " + token, "Content-Type": "application/json" };
    fetch(url + "/api/v1/runs/" + run + "/${route}", { method: "POST", headers, body: process.argv[1] })
      .then(async (response) => { if (!response.ok) throw new Error(await response.text()); });`;
  return [process.execPath, "-e", script, JSON.stringify(body)].map((word) => `'${word}'`).join(" ");
}

export const reviewer = (company: Company, verdicts: Schemas["Finding"][]): Promise<Agent> =>
  company.hire("Rita", posts("verdicts", { verdicts }));

/** A file's text, or undefined if there is none. */
export function textOf(folder: string, name: string) {
  return existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : undefined;
}

export const tab = (page: Page, name: string) => page.getByRole("tab", { name });

/** Shows all the actions of a task's page, in the place of the likely one. */
export const showActions = (page: Page) => region(page, "Status").getByRole("button", { name: "More" }).click();

/** Opens a folded part of a task's details, such as Runs. */
export async function unfold(page: Page, name: string) {
  await tab(page, "Details").click();
  await page.locator("summary", { hasText: name }).click();
  return region(page, name);
}

// The reads that several screens share. live/refresh.ts keeps each current, by the first part of its key.
import { queryOptions } from "@tanstack/react-query";
import { answer, api, at } from "./client";
import { pagedList, wholeList } from "./lists";
import type { operations } from "./schema.gen";

export const companiesQuery = wholeList(["company", "all"], (query) => api.GET("/companies", { params: { query } }));

export const connectorsQuery = wholeList(["connector", "all"], (query) =>
  api.GET("/connectors", { params: { query } }),
);

export const agentsQuery = (companyId: string) =>
  wholeList(["agent", "of", companyId], (paging) => api.GET("/companies/{id}/agents", at(companyId, paging)));

export const workspacesQuery = (companyId: string) =>
  wholeList(["workspace", "of", companyId], (paging) => api.GET("/companies/{id}/workspaces", at(companyId, paging)));

export const projectsQuery = (companyId: string) =>
  wholeList(["project", "of", companyId], (paging) => api.GET("/companies/{id}/projects", at(companyId, paging)));

export const goalsQuery = (companyId: string) =>
  wholeList(["goal", "of", companyId], (paging) => api.GET("/companies/{id}/goals", at(companyId, paging)));

export type TaskFilter = NonNullable<operations["list-companies-tasks"]["parameters"]["query"]>;

export const tasksQuery = (companyId: string, filter: TaskFilter) =>
  pagedList(["task", "of", companyId, filter], (paging) =>
    api.GET("/companies/{id}/tasks", at(companyId, { order: "newest", ...filter, ...paging })),
  );

export const taskQuery = (idOrKey: string) =>
  queryOptions({ queryKey: ["task", idOrKey], queryFn: () => answer(api.GET("/tasks/{id}", at(idOrKey))) });

/** Newest first. */
export const taskRunsQuery = (taskId: string) =>
  wholeList(["run", "of", taskId], (paging) => api.GET("/tasks/{id}/runs", at(taskId, paging)));

export const runQuery = (id: string) =>
  queryOptions({ queryKey: ["run", id], queryFn: () => answer(api.GET("/runs/{id}", at(id))) });

export const handoffQuery = (runId: string) =>
  queryOptions({
    queryKey: ["run", runId, "handoff"],
    queryFn: () => answer(api.GET("/runs/{id}/handoff", at(runId))),
  });

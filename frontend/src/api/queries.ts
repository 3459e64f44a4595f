// The reads that several screens share. live/refresh.ts keeps each current, by the first part of its key.
import { queryOptions } from "@tanstack/react-query";
import { answer, api, at } from "./client";
import { pagedList, readWhole, wholeList } from "./lists";
import type { Approval } from "./records";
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

export const teamsQuery = (companyId: string) =>
  wholeList(["team", "of", companyId], (paging) => api.GET("/companies/{id}/teams", at(companyId, paging)));

export type TaskFilter = NonNullable<operations["list-companies-tasks"]["parameters"]["query"]>;

export const isFiltered = (filter: TaskFilter) => Object.values(filter).some(Boolean);

export const tasksQuery = (companyId: string, filter: TaskFilter) =>
  pagedList(["task", "of", companyId, filter], (paging) =>
    api.GET("/companies/{id}/tasks", at(companyId, { order: "newest", ...filter, ...paging })),
  );

/** Every task that a filter matches, newest first, and past the cache. */
export const readAllTasks = (
  companyId: string,
  filter: TaskFilter,
  signal?: AbortSignal,
  afterPage?: (count: number) => void,
) =>
  readWhole(
    (paging) =>
      api.GET("/companies/{id}/tasks", { ...at(companyId, { order: "newest", ...filter, ...paging }), signal }),
    afterPage,
  );

export const countTasks = async (companyId: string, filter: TaskFilter) =>
  (await answer(api.GET("/companies/{id}/task-count", at(companyId, filter)))).total;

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

export const runningQuery = (companyId: string) =>
  wholeList(["run", "running", companyId], (paging) =>
    api.GET("/companies/{id}/runs", at(companyId, { ...paging, status: "running" })),
  );

export const commentsQuery = (taskId: string) =>
  wholeList(["comment", "of", taskId], (paging) => api.GET("/tasks/{id}/comments", at(taskId, paging)));

export const channelsQuery = (companyId: string) =>
  wholeList(["channel", "of", companyId], (paging) => api.GET("/companies/{id}/channels", at(companyId, paging)));

const oldestFirst = (approvals: Approval[]) => approvals.toReversed();

/** Oldest first, so that a new one never takes the place of one that the person is about to answer. */
export const pendingApprovalsQuery = (companyId: string) =>
  queryOptions({
    ...wholeList(["approval", "pending", companyId], (paging) =>
      api.GET("/companies/{id}/approvals", at(companyId, { ...paging, status: "pending" })),
    ),
    select: oldestFirst,
  });

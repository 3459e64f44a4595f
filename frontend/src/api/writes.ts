import { answer, api, at } from "./client";
import type { Schemas } from "./records";

export const editTask = (id: string, body: Schemas["TaskFields"]) =>
  answer(api.PATCH("/tasks/{id}", { ...at(id), body }));

/** The task as it is this instant, for a write that depends on more than the person saw. */
export const readTask = (id: string) => answer(api.GET("/tasks/{id}", at(id)));

export const stopTask = (id: string) => api.POST("/tasks/{id}/stop", at(id));

/** Stops a reply by itself, and any other run with its operation. */
export const stopRun = (id: string) => api.POST("/runs/{id}/stop", at(id));

export const resumeTask = (id: string, body: Schemas["Resumption"] = {}) =>
  api.POST("/tasks/{id}/resume", { ...at(id), body });

export const removeTask = (id: string) => api.DELETE("/tasks/{id}", at(id));

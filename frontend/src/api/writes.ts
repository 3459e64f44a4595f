// The writes that several screens share.
import { answer, api, at } from "./client";
import type { Schemas } from "./records";

export const editTask = (id: string, body: Schemas["TaskFields"]) =>
  answer(api.PATCH("/tasks/{id}", { ...at(id), body }));

/** Reads the task past the cache, for a write that must not rely on what the screen last showed. */
export const readTask = (id: string) => answer(api.GET("/tasks/{id}", at(id)));

export const stopTask = (id: string) => answer(api.POST("/tasks/{id}/stop", at(id)));

/** Stops a run. Unless the run is a reply, this also stops its operation. */
export const stopRun = (id: string) => api.POST("/runs/{id}/stop", at(id));

export const resumeTask = (id: string, body: Schemas["Resumption"] = {}) =>
  answer(api.POST("/tasks/{id}/resume", { ...at(id), body }));

export const removeTask = (id: string) => api.DELETE("/tasks/{id}", at(id));

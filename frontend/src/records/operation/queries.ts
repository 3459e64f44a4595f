import { useQuery } from "@tanstack/react-query";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import { operationKinds } from "./OperationRow";

/** Newest first. */
export const useOperationsOf = (taskId: string) =>
  useQuery({
    ...wholeList([operationKinds, "operations", taskId], (paging) =>
      api.GET("/tasks/{id}/operations", at(taskId, paging)),
    ),
    meta: { taskId },
  });

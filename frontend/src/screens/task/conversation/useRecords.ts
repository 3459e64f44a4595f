import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import { commentsQuery, pendingApprovalsQuery, taskRunsQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { useOperationsOf } from "@/records/operation/queries";
import { useReviews, useSubmissions } from "@/records/review/queries";
import { useAttachments } from "@/records/task/attach";
import type { Records } from "./entries";

/** What has happened on a task, as a query for Loaded. It has data once the runs are known, and the rest joins them. */
export function useRecords({ id: taskId, companyId }: Task) {
  const queries = [
    useQuery(taskRunsQuery(taskId)),
    useQuery(commentsQuery(taskId)),
    useAttachments(taskId),
    useSubmissions(taskId),
    useReviews(taskId),
    useOperationsOf(taskId),
    useQuery({
      ...wholeList(["approval", "of", companyId, taskId], (paging) =>
        api.GET("/companies/{id}/approvals", at(companyId, { ...paging, taskId })),
      ),
      meta: { taskId },
    }),
    useQuery(pendingApprovalsQuery(companyId)),
  ] as const;
  const [runs, comments, attachments, submissions, reviews, operations, asked, pending] = queries;
  const data = useMemo((): Records | undefined => {
    if (!runs.data) return undefined;
    // A host is asked for a workspace, so only its run ties it to a task.
    const isOfRun = (runId: string | null) => runs.data.some(({ id }) => id === runId);
    const waiting =
      pending.data?.filter((one) => one.taskId === taskId || (one.kind === "host" && isOfRun(one.runId))) ?? [];
    const answered = asked.data?.filter(
      ({ id, status }) => status !== "pending" && !waiting.some((one) => one.id === id),
    );
    return {
      runs: runs.data.toReversed(),
      comments: comments.data ?? [],
      attachments: attachments.data?.filter(({ author }) => author === "user") ?? [],
      submissions: submissions.data ?? [],
      reviews: reviews.data ?? [],
      operations: operations.data ?? [],
      approvals: [...(answered ?? []), ...waiting],
    };
  }, [
    taskId,
    runs.data,
    comments.data,
    attachments.data,
    submissions.data,
    reviews.data,
    operations.data,
    asked.data,
    pending.data,
  ]);
  return {
    data,
    error: runs.error,
    failureReason: queries.find((query) => query.failureReason)?.failureReason ?? null,
  };
}

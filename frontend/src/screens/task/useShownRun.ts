import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { taskRunsQuery } from "@/api/queries";

export type TaskRuns = ReturnType<typeof useShownRun>;

/** A task's runs, and the one whose transcript and handoff show. A choice lasts until the next run starts. */
export function useShownRun(taskId: string) {
  const query = useQuery(taskRunsQuery(taskId));
  const [choice, setChoice] = useState<{ id: string; latestId?: string }>();
  const latest = query.data?.[0];
  const shown = query.data?.find(({ id }) => id === choice?.id && choice.latestId === latest?.id) ?? latest;
  return { query, latest, shown, show: (id: string) => setChoice({ id, latestId: latest?.id }) };
}

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { taskRunsQuery } from "@/api/queries";

export type TaskRuns = ReturnType<typeof useShownRun>;

/**
 * A task's runs, and the one whose transcript and handoff show: by default an agent's last, and not
 * one of the commands or replies that follow it. A choice lasts until an agent's next run starts.
 */
export function useShownRun(taskId: string) {
  const query = useQuery(taskRunsQuery(taskId));
  const [choice, setChoice] = useState<{ id: string; usualId?: string }>();
  const latest = query.data?.find(({ kind }) => kind !== "reply");
  const usual = query.data?.find(({ kind }) => kind === "work" || kind === "review") ?? latest ?? query.data?.[0];
  const shown = query.data?.find(({ id }) => id === choice?.id && choice.usualId === usual?.id) ?? usual;
  return { query, latest, shown, show: (id: string) => setChoice({ id, usualId: usual?.id }) };
}

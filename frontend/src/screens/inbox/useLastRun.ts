import { useQuery } from "@tanstack/react-query";
import { runQuery } from "@/api/queries";
import type { Task } from "@/api/records";

export function useLastRun({ lastRunId }: Task) {
  return useQuery({ ...runQuery(lastRunId ?? ""), enabled: lastRunId !== null }).data;
}

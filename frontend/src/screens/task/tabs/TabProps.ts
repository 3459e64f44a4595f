import type { Task } from "@/api/records";
import type { TaskRuns } from "./useShownRun";

/** What the task's page gives to each of its tabs. */
export interface TabProps {
  task: Task;
  stale: boolean;
  runs: TaskRuns;
}

import { Check } from "lucide-react";
import { api, at } from "@/api/client";
import { TaskActions } from "@/records/TaskActions";
import { Markdown } from "@/text/Markdown";
import { ActionButton } from "@/ui/Action";
import { Status } from "@/ui/Status";
import { Reading, Remedy, TaskCard, type TaskItemProps } from "./Card";
import { useLastRun } from "./useLastRun";

export function TaskInReview({ task, stale }: TaskItemProps) {
  const result = useLastRun(task)?.result;
  const markDone = () => api.PATCH("/tasks/{id}", { ...at(task.id), body: { status: "done" } });
  const actions = (
    <>
      <ActionButton variant="primary" icon={Check} disabled={stale} act={markDone}>
        Mark done
      </ActionButton>
      <TaskActions task={task} stale={stale} />
    </>
  );
  return (
    <TaskCard task={task}>
      <Remedy actions={actions}>
        <Status status="in_review" className="font-medium" />
      </Remedy>
      {result && (
        <Reading label="Result">
          <Markdown text={result} />
        </Reading>
      )}
    </TaskCard>
  );
}

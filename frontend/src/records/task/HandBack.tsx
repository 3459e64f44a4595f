import { CircleDot, Play } from "lucide-react";
import { api, at } from "@/api/client";
import type { Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { askForAgentIfLacking } from "@/records/agent/successor";
import { ActionButton } from "@/ui/Action";

/** The two ways on from a task that the person has taken over. */
export function HandBackButtons({ task, stale }: { task: Task; stale?: boolean }) {
  const handBack = (to: "agent" | "review") => api.POST("/tasks/{id}/hand-back", { ...at(task.id), body: { to } });
  const toAgent = async () => {
    const assigneeAgentId = await askForAgentIfLacking(task, "Hand it over");
    if (assigneeAgentId) await editTask(task.id, { assigneeAgentId });
    await handBack("agent");
  };
  return (
    <>
      <ActionButton variant="primary" icon={Play} disabled={stale} act={toAgent}>
        Let the agent go on
      </ActionButton>
      <ActionButton icon={CircleDot} disabled={stale} act={() => handBack("review")}>
        Send to review
      </ActionButton>
    </>
  );
}

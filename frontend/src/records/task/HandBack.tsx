import { CircleDot, Play } from "lucide-react";
import { api, at } from "@/api/client";
import type { Task } from "@/api/records";
import { ActionButton } from "@/ui/Action";

/** The two ways on from a task that the person has taken over. */
export function HandBackButtons({ task, stale }: { task: Task; stale?: boolean }) {
  const handBack = (to: "agent" | "review") => api.POST("/tasks/{id}/hand-back", { ...at(task.id), body: { to } });
  return (
    <>
      <ActionButton variant="primary" icon={Play} disabled={stale} act={() => handBack("agent")}>
        Let the agent go on
      </ActionButton>
      <ActionButton icon={CircleDot} disabled={stale} act={() => handBack("review")}>
        Send to review
      </ActionButton>
    </>
  );
}

import { Play } from "lucide-react";
import { useState } from "react";
import { api, at } from "@/api/client";
import { byId } from "@/api/lists";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { useAgents } from "@/records/agent/queries";
import { TaskActions } from "@/records/task/TaskActions";
import { waitingText } from "@/records/task/taskNote";
import { ActionButton } from "@/ui/Action";
import { Status } from "@/ui/Status";
import { Remedy, TaskCard, type TaskItemProps } from "./Card";

/** A task that cannot start, since it has no assignee or one that takes no work. */
export function WaitingTask({ task, stale }: TaskItemProps) {
  const agent = byId(useAgents(), task.assigneeAgentId);
  const [chosenId, setChosenId] = useState("");
  const assign = () => api.PATCH("/tasks/{id}", { ...at(task.id), body: { assigneeAgentId: chosenId } });
  const actions = (
    <>
      {agent?.status === "paused" && (
        <ActionButton
          variant="primary"
          icon={Play}
          disabled={stale}
          act={() => api.POST("/agents/{id}/resume", at(agent.id))}
        >
          Resume agent
        </ActionButton>
      )}
      <AgentPicker
        aria-label="Assign to"
        none="Choose an agent"
        className="w-36 *:first:h-7 *:last:top-1.5"
        except={task.assigneeAgentId}
        value={chosenId}
        onChange={setChosenId}
      />
      <ActionButton disabled={stale || !chosenId} act={assign}>
        Assign
      </ActionButton>
      <TaskActions task={task} stale={stale} />
    </>
  );
  return (
    <TaskCard task={task}>
      <Remedy actions={actions}>
        <Status status="todo" className="font-medium" />
        {waitingText(task)}
      </Remedy>
    </TaskCard>
  );
}

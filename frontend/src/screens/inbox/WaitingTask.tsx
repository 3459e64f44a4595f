import { Play } from "lucide-react";
import { useState } from "react";
import { api, at } from "@/api/client";
import { byId } from "@/api/lists";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { useAgents } from "@/records/agent/queries";
import { TaskActions } from "@/records/task/TaskActions";
import { WaitingText } from "@/records/task/WaitingText";
import { ActionButton } from "@/ui/Action";
import { Status } from "@/ui/Status";
import { Remedy, TaskCard, type TaskItemProps } from "./Card";

/** A task whose wait does not end by itself. */
export function WaitingTask({ task, stale }: TaskItemProps) {
  const needsAgent = task.waiting?.for === "assignee" || task.waiting?.for === "agent_paused";
  const actions = (
    <>
      {needsAgent && <AgentChoice task={task} stale={stale} />}
      <TaskActions task={task} stale={stale} />
    </>
  );
  return (
    <TaskCard task={task}>
      <Remedy actions={actions}>
        <Status status="todo" className="font-medium" />
        <span>
          <WaitingText task={task} />
        </span>
      </Remedy>
    </TaskCard>
  );
}

function AgentChoice({ task, stale }: TaskItemProps) {
  const agent = byId(useAgents(), task.assigneeAgentId);
  const [chosenId, setChosenId] = useState("");
  const assign = () => api.PATCH("/tasks/{id}", { ...at(task.id), body: { assigneeAgentId: chosenId } });
  return (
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
    </>
  );
}

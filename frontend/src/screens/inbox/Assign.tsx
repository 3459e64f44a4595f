import { useState } from "react";
import type { Task } from "@/api/records";
import { editTask, resumeTask } from "@/api/writes";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { ActionButton } from "@/ui/Action";
import { onEachTask } from "./onEachTask";

interface Props {
  taskIds: string[];
  /** The agent that they wait for. */
  except?: string | null;
  stale: boolean;
}

/** Gives waiting tasks to an agent. A task in review waits for its reviewer, so that is who is replaced. */
export function Assign({ taskIds, except, stale }: Props) {
  const [agentId, setAgentId] = useState("");
  const assign = ({ id, status }: Task) => {
    if (status === "todo") return editTask(id, { assigneeAgentId: agentId });
    if (status === "in_review") return editTask(id, { reviewerAgentId: agentId });
    return status === "blocked" ? resumeTask(id, { assigneeAgentId: agentId }) : undefined;
  };
  return (
    <div className="flex min-w-0 items-center gap-2">
      <AgentPicker
        aria-label="Assign to"
        none="Choose an agent"
        className="w-44 pointer-fine:*:first:h-7 pointer-fine:*:last:top-1.5"
        except={except}
        value={agentId}
        onChange={setAgentId}
      />
      <ActionButton disabled={stale || !agentId} act={() => onEachTask(taskIds, assign)}>
        {taskIds.length > 1 ? `Assign all ${taskIds.length}` : "Assign"}
      </ActionButton>
    </div>
  );
}

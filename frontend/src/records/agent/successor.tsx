// Work goes on with another agent when its own is missing or terminated.
import { byId } from "@/api/lists";
import { agentsQuery } from "@/api/queries";
import type { Agent, Task } from "@/api/records";
import { queryClient } from "@/live/connection";
import { ask } from "@/ui/ask";
import { Field } from "@/ui/Field";
import { RecordPicker } from "@/ui/RecordPicker";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { agentChoices } from "./AgentPicker";
import { useAgents } from "./queries";

const lacksAgent = ({ assigneeAgentId }: Task, agents?: Agent[]) =>
  !assigneeAgentId || byId({ data: agents }, assigneeAgentId)?.status === "terminated";

/** Whether a task has no agent that could work on it. */
export const useLacksAgent = (task: Task) => lacksAgent(task, useAgents().data);

/** The field "agent" of a Form: who takes a task over. */
export function SuccessorField({ task, agents }: { task: Task; agents?: Agent[] }) {
  const own = byId({ data: agents }, task.assigneeAgentId);
  const others = agents?.filter((agent) => agent !== own && agent.status !== "terminated");
  const gone = own ? `${own.name} is terminated.` : `${task.key} has no agent.`;
  const hint = (
    <>
      {lacksAgent(task, agents) && `${gone} `}
      {others?.length === 0 ? (
        <>
          There is no other agent yet.{" "}
          <SetUpOnly>
            <a href="#/agents" className="text-accent underline underline-offset-2">
              Hire one
            </a>
          </SetUpOnly>
        </>
      ) : (
        "The agent that you choose starts from the work so far."
      )}
    </>
  );
  return (
    <Field label="Agent" hint={hint}>
      <RecordPicker
        name="agent"
        required
        none="Choose an agent"
        choices={agentChoices(others)}
        defaultValue={others?.length === 1 ? others[0]?.id : undefined}
      />
    </Field>
  );
}

/** Gives the id of an agent that the person chooses, or undefined if the task has one. A no is thrown. */
export async function askForAgentIfLacking(task: Task, verb: string) {
  const agents = await queryClient.fetchQuery(agentsQuery(task.companyId));
  if (!lacksAgent(task, agents)) return undefined;
  const answers = await ask(`Who goes on with ${task.key}?`, verb, <SuccessorField task={task} agents={agents} />);
  if (!answers) throw new Error(`No agent was chosen, so ${task.key} stays as it is.`);
  return answers("agent");
}

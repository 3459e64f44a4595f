import { Bot, FolderGit2, Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { byId } from "@/api/lists";
import type { Agent } from "@/api/records";
import { useStale } from "@/live/connection";
import { useAgents } from "@/records/agent/queries";
import { autonomies, runsOwnProgram } from "@/records/connector/autonomy";
import { useConnectors } from "@/records/connector/queries";
import { TaskKey } from "@/records/task/TaskKey";
import { WorkspaceName } from "@/records/workspace/WorkspaceName";
import { Button } from "@/ui/Button";
import { DialogButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { RecordTable } from "@/ui/RecordTable";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { Status } from "@/ui/Status";
import { PauseButton } from "./AgentActions";
import { AgentDialog } from "./AgentDialog";
import { HireDialog } from "./HireDialog";

const columns = {
  Name: "",
  Status: "w-44 xl:w-52",
  "Runs on": "w-32 xl:w-60",
  Autonomy: "w-24 xl:w-32",
  Workspace: "w-24 xl:w-44",
  Actions: "w-14",
};

export default function Agents() {
  const query = useAgents();
  const stale = useStale(query);
  const [adding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      New agent
    </Button>
  );
  const actions = (
    <>
      <DialogButton icon={FolderGit2} dialog={(close) => <HireDialog onClose={close} />}>
        Hire from a repository
      </DialogButton>
      {add}
    </>
  );
  return (
    <Screen title="Agents" actions={actions}>
      <Loaded what="the agents" query={query}>
        {(agents) =>
          agents.length === 0 ? (
            <Empty icon={Bot} title="No agents yet" action={add}>
              An agent is one of your coding CLIs, or a program of your own, with a name and a role.
            </Empty>
          ) : (
            <RecordTable columns={columns}>
              {agents.map((agent) => (
                <AgentRow key={agent.id} agent={agent} stale={stale} />
              ))}
            </RecordTable>
          )
        }
      </Loaded>
      {adding && <AgentDialog onClose={() => setAdding(false)} />}
    </Screen>
  );
}

function AgentRow({ agent, stale }: { agent: Agent; stale: boolean }) {
  const connector = byId(useConnectors(), agent.connectorId);
  return (
    <tr>
      <td className="text-muted">
        <Link href={`/agents/${agent.id}`} className="mr-2 font-medium text-ink hover:underline">
          {agent.name}
        </Link>
        {agent.title || agent.role}
      </td>
      <td>
        <div className="flex items-center gap-2">
          <Status status={agent.status} />
          {agent.currentRunId && (
            <Link href={`/runs/${agent.currentRunId}`} className="truncate text-accent hover:underline">
              {agent.currentTaskId ? <TaskKey id={agent.currentTaskId} /> : "Replying"}
            </Link>
          )}
        </div>
      </td>
      <td>
        <div className="flex items-center gap-2">
          {connector?.name}
          {connector && connector.status !== "ready" && (
            <Status status={connector.status} className="text-muted text-sm max-xl:*:last:sr-only" />
          )}
        </div>
      </td>
      <td>{runsOwnProgram(connector) ? <span className="text-muted">–</span> : autonomies[agent.autonomy].label}</td>
      <td>
        <WorkspaceName id={agent.workspaceId} none="Automatic" />
      </td>
      <td>
        {agent.status !== "terminated" && agent.status !== "pending_approval" && (
          <PauseButton agent={agent} stale={stale} iconOnly />
        )}
      </td>
    </tr>
  );
}

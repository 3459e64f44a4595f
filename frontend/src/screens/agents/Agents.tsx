import { Bot, Pause, Play, Plus } from "lucide-react";
import { useState } from "react";
import { Link, useLocation, useParams } from "wouter";
import { api, at } from "@/api/client";
import type { Agent } from "@/api/records";
import { useStale } from "@/live/connection";
import { autonomies, runsOwnProgram } from "@/records/ConnectorFields";
import { byId, useAgents, useConnectors } from "@/records/lookups";
import { TaskKey, WorkspaceName } from "@/records/names";
import { ActionButton } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { Status } from "@/ui/Status";
import { AgentDialog } from "./AgentDialog";

export default function Agents() {
  const query = useAgents();
  const stale = useStale(query);
  const [, navigate] = useLocation();
  const edited = byId(query, useParams<{ id?: string }>().id);
  const [adding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      New agent
    </Button>
  );
  return (
    <Screen title="Agents" actions={add}>
      <Loaded what="the agents" query={query}>
        {(agents) =>
          agents.length === 0 ? (
            <Empty icon={Bot} title="No agents yet" action={add}>
              An agent is one of your coding CLIs, or a program of your own, with a name and a role.
            </Empty>
          ) : (
            <div className="relative overflow-y-auto">
              <table className="w-full table-fixed whitespace-nowrap text-left [&_:is(td,th)]:truncate [&_:is(td,th)]:pl-4">
                <thead className="text-muted text-sm">
                  <tr className="h-8 border-b *:font-medium">
                    <th className="w-[24%]">Name</th>
                    <th className="w-[21%]">Status</th>
                    <th className="w-[21%]">Runs on</th>
                    <th>Autonomy</th>
                    <th>Workspace</th>
                    <th className="w-14">
                      <span className="sr-only">Actions</span>
                    </th>
                  </tr>
                </thead>
                <tbody>
                  {agents.map((agent) => (
                    <AgentRow key={agent.id} agent={agent} stale={stale} />
                  ))}
                </tbody>
              </table>
            </div>
          )
        }
      </Loaded>
      {adding && <AgentDialog onClose={() => setAdding(false)} />}
      {edited && <AgentDialog agent={edited} onClose={() => navigate("/agents")} />}
    </Screen>
  );
}

function AgentRow({ agent, stale }: { agent: Agent; stale: boolean }) {
  const connector = byId(useConnectors(), agent.connectorId);
  const paused = agent.status === "paused";
  return (
    <tr className="h-9 border-b hover:bg-hover">
      <td className="text-muted">
        <Link href={`/agents/${agent.id}`} className="mr-2 font-medium text-ink hover:underline">
          {agent.name}
        </Link>
        {agent.title || agent.role}
      </td>
      <td>
        <div className="flex items-center gap-2">
          <Status status={agent.status} />
          {agent.currentTaskId && (
            <Link href={`/runs/${agent.currentRunId}`} className="truncate text-accent hover:underline">
              <TaskKey id={agent.currentTaskId} />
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
      <td>
        {runsOwnProgram(connector) ? <span className="text-muted">Own program</span> : autonomies[agent.autonomy].label}
      </td>
      <td>
        <WorkspaceName id={agent.workspaceId} none="Automatic" />
      </td>
      <td>
        {agent.status !== "terminated" && (
          <ActionButton
            variant="quiet"
            icon={paused ? Play : Pause}
            aria-label={`${paused ? "Unpause" : "Pause"} ${agent.name}`}
            title={paused ? "Let it take tasks again" : "Let it start no new run"}
            disabled={stale}
            className="align-middle"
            act={() => api.PATCH("/agents/{id}", { ...at(agent.id), body: { status: paused ? "idle" : "paused" } })}
          />
        )}
      </td>
    </tr>
  );
}

import { Bot, FolderGit2, Plus, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { byId } from "@/api/lists";
import type { Agent } from "@/api/records";
import { useStale } from "@/live/connection";
import { useAgents } from "@/records/agent/queries";
import { OfferLine, SandboxButton, useIsOffered } from "@/records/agent/SandboxOffer";
import { autonomyLabel, lacksSandbox } from "@/records/connector/autonomy";
import { useConnectors } from "@/records/connector/queries";
import { useSandbox } from "@/records/sandbox/queries";
import { TaskKey } from "@/records/task/TaskKey";
import { WorkspaceName } from "@/records/workspace/WorkspaceName";
import { plain } from "@/text/plain";
import { Button } from "@/ui/Button";
import { DialogButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { RecordTable } from "@/ui/RecordTable";
import { Screen } from "@/ui/Screen";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { Empty } from "@/ui/States";
import { Status } from "@/ui/Status";
import { PauseButton } from "./AgentActions";
import { AgentDialog } from "./AgentDialog";
import { HireDialog } from "./HireDialog";

const columns = {
  Name: "",
  Status: "w-44 xl:w-52",
  "Runs on": "w-32 xl:w-60",
  Permissions: "w-32 xl:w-48",
  Workspace: "w-24 xl:w-36",
  Actions: "w-14",
};

export default function Agents() {
  const query = useAgents();
  const stale = useStale(query);
  const [adding, setAdding] = useState(false);
  const add = (
    <SetUpOnly>
      <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
        New agent
      </Button>
    </SetUpOnly>
  );
  const actions = (
    <>
      <SetUpOnly>
        <DialogButton icon={FolderGit2} dialog={(close) => <HireDialog onClose={close} />}>
          Hire from a repository
        </DialogButton>
      </SetUpOnly>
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
            <>
              <AboutSandbox agents={agents} />
              <RecordTable columns={columns}>
                {agents.map((agent) => (
                  <AgentRow key={agent.id} agent={agent} stale={stale} />
                ))}
              </RecordTable>
            </>
          )
        }
      </Loaded>
      {adding && <AgentDialog onClose={() => setAdding(false)} />}
    </Screen>
  );
}

/** Why sandboxed agents cannot run, or what the others would gain from a sandbox. */
function AboutSandbox({ agents }: { agents: Agent[] }) {
  const sandbox = useSandbox().data;
  const offered = agents.filter(useIsOffered());
  if (sandbox && agents.some((agent) => lacksSandbox(agent, sandbox))) {
    return (
      <div className="border-b px-4 py-2">
        <Notice tone="warn">The runs of sandboxed agents will not start. {plain(sandbox.detail)}</Notice>
      </div>
    );
  }
  if (offered.length === 0) return null;
  return (
    <OfferLine agents={offered} className="border-b px-4 py-1">
      A sandboxed agent works unasked, and is kept to its folder and the allowed hosts. You can sandbox each one in its
      row.
    </OfferLine>
  );
}

function AgentRow({ agent, stale }: { agent: Agent; stale: boolean }) {
  const connector = byId(useConnectors(), agent.connectorId);
  const sandbox = useSandbox().data;
  const isOffered = useIsOffered();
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
      <td>
        <div className="flex items-center gap-1">
          {autonomyLabel(agent.autonomy, connector)}
          {lacksSandbox(agent, sandbox) && (
            <TriangleAlert role="img" aria-label="Its runs will not start" className="size-3.5 shrink-0 text-warn" />
          )}
          {isOffered(agent) && <SandboxButton agent={agent} inRow />}
        </div>
      </td>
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

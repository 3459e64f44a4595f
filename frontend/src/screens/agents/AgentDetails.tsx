import { join } from "shlex";
import { byId } from "@/api/lists";
import type { Agent } from "@/api/records";
import { AgentLink } from "@/records/agent/AgentLink";
import { useAgents } from "@/records/agent/queries";
import { autonomyHint, autonomyLabel, runsOwnProgram } from "@/records/connector/autonomy";
import { ConnectorName } from "@/records/connector/ConnectorName";
import { useConnectors } from "@/records/connector/queries";
import BoundSecrets from "@/records/secret/BoundSecrets";
import { useTeams } from "@/records/team/queries";
import { WorkspaceName } from "@/records/workspace/WorkspaceName";
import { Markdown } from "@/text/Markdown";
import { plain } from "@/text/plain";
import { Fact, Facts, Section } from "@/ui/Details";
import { EditButton } from "@/ui/DialogButton";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { Status } from "@/ui/Status";
import { AgentDialog } from "./AgentDialog";
import { AgentLimits } from "./AgentLimits";
import { AgentSkills } from "./AgentSkills";
import { Publishing } from "./Publishing";
import { ToolRules } from "./ToolRules";

export function AgentDetails({ agent, stale }: { agent: Agent; stale: boolean }) {
  const reports = useAgents().data?.filter(({ reportsTo }) => reportsTo === agent.id) ?? [];
  const teams = useTeams().data?.filter((team) => team.managerAgentId === agent.id || team.agentIds.includes(agent.id));
  const edit = (
    <SetUpOnly>
      <EditButton
        name={agent.name}
        disabled={stale}
        dialog={(close) => <AgentDialog agent={agent} onClose={close} />}
      />
    </SetUpOnly>
  );
  return (
    <>
      <Section title="Agent" action={edit}>
        <Facts>
          {agent.title && <Fact label="Title">{agent.title}</Fact>}
          {agent.role && <Fact label="Role">{agent.role}</Fact>}
          <Fact label="Reports to">
            <AgentLink id={agent.reportsTo} none="You" />
          </Fact>
          {Boolean(teams?.length) && <Fact label="Teams">{teams?.map(({ name }) => name).join(", ")}</Fact>}
          {agent.capabilities && <Fact label="Capabilities">{plain(agent.capabilities)}</Fact>}
          <Fact label="Workspace">
            <WorkspaceName id={agent.workspaceId} none="Automatic" />
          </Fact>
          <Program agent={agent} />
          {agent.effort && <Fact label="Effort">{agent.effort}</Fact>}
          {agent.concurrency > 1 && <Fact label="At once">{agent.concurrency} tasks</Fact>}
        </Facts>
      </Section>
      {reports.length > 0 && (
        <Section title="Reports">
          <ul className="flex flex-col gap-2">
            {reports.map(({ id, status }) => (
              <li key={id} className="wrap-anywhere flex justify-between gap-2">
                <AgentLink id={id} />
                <Status status={status} className="text-muted text-sm" />
              </li>
            ))}
          </ul>
        </Section>
      )}
      <AgentLimits agent={agent} stale={stale} />
      <SetUpOnly>
        <AgentSkills agentId={agent.id} />
        <Section title="Secrets">
          <BoundSecrets agentId={agent.id} />
        </Section>
      </SetUpOnly>
      <ToolRules agentId={agent.id} />
      <SetUpOnly>
        <Publishing agent={agent} stale={stale} />
      </SetUpOnly>
      <Section title="Instructions">
        {agent.instructions ? <Markdown text={agent.instructions} /> : <p className="text-muted">None.</p>}
      </Section>
    </>
  );
}

function Program({ agent }: { agent: Agent }) {
  const connector = byId(useConnectors(), agent.connectorId);
  if (!connector) return null;
  return (
    <>
      <Fact label="Runs on">{connector.name}</Fact>
      {agent.command.length > 0 && (
        <Fact label="Command">
          <code className="line-clamp-6 text-sm">{plain(join(agent.command))}</code>
        </Fact>
      )}
      {!runsOwnProgram(connector) && (
        <>
          <Fact label="Model">
            {agent.model || <span className="text-muted">{connector.model || "The CLI's default"}</span>}
          </Fact>
          {agent.fallbackConnectorId && (
            <Fact label="Fallback">
              <ConnectorName id={agent.fallbackConnectorId} />
              {agent.fallbackModel && ` · ${agent.fallbackModel}`}
            </Fact>
          )}
        </>
      )}
      <Fact label="Permissions">
        <div>
          {autonomyLabel(agent.autonomy, connector)}
          <p className="text-muted text-sm">{autonomyHint(agent.autonomy, connector)}</p>
        </div>
      </Fact>
    </>
  );
}

import { useQuery } from "@tanstack/react-query";
import { MessageSquare, Plus } from "lucide-react";
import { useParams } from "wouter";
import { answer, api, at } from "@/api/client";
import type { Agent } from "@/api/records";
import { useStale } from "@/live/connection";
import { SandboxOffer } from "@/records/agent/SandboxOffer";
import { Requests } from "@/records/approval/Request";
import { useCompanyOf } from "@/records/company/current";
import { MessageDialog } from "@/records/message/MessageDialog";
import { openNewTask } from "@/records/task/NewTask";
import { TasksOf } from "@/records/task/TasksOf";
import { Button } from "@/ui/Button";
import { Crumb } from "@/ui/Crumb";
import { WithDetails } from "@/ui/Details";
import { DialogButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { AgentActions } from "./AgentActions";
import { AgentDetails } from "./AgentDetails";
import { AgentNow } from "./AgentNow";
import { AgentRuns } from "./AgentRuns";

export default function AgentPage() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery({ queryKey: ["agent", id], queryFn: () => answer(api.GET("/agents/{id}", at(id))) });
  const stale = useStale(query);
  return (
    <Loaded what="the agent" query={query}>
      {(agent) => <AgentView agent={agent} stale={stale} />}
    </Loaded>
  );
}

function AgentView({ agent, stale }: { agent: Agent; stale: boolean }) {
  useCompanyOf(agent);
  const its = { assigneeAgentId: agent.id };
  const actions = (
    <>
      {agent.status !== "terminated" && (
        <Button variant="primary" icon={Plus} onClick={() => openNewTask(its)}>
          Assign task
        </Button>
      )}
      {agent.status !== "terminated" && agent.status !== "pending_approval" && (
        <DialogButton
          icon={MessageSquare}
          title="Message"
          aria-label={`Message ${agent.name}`}
          dialog={(close) => <MessageDialog agentId={agent.id} onClose={close} />}
        />
      )}
      <AgentActions agent={agent} stale={stale} />
    </>
  );
  return (
    <Screen title={agent.name} lead={<Crumb href="/agents">Agents</Crumb>} actions={actions}>
      <WithDetails details={<AgentDetails agent={agent} stale={stale} />}>
        <AgentNow agent={agent} stale={stale} />
        <SandboxOffer agent={agent} className="border-b px-4 py-2" />
        <Requests brief about={({ kind, subjectId }) => kind === "hire" && subjectId === agent.id} />
        <TasksOf companyId={agent.companyId} filter={its} href={`/tasks?assignee=${agent.id}`} rows={5} />
        <AgentRuns agentId={agent.id} />
      </WithDetails>
    </Screen>
  );
}

import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { api, at } from "@/api/client";
import { byId } from "@/api/lists";
import { taskQuery } from "@/api/queries";
import type { InboxItem } from "@/api/records";
import { resumeTask } from "@/api/writes";
import { useAgents } from "@/records/agent/queries";
import { RaiseBudgetButton } from "@/records/budget/RaiseBudget";
import { ResumeCompany } from "@/records/company/StopAndResume";
import { CheckAgain } from "@/records/connector/CheckAgain";
import { useConnectors } from "@/records/connector/queries";
import { ItemKind } from "@/records/inbox/ItemKind";
import { CancelButton, StartNowButton } from "@/records/task/TaskActions";
import { withLocalTimes } from "@/text/format";
import { plain } from "@/text/plain";
import { ActionButton } from "@/ui/Action";
import { Command } from "@/ui/Command";
import { Assign } from "./Assign";
import { Card, Remedy } from "./Card";
import { HeldTasks } from "./HeldTasks";
import { onEachTask } from "./onEachTask";

interface Props {
  item: InboxItem;
  stale: boolean;
}

function addressOf({ kind, subjectId }: InboxItem) {
  const addresses: Partial<Record<InboxItem["kind"], string>> = {
    agent: `/agents/${subjectId}`,
    backlog: `/tasks/${subjectId}`,
    budget: "/costs",
    connector: "/connectors",
    failure: "/tasks?status=blocked",
  };
  return addresses[kind] ?? "/tasks";
}

/** One cause that holds tasks up, with the way out for all of them. */
export function SharedCause({ item, stale }: Props) {
  return (
    <Card title={plain(item.title)} href={addressOf(item)} at={item.since}>
      <Remedy actions={<WayOut item={item} stale={stale} />}>
        <span className="flex font-medium">
          <ItemKind item={item} />
        </span>
        <p className="max-h-24 overflow-y-auto">{withLocalTimes(plain(item.why))}</p>
      </Remedy>
      <HeldTasks item={item} stale={stale} />
    </Card>
  );
}

function WayOut({ item, stale }: Props) {
  const { kind, companyId, subjectId, taskIds, tasks } = item;
  switch (kind) {
    case "company":
      return <ResumeCompany />;
    case "agent":
      return <AgentAway item={item} stale={stale} />;
    case "connector":
      return <SignIn connectorId={subjectId} />;
    case "backlog":
      return <Awaited taskId={subjectId} stale={stale} />;
    case "budget": {
      const budget = tasks.find(({ spentBudget }) => spentBudget?.ownerId === subjectId)?.spentBudget;
      return budget && <RaiseBudgetButton companyId={companyId} budget={budget} stale={stale} />;
    }
    case "unassigned":
      return <Assign taskIds={taskIds} stale={stale} />;
    default:
      return (
        <ActionButton
          variant="primary"
          icon={Play}
          disabled={stale}
          act={() => onEachTask(taskIds, ({ id }) => resumeTask(id))}
        >
          Resume all {taskIds.length}
        </ActionButton>
      );
  }
}

function AgentAway({ item: { subjectId, taskIds }, stale }: Props) {
  const agent = byId(useAgents(), subjectId);
  return (
    <>
      {agent && (
        <ActionButton
          variant={agent.status === "paused" ? "primary" : "secondary"}
          icon={Play}
          disabled={stale}
          act={() => api.POST("/agents/{id}/resume", at(subjectId))}
        >
          {agent.status === "paused" ? "Resume agent" : "Bring it back"}
        </ActionButton>
      )}
      <Assign taskIds={taskIds} except={subjectId} stale={stale} />
    </>
  );
}

function SignIn({ connectorId }: { connectorId: string }) {
  const connector = byId(useConnectors(), connectorId);
  return (
    connector && (
      <>
        {connector.fixCommand && <Command>{connector.fixCommand}</Command>}
        <CheckAgain connector={connector} variant="primary" />
      </>
    )
  );
}

/** The task in the backlog that others wait for. */
function Awaited({ taskId, stale }: { taskId: string; stale: boolean }) {
  const task = useQuery(taskQuery(taskId)).data;
  return (
    task && (
      <>
        <StartNowButton task={task} stale={stale} />
        <CancelButton task={task} stale={stale} />
      </>
    )
  );
}

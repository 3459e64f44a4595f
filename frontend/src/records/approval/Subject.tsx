import { Link, useRoute } from "wouter";
import { byId, usePaged } from "@/api/lists";
import { tasksQuery } from "@/api/queries";
import type { Approval } from "@/api/records";
import { AgentLink } from "@/records/agent/AgentLink";
import { AgentName } from "@/records/agent/AgentName";
import { useAgents } from "@/records/agent/queries";
import { autonomyHint, autonomyLabel } from "@/records/connector/autonomy";
import { useConnectors } from "@/records/connector/queries";
import { TaskLabel } from "@/records/task/TaskSearch";
import { useWorkspaces } from "@/records/workspace/queries";
import { argumentLines, exact } from "@/text/exact";
import { withLocalTimes } from "@/text/format";
import { Markdown } from "@/text/Markdown";
import { plain } from "@/text/plain";
import { Button } from "@/ui/Button";
import { Command } from "@/ui/Command";
import { Fact, Facts } from "@/ui/Details";
import { Loaded } from "@/ui/Loaded";
import { Status } from "@/ui/Status";
import { detailsOf } from "./kinds";
import { Outsider } from "./Outsider";

const link = "w-fit text-accent underline underline-offset-2";

/** All that the person needs to see to decide an approval, but for its title. */
export function Subject({ approval }: { approval: Approval }) {
  const { kind, body, status, subjectId, taskId, companyId } = approval;
  if (kind === "tool") return <ToolCall approval={approval} />;
  if (kind === "outsider") return <Outsider approval={approval} />;
  const pending = status === "pending";
  return (
    <>
      {body && <Markdown text={kind === "connector" || kind === "github" ? withLocalTimes(body) : body} />}
      {kind === "budget" && pending && (
        <Link href="/costs" className={link}>
          See the costs
        </Link>
      )}
      {kind === "hire" && pending && <Candidate id={subjectId} />}
      {kind === "host" && <Host approval={approval} />}
      {kind === "connector" && pending && <Fix connectorId={subjectId} />}
      {kind === "target" && approval.runId && (
        <Link href={`/runs/${approval.runId}`} className={link}>
          See the whole output
        </Link>
      )}
      {kind === "plan" && pending && taskId && <Subtasks companyId={companyId} parentId={taskId} />}
      {kind === "conversation" && (
        <Link href={taskId ? `/tasks/${taskId}?tab=comments` : `/channels/${subjectId}`} className={link}>
          Read the conversation
        </Link>
      )}
    </>
  );
}

/** Shown whole, never cut or scrolled, because the person must also see the end of what they approve. */
function ToolCall({ approval }: { approval: Approval }) {
  const { tool = "", input } = detailsOf(approval);
  const rest = Object.entries(input && typeof input === "object" ? input : {}).filter(([, v]) => v !== approval.body);
  return (
    <figure className="rounded-md border bg-page px-2.5 py-2 text-sm">
      <figcaption className="wrap-anywhere text-muted">{tool === "shell" ? "Command" : exact(tool)}</figcaption>
      <pre className="wrap-anywhere whitespace-pre-wrap">{exact(approval.body)}</pre>
      {rest.length > 0 && (
        <pre className="wrap-anywhere mt-2 whitespace-pre-wrap border-t pt-2 text-muted">
          {exact(argumentLines(rest))}
        </pre>
      )}
    </figure>
  );
}

/** Where a host was refused, and how far each answer goes. */
function Host({ approval: { runId, subjectId, status } }: { approval: Approval }) {
  const workspace = byId(useWorkspaces(), subjectId);
  const [isOnRun] = useRoute(`/runs/${runId}`);
  const answers = subjectId
    ? "Once is for the tasks that asked. Always adds the host to the workspace. If you deny it, this workspace does not ask again."
    : "Once is for the work that asked. It has no workspace in which to keep the host.";
  return (
    <>
      <div className="flex flex-wrap gap-x-4">
        {runId && !isOnRun && (
          <Link href={`/runs/${runId}`} className={link}>
            See the run
          </Link>
        )}
        {workspace && (
          <Link href={`/workspaces?show=${workspace.id}`} className={link}>
            See the workspace {workspace.name}
          </Link>
        )}
      </div>
      {status === "pending" && <p className="text-muted text-sm">{answers}</p>}
    </>
  );
}

/** The command that signs in, where that is what a connector lacks. */
function Fix({ connectorId }: { connectorId: string }) {
  const connector = byId(useConnectors(), connectorId);
  if (connector?.status !== "auth_required" || !connector.fixCommand) return null;
  return (
    <div>
      <Command>{connector.fixCommand}</Command>
    </div>
  );
}

function Candidate({ id }: { id: string }) {
  const agent = byId(useAgents(), id);
  const connector = byId(useConnectors(), agent?.connectorId);
  if (!agent) return null;
  return (
    <>
      <Facts>
        {agent.role && <Fact label="Role">{plain(agent.role)}</Fact>}
        <Fact label="Reports to">
          <AgentLink id={agent.reportsTo} none="You" />
        </Fact>
        <Fact label="Runs on">
          <span className="flex flex-wrap gap-x-3">
            {connector?.name} · {agent.model || "its default model"}
            {connector && connector.status !== "ready" && <Status status={connector.status} />}
          </span>
        </Fact>
        <Fact label="Permissions">
          <span>
            {autonomyLabel(agent.autonomy, connector)}{" "}
            <span className="ml-1 text-muted text-sm">{autonomyHint(agent.autonomy, connector)}</span>
          </span>
        </Fact>
        {agent.capabilities && <Fact label="Capabilities">{plain(agent.capabilities)}</Fact>}
        {agent.instructions && (
          <Fact label="Instructions">
            <div className="min-w-0 whitespace-pre-wrap">{exact(agent.instructions)}</div>
          </Fact>
        )}
      </Facts>
      <Link href={`/agents/${id}`} className={link}>
        Edit {agent.name} before you approve
      </Link>
    </>
  );
}

function Subtasks({ companyId, parentId }: { companyId: string; parentId: string }) {
  const { query, loadMore } = usePaged(
    tasksQuery(companyId, { parentId, status: ["backlog", "todo"], order: "oldest" }),
  );
  return (
    <Loaded what="the subtasks" query={query}>
      {(tasks) =>
        tasks.length > 0 && (
          <div>
            <h3 className="font-medium text-muted text-sm">These wait for your answer</h3>
            {tasks.map((task) => (
              <Link key={task.id} href={`/tasks/${task.key}`} className="flex h-7 items-center gap-2 hover:text-accent">
                <TaskLabel task={task} />
                <span className="ml-auto max-w-32 shrink-0 truncate text-muted">
                  <AgentName id={task.assigneeAgentId} />
                </span>
              </Link>
            ))}
            {loadMore && <Button onClick={() => loadMore()}>Show more</Button>}
          </div>
        )
      }
    </Loaded>
  );
}

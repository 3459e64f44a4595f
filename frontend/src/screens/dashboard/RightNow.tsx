import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { runningQuery, runQuery, taskQuery } from "@/api/queries";
import type { Agent } from "@/api/records";
import { useAgents } from "@/records/agent/queries";
import { useCompany } from "@/records/company/current";
import { plain } from "@/text/plain";
import { stepWords } from "@/text/stages";
import { Elapsed } from "@/ui/Elapsed";
import { Loaded } from "@/ui/Loaded";
import { Panel, Remark } from "@/ui/Panel";
import { Status } from "@/ui/Status";
import { useLatestStep } from "./useLatestStep";

export function RightNow() {
  const query = useAgents();
  const live = useQuery(runningQuery(useCompany().id));
  const commands = live.data?.filter(({ kind }) => kind === "command") ?? [];
  const team = query.data?.filter(({ status, currentRunId }) => status !== "terminated" || currentRunId) ?? [];
  const resting = team.filter(({ currentRunId }) => !currentRunId);
  const note = team.length > 0 && `${team.length - resting.length} of ${team.length} working`;
  return (
    <Panel title="Right now" note={note} more={{ href: "/agents", label: "See the team" }}>
      <Loaded what="the agents" query={query}>
        {() => (
          <div className="divide-y">
            {team.length === 0 && <Remark>Nobody works here yet. Hire an agent to get tasks done.</Remark>}
            {team.flatMap(({ liveRunIds, name }) =>
              liveRunIds.map((id) => <Working key={id} name={name} runId={id} />),
            )}
            {commands.map(({ id, step }) => (
              <Working key={id} name={stepWords[step].name} runId={id} />
            ))}
            {resting.length > 0 && <Resting agents={resting} />}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}

function Working({ name, runId }: { name: string; runId: string }) {
  const run = useQuery(runQuery(runId)).data;
  const task = useQuery({ ...taskQuery(run?.taskId ?? ""), enabled: Boolean(run?.taskId) }).data;
  return (
    <Link
      href={`/runs/${runId}`}
      className="grid grid-cols-[9rem_minmax(0,1fr)_auto] gap-x-3 px-4 py-2 -outline-offset-2 hover:bg-hover"
    >
      <span className="flex items-center gap-1.5">
        <Status status={run?.status ?? "running"} iconOnly />
        <span className="truncate font-medium">{name}</span>
      </span>
      <span className="truncate">
        {run?.step === "review" && <span className="text-muted">Reviews </span>}
        {run?.step === "reply" && <span className="text-muted">Replies </span>}
        {task && `${task.key} · ${task.title}`}
        {run?.command && <code className="ml-3 text-muted text-sm">{plain(run.command)}</code>}
      </span>
      <span className="text-muted text-sm">{run?.startedAt && <Elapsed from={run.startedAt} to={run.endedAt} />}</span>
      <span className="col-span-2 col-start-2 h-5 truncate text-muted">
        <LatestStep runId={runId} />
      </span>
    </Link>
  );
}

function LatestStep({ runId }: { runId: string }) {
  const { step, failure, silent } = useLatestStep(runId);
  if (failure) return <span className="text-warn">Could not load the latest step. {failure.message}</span>;
  if (!step) return silent && "No output yet";
  const kind = step.type === "text" ? "" : (step.tool ?? step.type);
  return (
    <>
      {kind && <span className="mr-2 font-medium capitalize">{plain(kind)}</span>}
      <span className={step.tool && "font-mono text-sm"}>{plain(step.text.slice(0, 300))}</span>
    </>
  );
}

function Resting({ agents }: { agents: Agent[] }) {
  return (
    <ul className="flex flex-wrap gap-x-5 gap-y-1 px-4 py-2">
      {agents.map(({ id, name, status }) => (
        <li key={id} className="min-w-0">
          <Link href={`/agents/${id}`} className="flex items-center gap-2 rounded hover:underline">
            <span className="truncate">{name}</span>
            <Status status={status} className="text-muted text-sm" />
          </Link>
        </li>
      ))}
    </ul>
  );
}

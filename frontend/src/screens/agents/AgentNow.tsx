import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { byId } from "@/api/lists";
import { runQuery } from "@/api/queries";
import type { Agent } from "@/api/records";
import { lacksSandbox } from "@/records/connector/autonomy";
import { useConnectors } from "@/records/connector/queries";
import { StopRunButton } from "@/records/run/StopRunButton";
import { useSandbox } from "@/records/sandbox/queries";
import { TaskLink } from "@/records/task/TaskLink";
import { RunTranscript } from "@/records/transcript/RunTranscript";
import { plain } from "@/text/plain";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Status } from "@/ui/Status";

const atRest: Partial<Record<Agent["status"], string>> = {
  idle: "It is not working on anything.",
  paused: "It starts no new run until you resume it.",
  pending_approval: "It works once you hire it.",
  terminated: "It takes no more work.",
};

/** What the agent is doing, or why it is doing nothing. */
export function AgentNow({ agent, stale }: { agent: Agent; stale: boolean }) {
  const connector = byId(useConnectors(), agent.connectorId);
  const sandbox = useSandbox().data;
  return (
    <section aria-label="Now" className="shrink-0 border-b">
      <div className="flex h-11 items-center pointer-coarse:h-13 gap-3 bg-panel px-4">
        <Status status={agent.status} className="font-medium" />
        {agent.currentRunId ? (
          <>
            <div className="flex min-w-0 flex-1">
              {agent.currentTaskId ? <TaskLink id={agent.currentTaskId} /> : "It is writing a reply."}
            </div>
            <StopRunButton runId={agent.currentRunId} stale={stale} />
          </>
        ) : (
          <span className="text-muted">{atRest[agent.status]}</span>
        )}
      </div>
      {agent.liveRunIds.slice(1).map((id) => (
        <FurtherRun key={id} id={id} stale={stale} />
      ))}
      {connector && connector.status !== "ready" && (
        <p className="flex items-center gap-3 bg-panel px-4 pb-3">
          <Status status={connector.status} />
          <Link href="/connectors" className="truncate text-accent hover:underline">
            See what {connector.name} needs
          </Link>
        </p>
      )}
      {sandbox && lacksSandbox(agent, sandbox) && (
        <div className="bg-panel px-4 pb-3">
          <Notice tone="warn">Its runs will not start, because it is sandboxed. {plain(sandbox.detail)}</Notice>
        </div>
      )}
      {agent.currentRunId && <LiveRun key={agent.currentRunId} id={agent.currentRunId} />}
    </section>
  );
}

function FurtherRun({ id, stale }: { id: string; stale: boolean }) {
  const run = useQuery(runQuery(id)).data;
  return (
    <div className="flex min-h-9 items-center gap-3 bg-panel px-4 pb-2">
      <Status status={run?.status ?? "running"} className="font-medium" />
      <div className="flex min-w-0 flex-1">
        {run?.taskId ? <TaskLink id={run.taskId} /> : run && "It is writing a reply."}
      </div>
      <StopRunButton runId={id} stale={stale} />
    </div>
  );
}

function LiveRun({ id }: { id: string }) {
  const lead = (
    <Link href={`/runs/${id}`} className="shrink-0 text-accent text-sm hover:underline">
      Open this run
    </Link>
  );
  return (
    <div className="flex h-[32vh] flex-col border-t">
      <Loaded what="the run" query={useQuery(runQuery(id))}>
        {(run) => <RunTranscript run={run} lead={lead} />}
      </Loaded>
    </div>
  );
}

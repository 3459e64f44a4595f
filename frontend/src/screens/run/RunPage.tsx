import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useParams } from "wouter";
import { runQuery, taskQuery } from "@/api/queries";
import type { Run } from "@/api/records";
import { useStale } from "@/live/connection";
import { Requests } from "@/records/approval/Request";
import { useCompanyOf } from "@/records/company/current";
import { Cause } from "@/records/run/Cause";
import { RewindButton, UndoRewind } from "@/records/run/Rewind";
import { runName } from "@/records/run/runName";
import { StopRunButton } from "@/records/run/StopRunButton";
import { RunTranscript } from "@/records/transcript/RunTranscript";
import { Crumb } from "@/ui/Crumb";
import { WithDetails } from "@/ui/Details";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { RunDetails } from "./RunDetails";

export default function RunPage() {
  const query = useQuery(runQuery(useParams<{ id: string }>().id));
  const stale = useStale(query);
  return (
    <Loaded what="the run" query={query}>
      {(run) => <RunView run={run} stale={stale} />}
    </Loaded>
  );
}

function RunView({ run, stale }: { run: Run; stale: boolean }) {
  useCompanyOf(run);
  const task = useQuery({ ...taskQuery(run.taskKey), enabled: run.taskId !== "" }).data;
  return (
    <Screen
      title={runName(run)}
      lead={<WayBack run={run} />}
      actions={
        run.endedAt ? <RewindButton run={run} disabled={stale} /> : <StopRunButton runId={run.id} stale={stale} />
      }
    >
      <WithDetails tabs={["Transcript", "Details"]} details={<RunDetails run={run} />}>
        {run.rewindId ? (
          <Empty
            icon={History}
            title="This run was rewound"
            action={<UndoRewind taskId={run.taskId} only={run.rewindId} stale={stale} />}
          >
            Its changes were taken back, and its transcript is hidden. Its cost still counts.
          </Empty>
        ) : (
          <>
            {run.reason && <Cause status={run.status} reason={run.detail} run={run} />}
            <Requests about={({ kind, runId }) => kind === "host" && runId === run.id} />
            <RunTranscript run={run} lead={<span className="truncate text-muted">{task?.title}</span>} />
          </>
        )}
      </WithDetails>
    </Screen>
  );
}

function WayBack({ run: { taskKey, channelId, agentId, agentName } }: { run: Run }) {
  if (channelId) return <Crumb href={`/channels/${channelId}`}>Messages</Crumb>;
  if (!taskKey) return agentId && <Crumb href={`/agents/${agentId}`}>{agentName}</Crumb>;
  return (
    <>
      <Crumb href="/tasks">Tasks</Crumb>
      <Crumb href={`/tasks/${taskKey}`}>{taskKey}</Crumb>
    </>
  );
}

import { useQuery } from "@tanstack/react-query";
import { useParams } from "wouter";
import { runQuery, taskQuery } from "@/api/queries";
import type { Run } from "@/api/records";
import { useCompanyOf } from "@/app/company";
import { useStale } from "@/live/connection";
import { Cause } from "@/records/Cause";
import { StopButton } from "@/records/TaskActions";
import { RunTranscript } from "@/transcript/RunTranscript";
import { Crumb } from "@/ui/Crumb";
import { WithDetails } from "@/ui/Details";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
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
  const task = useQuery(taskQuery(run.taskKey)).data;
  const lead = (
    <>
      <Crumb href="/tasks">Tasks</Crumb>
      <Crumb href={`/tasks/${run.taskKey}`}>{run.taskKey}</Crumb>
    </>
  );
  return (
    <Screen
      title={`Run by ${run.agentName}`}
      lead={lead}
      actions={!run.endedAt && <StopButton taskId={run.taskId} stale={stale} />}
    >
      <WithDetails details={<RunDetails run={run} />}>
        {run.reason && <Cause status={run.status} reason={run.detail} run={run} />}
        <RunTranscript run={run} lead={<span className="truncate text-muted">{task?.title}</span>} />
      </WithDetails>
    </Screen>
  );
}

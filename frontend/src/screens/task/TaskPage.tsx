import { useQuery } from "@tanstack/react-query";
import { Clock, Maximize2, ScrollText } from "lucide-react";
import { useState } from "react";
import { Link, useParams } from "wouter";
import { taskQuery, taskRunsQuery } from "@/api/queries";
import type { Run, Task } from "@/api/records";
import { useCompanyOf } from "@/app/company";
import { useStale } from "@/live/connection";
import { Cause } from "@/records/Cause";
import { Handoff } from "@/records/Handoff";
import { TaskActions } from "@/records/TaskActions";
import { RunTranscript } from "@/transcript/RunTranscript";
import { Crumb } from "@/ui/Crumb";
import { Section, WithDetails } from "@/ui/Details";
import { Select } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { statusLabel } from "@/ui/Status";
import { TaskDetails } from "./TaskDetails";

export default function TaskPage() {
  const query = useQuery(taskQuery(useParams<{ key: string }>().key));
  const stale = useStale(query);
  return (
    <Loaded what="the task" query={query}>
      {(task) => <TaskView task={task} stale={stale} />}
    </Loaded>
  );
}

function TaskView({ task, stale }: { task: Task; stale: boolean }) {
  useCompanyOf(task);
  const runs = useQuery(taskRunsQuery(task.id));
  // A choice lasts until the next run starts, which is then shown.
  const [choice, setChoice] = useState<{ id: string; latestId?: string }>();
  const latest = runs.data?.[0];
  const shown = runs.data?.find(({ id }) => id === choice?.id && choice.latestId === latest?.id) ?? latest;

  const blocked = task.status === "blocked";
  const actions = <TaskActions task={task} stale={stale} />;
  const details = (
    <>
      <TaskDetails task={task} stale={stale} />
      {shown?.handoffPath && (
        <Section title="Handoff">
          <Handoff runId={shown.id} />
        </Section>
      )}
    </>
  );
  const lead = (
    <>
      <Crumb href="/tasks">Tasks</Crumb>
      <span className="shrink-0 text-muted">{task.key}</span>
    </>
  );
  return (
    <Screen title={task.title} lead={lead} actions={!blocked && actions}>
      <WithDetails details={details}>
        {blocked && (
          <Cause
            status="blocked"
            reason={task.blockedReason}
            run={latest?.reason ? latest : undefined}
            actions={actions}
          />
        )}
        {task.waiting && (
          <p role="status" className="flex shrink-0 gap-2 border-b bg-panel px-4 py-3">
            <Clock aria-hidden className="mt-0.75 size-3.5 shrink-0 text-muted" />
            {task.waiting.text}
          </p>
        )}
        <Loaded what="the task's runs" query={runs}>
          {(all) =>
            shown ? (
              <RunTranscript
                run={shown}
                lead={<RunChoice runs={all} shown={shown} onChange={(id) => setChoice({ id, latestId: latest?.id })} />}
              />
            ) : (
              <Empty icon={ScrollText} title="No runs yet">
                {task.assigneeAgentId
                  ? "The transcript appears here once the agent starts."
                  : "Assign an agent to get this task done."}
              </Empty>
            )
          }
        </Loaded>
      </WithDetails>
    </Screen>
  );
}

function RunChoice({ runs, shown, onChange }: { runs: Run[]; shown: Run; onChange(id: string): void }) {
  return (
    <>
      <Select
        aria-label="Run"
        className="min-w-0 *:first:h-7"
        value={shown.id}
        onChange={({ target }) => onChange(target.value)}
      >
        {runs.map(({ id, agentName, status }, index) => (
          <option key={id} value={id}>
            Run {runs.length - index} · {agentName} · {statusLabel(status)}
          </option>
        ))}
      </Select>
      <Link
        href={`/runs/${shown.id}`}
        aria-label="Open this run"
        title="Open this run"
        className="flex size-7 shrink-0 items-center justify-center rounded-md text-muted hover:bg-hover hover:text-ink"
      >
        <Maximize2 aria-hidden className="size-3.5" />
      </Link>
    </>
  );
}

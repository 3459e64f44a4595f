import { Maximize2, ScrollText } from "lucide-react";
import { Link } from "wouter";
import type { Run } from "@/api/records";
import { runName } from "@/records/run/runName";
import { RunTranscript } from "@/records/transcript/RunTranscript";
import { Select } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { Empty } from "@/ui/States";
import { statusLabel } from "@/ui/Status";
import type { TabProps } from "./TabProps";

export function Transcript({ task, runs: { query, shown, show } }: TabProps) {
  return (
    <Loaded what="the task's runs" query={query}>
      {(all) =>
        shown ? (
          <RunTranscript run={shown} lead={<RunChoice runs={all} shown={shown} onChange={show} />} />
        ) : (
          <Empty icon={ScrollText} title="No runs yet">
            {task.assigneeAgentId
              ? "The transcript appears here once the agent starts."
              : "Assign an agent to get this task done."}
          </Empty>
        )
      }
    </Loaded>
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
        {runs.map((run) => (
          <option key={run.id} value={run.id}>
            {runName(run, runs)} · {statusLabel(run.status)}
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

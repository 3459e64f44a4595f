import type { Run, Task } from "@/api/records";
import { runName } from "@/records/run/runName";
import { StepRow } from "@/records/transcript/StepRow";
import { withLocalTimes } from "@/text/format";
import { plain } from "@/text/plain";
import { Button } from "@/ui/Button";
import { Asked } from "./Asked";
import { Attached } from "./Attached";
import { Comment } from "./Comment";
import type { Entry } from "./entries";
import { Merge, Review, Submission } from "./Results";
import { RunHead } from "./RunHead";
import { TaskRequest } from "./TaskRequest";
import type { TranscriptView } from "./useTranscripts";

interface Props {
  entry: Entry;
  task: Task;
  stale: boolean;
  /** Oldest first. */
  runs: Run[];
  views: Record<string, TranscriptView>;
  /** The ids of the steps that are unfolded. */
  unfolded: readonly number[];
  toggleRun(id: string): void;
  toggleStep(id: number): void;
  onEdit(id: string): void;
}

export function EntryRow({ entry, task, stale, runs, views, unfolded, toggleRun, toggleStep, onEdit }: Props) {
  switch (entry.kind) {
    case "request":
      return <TaskRequest task={task} stale={stale} onEdit={onEdit} />;
    case "run":
      return (
        <RunHead run={entry.run} name={runName(entry.run, runs.toReversed())} open={entry.open} onToggle={toggleRun} />
      );
    case "earlier":
    case "later": {
      const transcript = views[entry.run.id]?.transcript;
      return (
        <Button
          variant="quiet"
          className="ml-1.5"
          onClick={entry.kind === "earlier" ? transcript?.loadEarlier : transcript?.loadLater}
        >
          Show {entry.kind} steps
        </Button>
      );
    }
    case "step": {
      const { run, step, waitsFor, cut } = entry;
      if (step.event.type === "comment")
        return <div className="px-4 py-1 text-muted text-sm">{run.agentName} got your comment here.</div>;
      const missing = run.endedAt ? "unknown" : "running";
      return (
        <StepRow
          {...step}
          waitsFor={waitsFor}
          verbatim={run.kind === "command"}
          withoutResult={cut ? undefined : missing}
          unfolded={unfolded.includes(step.event.id)}
          onToggle={toggleStep}
        />
      );
    }
    case "ending":
      return (
        <div className="wrap-anywhere px-4 py-1 text-muted text-sm">{withLocalTimes(plain(entry.run.detail))}</div>
      );
    case "comment":
      return <Comment comment={entry.comment} task={task} stale={stale} onEdit={onEdit} />;
    case "attachment":
      return <Attached attachment={entry.attachment} />;
    case "approval":
      return <Asked approval={entry.approval} />;
    case "submission":
      return <Submission submission={entry.submission} />;
    case "review":
      return <Review review={entry.review} />;
    case "merge":
      return <Merge operation={entry.operation} task={task} />;
  }
}

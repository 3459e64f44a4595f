import clsx from "clsx";
import { ChevronRight, Maximize2 } from "lucide-react";
import { Link } from "wouter";
import type { Run } from "@/api/records";
import { formatCost } from "@/text/format";
import { Elapsed } from "@/ui/Elapsed";
import { Status } from "@/ui/Status";

interface Props {
  run: Run;
  name: string;
  open: boolean;
  onToggle(id: string): void;
}

/** The line that begins a run in a conversation, and folds its steps. */
export function RunHead({ run, name, open, onToggle }: Props) {
  const { costUsd, costEstimated } = run.usage;
  return (
    <div className="flex items-center gap-3 py-0.5 pr-3 pl-3 text-muted text-sm">
      <button
        type="button"
        aria-expanded={open}
        className="flex h-7 min-w-0 items-center gap-1 rounded-md px-1 font-medium hover:bg-hover hover:text-ink"
        onClick={() => onToggle(run.id)}
      >
        <ChevronRight aria-hidden className={clsx("size-3.5 shrink-0", open && "rotate-90")} />
        <span className="truncate">{name}</span>
      </button>
      <span aria-hidden className="-mx-1 min-w-2 flex-1 border-t" />
      {costUsd !== null && <span className="shrink-0">{formatCost(costUsd, costEstimated)}</span>}
      {run.startedAt && <Elapsed from={run.startedAt} to={run.endedAt} />}
      {!run.startedAt && run.status === "succeeded" && <span title={run.detail}>Skipped</span>}
      {!run.byPerson && <Status status={run.status} iconOnly={run.status === "succeeded"} />}
      <Link
        href={`/runs/${run.id}`}
        aria-label={`Open ${name}`}
        title="Search it, see its raw output, or rewind it"
        className="-ml-2 flex size-6 shrink-0 items-center justify-center rounded-md hover:bg-hover hover:text-ink pointer-coarse:-mx-2.5 pointer-coarse:size-11"
      >
        <Maximize2 aria-hidden className="size-3" />
      </Link>
    </div>
  );
}

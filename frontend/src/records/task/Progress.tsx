import type { Schemas } from "@/api/records";

export function Progress({ progress: { done, total } }: { progress: Schemas["Progress"] }) {
  if (total === 0) return <span className="text-muted">No tasks</span>;
  return (
    <span className="flex w-full items-center gap-2">
      <span
        role="progressbar"
        aria-label="Tasks done"
        aria-valuenow={done}
        aria-valuemax={total}
        className="h-1.5 min-w-6 flex-1 overflow-hidden rounded-full bg-edge"
      >
        <span className="block h-full bg-good" style={{ width: `${(done / total) * 100}%` }} />
      </span>
      <span className="min-w-14 text-muted text-sm tabular-nums">
        {done} of {total}
      </span>
    </span>
  );
}

import { Clock } from "lucide-react";
import type { Task } from "@/api/records";
import { WaitingText } from "@/records/task/WaitingText";

export function Waiting({ task }: { task: Task }) {
  if (!task.waiting) return null;
  return (
    <p role="status" className="flex max-h-28 shrink-0 gap-2 overflow-y-auto border-b bg-panel px-4 py-3">
      <Clock aria-hidden className="mt-0.75 size-3.5 shrink-0 text-muted" />
      <span>
        <span className="mr-2 font-medium">Waiting</span> <WaitingText task={task} />
      </span>
    </p>
  );
}

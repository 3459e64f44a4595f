import { Link } from "wouter";
import type { Schemas } from "@/api/records";
import { Panel } from "@/ui/Panel";

export function MergeQueue({ queue }: { queue: Schemas["QueuedMerge"][] }) {
  if (queue.length === 0) return null;
  return (
    <Panel title="Merge queue">
      <ol className="divide-y">
        {queue.map(({ taskKey, taskTitle, target, state }) => (
          <li key={taskKey}>
            <Link
              href={`/tasks/${taskKey}`}
              className="flex items-baseline gap-x-3 px-4 py-2 -outline-offset-2 hover:bg-hover max-md:flex-wrap"
            >
              <span className="min-w-0 flex-1 truncate max-md:basis-full">
                <span className="mr-2 text-muted">{taskKey}</span>
                {taskTitle}
              </span>
              <span className="text-sm">{state}</span>
              <span className="max-w-48 truncate text-muted text-sm">for {target}</span>
            </Link>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

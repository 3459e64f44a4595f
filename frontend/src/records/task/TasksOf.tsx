import { Link } from "wouter";
import { usePaged } from "@/api/lists";
import { type TaskFilter, tasksQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { useTouch } from "@/ui/device";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";
import { VirtualList } from "@/ui/VirtualList";

interface Props {
  companyId: string;
  filter: TaskFilter;
  /** The same tasks on the Tasks screen. */
  href: string;
  /** How many rows show before it scrolls. Without it, it may fill its column. */
  rows?: number;
}

const keyOf = ({ id }: Task) => id;

/** The tasks of one record, for the main column of its page. */
export function TasksOf({ companyId, filter, href, rows = Number.POSITIVE_INFINITY }: Props) {
  const { query, loadMore } = usePaged(tasksQuery(companyId, filter));
  const rowHeight = useTouch() ? 44 : 36;
  return (
    <>
      <div className="flex h-10 shrink-0 items-center justify-between border-b px-4 text-sm">
        <h2 className="font-medium text-muted">Tasks</h2>
        <Link href={href} className="text-accent hover:underline">
          Open in Tasks
        </Link>
      </div>
      <Loaded what="the tasks" query={query}>
        {(tasks) =>
          tasks.length === 0 ? (
            <p className="border-b px-4 py-2 text-muted">No tasks yet.</p>
          ) : (
            <div className="flex min-h-9 flex-col" style={{ height: Math.min(tasks.length, rows) * rowHeight }}>
              <VirtualList label="Tasks" items={tasks} keyOf={keyOf} rowHeight={rowHeight} onEndReached={loadMore}>
                {(task) => (
                  <Link
                    href={`/tasks/${task.key}`}
                    className="flex h-9 items-center gap-3 border-b px-4 -outline-offset-2 hover:bg-hover pointer-coarse:h-11"
                  >
                    <span className="min-w-16 shrink-0 text-muted tabular-nums">{task.key}</span>
                    <span className="min-w-0 flex-1 truncate">{task.title}</span>
                    <Status status={task.status} className="sm:w-24 max-sm:*:last:sr-only" />
                    <RelativeTime
                      at={task.updatedAt}
                      className="w-14 shrink-0 text-right text-muted text-sm max-sm:hidden"
                    />
                  </Link>
                )}
              </VirtualList>
            </div>
          )
        }
      </Loaded>
    </>
  );
}

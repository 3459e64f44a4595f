import clsx from "clsx";
import { memo, type ReactNode } from "react";
import { Link } from "wouter";
import { usePaged } from "@/api/lists";
import { type TaskFilter, tasksQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { useStale } from "@/live/connection";
import { AgentName } from "@/records/agent/AgentName";
import { useCompany } from "@/records/company/current";
import { ProjectName } from "@/records/project/ProjectName";
import { Priority } from "@/records/task/Priority";
import { noteOf } from "@/records/task/taskNote";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";
import { VirtualList } from "@/ui/VirtualList";
import { BulkBar } from "./BulkBar";
import { useSelection } from "./useSelection";
import { useTotal } from "./useTotal";

const keyOf = ({ id }: Task) => id;

export function TaskList({ filter, empty }: { filter: TaskFilter; empty: ReactNode }) {
  const companyId = useCompany().id;
  const { query, loadMore } = usePaged(tasksQuery(companyId, filter));
  const stale = useStale(query);
  const selection = useSelection(query.data ?? [], query.hasNextPage);
  const total = useTotal(companyId, filter, query.data?.length ?? 0, query.hasNextPage);
  const row = (task: Task) => (
    <div
      className={clsx(
        "flex border-b md:h-9 md:pointer-coarse:h-12",
        selection.has(task.id) ? "bg-accent/8" : "hover:bg-hover",
      )}
    >
      <label className="flex items-center pr-1.5 pl-4 pointer-coarse:pr-2">
        <input
          type="checkbox"
          aria-label={`Select ${task.key}`}
          tabIndex={-1}
          className="size-3.5 accent-action"
          checked={selection.has(task.id)}
          onChange={({ nativeEvent, target }) => {
            selection.onClick(task, (nativeEvent as MouseEvent).shiftKey);
            target.closest("li")?.querySelector("a")?.focus();
          }}
        />
      </label>
      <TaskRow task={task} />
    </div>
  );
  return (
    <>
      <Loaded what="the tasks" query={query}>
        {(tasks) =>
          tasks.length === 0 ? (
            empty
          ) : (
            // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the rows inside
            <div className="@container flex min-h-0 flex-1 select-none flex-col" onKeyDown={selection.onKeyDown}>
              <VirtualList label="Tasks" items={tasks} keyOf={keyOf} rowHeight={36} onEndReached={loadMore}>
                {row}
              </VirtualList>
            </div>
          )
        }
      </Loaded>
      <BulkBar filter={filter} total={total} selection={selection} stale={stale} />
    </>
  );
}

const TaskRow = memo(function TaskRow({ task }: { task: Task }) {
  return (
    <Link
      href={`/tasks/${task.key}`}
      className="flex min-w-0 flex-1 items-center gap-x-3 gap-y-0.5 pr-4 pl-1.5 -outline-offset-2 max-md:flex-wrap max-md:gap-x-2 max-md:py-2.5 max-md:text-sm"
    >
      <Priority priority={task.priority} iconOnly />
      <span className="shrink-0 text-muted md:min-w-16 tabular-nums">{task.key}</span>
      <span className="min-w-0 flex-1 text-muted max-md:wrap-anywhere max-md:order-first max-md:basis-full md:truncate">
        <span className="text-ink max-md:line-clamp-2 max-md:text-base md:mr-3">{task.title}</span>
        <span className="text-sm max-md:line-clamp-1">{noteOf(task)}</span>
      </span>
      <span className="@4xl:block hidden max-w-32 truncate text-muted text-sm">
        <ProjectName id={task.projectId} />
      </span>
      <Status status={task.status} className="md:w-24" />
      <span className="truncate max-md:min-w-0 max-md:flex-1 max-md:text-muted md:w-20 md:shrink-0">
        <AgentName id={task.assigneeAgentId} none="Unassigned" />
      </span>
      <RelativeTime at={task.updatedAt} className="shrink-0 md:w-14 text-right text-muted text-sm" />
    </Link>
  );
});

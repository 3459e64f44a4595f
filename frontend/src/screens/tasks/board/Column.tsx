import { useDroppable } from "@dnd-kit/core";
import clsx from "clsx";
import { useMemo } from "react";
import { usePaged } from "@/api/lists";
import type { TaskFilter } from "@/api/queries";
import type { Task } from "@/api/records";
import { useStale } from "@/live/connection";
import { useCompany } from "@/records/company/current";
import { Loaded } from "@/ui/Loaded";
import { Status, statusLabel } from "@/ui/Status";
import { VirtualList } from "@/ui/VirtualList";
import { Card } from "./Card";
import { columnQuery } from "./queries";
import type { CarryHandlers } from "./useCarry";

const keyOf = ({ id }: Task) => id;

interface Props {
  status: Task["status"];
  filter: TaskFilter;
  /** How many tasks it has in all, where that is known without reading them. */
  total?: number;
  moving: Task[];
  liftedId?: string;
  targeted: boolean;
  handlers: CarryHandlers;
}

export function Column({ status, filter, total, moving, liftedId, targeted, handlers }: Props) {
  const { query, loadMore } = usePaged(columnQuery(useCompany().id, filter, status));
  const stale = useStale(query);
  const { setNodeRef, isOver } = useDroppable({ id: status });
  const tasks = useMemo(() => {
    if (moving.length === 0) return query.data ?? [];
    const staying = query.data?.filter(({ id }) => !moving.some((task) => task.id === id)) ?? [];
    const all = [...staying, ...moving.filter((task) => task.status === status)];
    // A search has its exact hits first, which only the app can tell.
    return filter.q ? all : all.sort((a, b) => (a.id < b.id ? 1 : -1));
  }, [query.data, moving, status, filter.q]);
  const count = query.hasNextPage ? (total?.toLocaleString("en") ?? `${tasks.length}+`) : tasks.length;
  return (
    <div
      ref={setNodeRef}
      data-column={status}
      className={clsx(
        "flex flex-col rounded-lg border",
        query.data?.length === 0 && !query.failureReason
          ? "min-w-36 flex-1"
          : "min-w-41 max-w-96 max-sm:min-w-64 flex-2",
        isOver || targeted ? "border-accent bg-accent/8" : "border-transparent bg-panel",
      )}
    >
      <h2 className="flex h-9 shrink-0 items-center gap-2 px-3 font-medium">
        <Status status={status} /> <span className="font-normal text-muted tabular-nums">{query.data && count}</span>
      </h2>
      <Loaded what="these tasks" query={query}>
        {() =>
          tasks.length === 0 ? (
            <p className="px-3 text-muted text-sm">No tasks</p>
          ) : (
            <VirtualList label={statusLabel(status)} items={tasks} keyOf={keyOf} rowHeight={84} onEndReached={loadMore}>
              {(task) => <Card task={task} lifted={task.id === liftedId} stale={stale} handlers={handlers} />}
            </VirtualList>
          )
        }
      </Loaded>
    </div>
  );
}

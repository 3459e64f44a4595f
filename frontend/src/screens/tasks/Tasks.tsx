import { ListTodo, Plus } from "lucide-react";
import { memo } from "react";
import { Link } from "wouter";
import { usePaged } from "@/api/lists";
import { tasksQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { useCompany } from "@/app/company";
import { openNewTask } from "@/records/NewTask";
import { AgentName } from "@/records/names";
import { Priority } from "@/records/Priority";
import { plain } from "@/text/plain";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { Status } from "@/ui/Status";
import { VirtualList } from "@/ui/VirtualList";

const keyOf = ({ id }: Task) => id;

export default function Tasks() {
  const { query, loadMore } = usePaged(tasksQuery(useCompany().id, {}));
  const create = (
    <Button variant="primary" icon={Plus} aria-keyshortcuts="c" onClick={() => openNewTask()}>
      New task
    </Button>
  );
  return (
    <Screen title="Tasks" actions={create}>
      <Loaded what="the tasks" query={query}>
        {(tasks) =>
          tasks.length === 0 ? (
            <Empty icon={ListTodo} title="No tasks yet" action={create}>
              Say what should be done and who should do it. The agent starts as soon as it is free.
            </Empty>
          ) : (
            <VirtualList label="Tasks" items={tasks} keyOf={keyOf} rowHeight={36} onEndReached={loadMore}>
              {(task) => <TaskRow task={task} />}
            </VirtualList>
          )
        }
      </Loaded>
    </Screen>
  );
}

const TaskRow = memo(function TaskRow({ task }: { task: Task }) {
  return (
    <Link
      href={`/tasks/${task.key}`}
      className="flex h-9 items-center gap-3 border-b px-4 -outline-offset-2 hover:bg-hover"
    >
      <Priority priority={task.priority} iconOnly />
      <span className="min-w-16 shrink-0 text-muted tabular-nums">{task.key}</span>
      <span className="min-w-0 flex-1 truncate text-muted">
        <span className="mr-3 text-ink">{task.title}</span>
        <span className="text-sm">{plain(task.blockedReason ?? task.waiting?.text ?? "")}</span>
      </span>
      <Status status={task.status} className="w-24" />
      <span className="w-24 shrink-0 truncate">
        <AgentName id={task.assigneeAgentId} none="Unassigned" />
      </span>
      <RelativeTime at={task.updatedAt} className="w-16 shrink-0 text-right text-muted text-sm" />
    </Link>
  );
});

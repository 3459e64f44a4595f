import { useState } from "react";
import { Link } from "wouter";
import type { InboxItem, Task } from "@/api/records";
import { InCompany } from "@/records/company/InCompany";
import { TaskBody } from "./TaskBody";

/** The tasks that an item holds up. Each unfolds to its own actions. */
export function HeldTasks({ item: { tasks, taskIds }, stale }: { item: InboxItem; stale: boolean }) {
  if (tasks.length === 0) return null;
  return (
    <section aria-label="Tasks that wait" className="divide-y">
      {tasks.map((task) => (
        <InCompany key={task.id} id={task.companyId}>
          <HeldTask task={task} stale={stale} />
        </InCompany>
      ))}
      {taskIds.length > tasks.length && (
        <p className="px-4 py-1.5 text-muted">and {(taskIds.length - tasks.length).toLocaleString("en")} more</p>
      )}
    </section>
  );
}

function HeldTask({ task, stale }: { task: Task; stale: boolean }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ target, currentTarget }) => target === currentTarget && setOpen(currentTarget.open)}>
      <summary className="cursor-default truncate px-4 py-1.5 -outline-offset-2 hover:bg-hover">
        <span className="mr-2 text-muted">{task.key}</span>
        {task.title}
      </summary>
      {open && (
        <>
          <TaskBody task={task} stale={stale} />
          <Link href={`/tasks/${task.key}`} className="block px-4 py-2 text-accent hover:underline pointer-coarse:py-3">
            Open {task.key}
          </Link>
        </>
      )}
    </details>
  );
}

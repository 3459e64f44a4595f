import { useDraggable } from "@dnd-kit/core";
import clsx from "clsx";
import { memo, useEffect, useEffectEvent } from "react";
import { Link } from "wouter";
import type { Task } from "@/api/records";
import { AgentName } from "@/records/agent/AgentName";
import { Priority } from "@/records/task/Priority";
import { noteOf } from "@/records/task/taskNote";
import type { CarryHandlers } from "./useCarry";

interface Props {
  task: Task;
  lifted: boolean;
  stale: boolean;
  handlers: CarryHandlers;
}

export function Card({ task, lifted, stale, handlers }: Props) {
  // Two columns can hold a task for a moment, as one is read before the other.
  const { setNodeRef, listeners, node } = useDraggable({ id: task.status + task.id, data: task, disabled: stale });
  const drawn = useEffectEvent(() => handlers.onDrawn(node.current, task.id));
  const gone = useEffectEvent(() => handlers.onGone(task.id));
  useEffect(() => {
    drawn();
    return () => void gone();
  }, []);
  return (
    <div className="px-1.5 pb-1.5">
      <Link
        ref={setNodeRef}
        href={`/tasks/${task.key}`}
        draggable={false}
        className={clsx("block rounded-md [-webkit-touch-callout:none]", lifted && "opacity-50")}
        {...listeners}
        onKeyDown={(event) => stale || handlers.onKeyDown(event, task)}
        onBlur={() => handlers.onGone(task.id)}
      >
        <CardFace task={task} />
      </Link>
    </div>
  );
}

export const CardFace = memo(function CardFace({ task }: { task: Task }) {
  const note = noteOf(task);
  return (
    <div className="wrap-anywhere flex flex-col gap-1 rounded-md border bg-raised px-2.5 py-2 hover:border-edge">
      <div className="flex items-center gap-1.5 text-muted text-sm">
        <Priority priority={task.priority} iconOnly />
        <span className="mr-auto shrink-0 tabular-nums">{task.key}</span>
        <span className="truncate">{task.assigneeAgentId && <AgentName id={task.assigneeAgentId} />}</span>
      </div>
      <p className="line-clamp-3">{task.title}</p>
      {note && <p className="line-clamp-2 text-muted text-sm">{note}</p>}
    </div>
  );
});

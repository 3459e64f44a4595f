import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { Link } from "wouter";
import { taskQuery } from "@/api/queries";
import { Button } from "@/ui/Button";
import { TaskLabel } from "./TaskSearch";

interface Props {
  id: string;
  /** Off inside a form, where leaving would lose the draft. */
  linked?: boolean;
  disabled?: boolean;
  onUnlink(): void;
}

/** A task that another one points to, as its parent or a blocker. */
export function ChosenTask({ id, linked, disabled, onUnlink }: Props) {
  const { data: task, failureReason } = useQuery(taskQuery(id));
  const row = "flex h-7 min-w-0 flex-1 items-center gap-2 rounded";
  const label = task ? (
    <TaskLabel task={task} />
  ) : (
    <span className="truncate text-muted">{failureReason?.message ?? "Loading…"}</span>
  );
  return (
    <div className="flex min-w-0 flex-1 items-center gap-1">
      {task && linked ? (
        <Link href={`/tasks/${task.key}`} title={task.title} className={`${row} hover:text-accent`}>
          {label}
        </Link>
      ) : (
        <span className={row}>{label}</span>
      )}
      <Button
        variant="quiet"
        icon={X}
        aria-label={`Unlink ${task?.key ?? "the task"}`}
        disabled={disabled}
        onClick={onUnlink}
      />
    </div>
  );
}

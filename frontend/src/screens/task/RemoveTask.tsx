import { toast } from "sonner";
import { useLocation } from "wouter";
import type { Task } from "@/api/records";
import { removeTask } from "@/api/writes";
import { RemoveButton } from "@/ui/ConfirmButton";

export function RemoveTask({ task, stale }: { task: Task; stale: boolean }) {
  const [, navigate] = useLocation();
  return (
    <RemoveButton
      name={task.key}
      effect="Its comments, runs and transcripts are removed too, and cannot be brought back. Its subtasks stay, and the open ones that agents made are cancelled. Tasks that wait for it can start."
      disabled={stale}
      act={() => removeTask(task.id)}
      onDone={() => {
        toast(`Removed ${task.key}`);
        navigate("/tasks", { replace: true });
      }}
    />
  );
}

import { Trash2 } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { useLocation } from "wouter";
import type { Task } from "@/api/records";
import { removeTask } from "@/records/taskWrites";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";

export function RemoveTask({ task, stale }: { task: Task; stale: boolean }) {
  const [asking, setAsking] = useState(false);
  const [, navigate] = useLocation();
  const close = () => setAsking(false);
  const leave = () => {
    toast(`Removed ${task.key}`);
    navigate("/tasks", { replace: true });
  };
  return (
    <>
      <Button
        variant="quiet"
        icon={Trash2}
        aria-label="Remove the task"
        title="Remove the task"
        disabled={stale}
        onClick={() => setAsking(true)}
      />
      {asking && (
        <Dialog title={`Remove ${task.key}?`} onClose={close}>
          <Form submitLabel="Remove" submit={() => removeTask(task.id)} onDone={leave} onCancel={close}>
            <p>Its comments, runs and transcripts are removed too, and cannot be brought back. Its subtasks stay.</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}

import { Undo2 } from "lucide-react";
import type { Task } from "@/api/records";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Field, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { revertTask } from "./accept";

/** Takes a merged task back with a new commit. */
export function RevertButton({ task, stale }: { task: Task; stale?: boolean }) {
  const dialog = (close: () => void) => (
    <Dialog title={`Revert ${task.key}?`} onClose={close}>
      <Form
        draft={`revert ${task.id}`}
        submitLabel="Revert"
        submit={(field) => revertTask(task, field("message"))}
        onDone={close}
        onCancel={close}
      >
        <p className="wrap-anywhere">
          A new commit takes its changes back from {task.target}, and the task is cancelled. The commit hooks and the
          check run first.
        </p>
        <Field label="Commit message (optional)">
          <TextArea name="message" rows={3} placeholder="Revert …" className="font-mono text-sm" />
        </Field>
      </Form>
    </Dialog>
  );
  return (
    <DialogButton icon={Undo2} disabled={stale || task.operationId !== null} dialog={dialog}>
      {task.operationId ? "Reverting…" : "Revert"}
    </DialogButton>
  );
}

import { FolderOpen, SquareTerminal } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { answer, api, at } from "@/api/client";
import { Problem } from "@/api/problem";
import type { Task } from "@/api/records";
import { useAtTheComputer, useMaySetUp } from "@/api/rights";
import { ActionButton } from "@/ui/Action";
import { Command } from "@/ui/Command";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Form } from "@/ui/Form";

interface Props {
  task: Task;
  stale: boolean;
}

export function OpenButton({ task, stale }: Props) {
  const atTheComputer = useAtTheComputer();
  const [busy, setBusy] = useState(false);
  const open = async (anyway: boolean) => {
    const { editor } = await answer(api.POST("/tasks/{id}/open", { ...at(task.id), body: { anyway } }));
    toast(`Opened ${task.key} in ${editor}`);
  };
  const openOrAsk = () =>
    open(false).catch((error: unknown) => {
      if (!(error instanceof Problem && error.code === "busy")) throw error;
      setBusy(true);
    });
  const close = () => setBusy(false);
  if (!task.folder || !atTheComputer) return null;
  return (
    <>
      <ActionButton variant="quiet" icon={FolderOpen} title={task.folder} disabled={stale} act={openOrAsk}>
        Open in editor
      </ActionButton>
      {busy && (
        <Dialog title={`Open ${task.key} while its agent works?`} onClose={close}>
          <Form submitLabel="Open anyway" submit={() => open(true)} onDone={close} onCancel={close}>
            <p>
              An editor runs git in the folder, outside the sandbox, and git could start a program that the agent has
              just put there. To be safe, take the task over first, or wait until the run has ended.
            </p>
          </Form>
        </Dialog>
      )}
    </>
  );
}

export function TakeOverButton({ task, stale }: Props) {
  if (!useMaySetUp()) return null;
  if (!task.folder || !task.lastRunId || task.status === "done" || task.status === "cancelled") return null;
  const dialog = (close: () => void) => (
    <Dialog title={`Take ${task.key} over`} onClose={close}>
      <Form
        submitLabel="Stop and hold it"
        submit={() => api.POST("/tasks/{id}/takeover", at(task.id))}
        onDone={close}
        onCancel={close}
      >
        <p>In a terminal, this stops the run and reopens its conversation in the CLI's own interface:</p>
        <div>
          <Command>{`agentco task takeover ${task.key}`}</Command>
        </div>
        <p>
          Or hold the task here, and work in its folder with your editor. Either way, what you change becomes part of
          the task, and you then choose whether the agent goes on or the work goes to review.
        </p>
      </Form>
    </Dialog>
  );
  return (
    <DialogButton variant="quiet" icon={SquareTerminal} disabled={stale} dialog={dialog}>
      Take over
    </DialogButton>
  );
}

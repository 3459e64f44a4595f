import { useState } from "react";
import { toast } from "sonner";
import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import type { Schemas, Task } from "@/api/records";
import { useStale } from "@/live/connection";
import { useLacksAgent } from "@/records/agent/successor";
import { useWorkspaces } from "@/records/workspace/queries";
import { counted } from "@/text/format";
import { CheckField } from "@/ui/CheckField";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Field, Select, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Notice } from "@/ui/Notice";
import { toastLink } from "@/ui/toastLink";
import { DeadlineField, readDeadline } from "./DeadlineField";

type OnBusy = NonNullable<Schemas["StartOptions"]["onBusy"]>;

const mostInBatch = 500;

const ifBusy: Record<OnBusy, { label: string; hint: string }> = {
  queue: { label: "Wait its turn", hint: "This starts when what is under way has ended." },
  reject: { label: "Start nothing", hint: "What is under way goes on, and this is refused." },
  interrupt: { label: "Stop it first", hint: "The files that it changed stay as they are." },
  rollback: { label: "Stop it and rewind its run", hint: "Its live run's changes are taken back." },
};

export function StartButton({ task, stale }: { task: Task; stale?: boolean }) {
  const away = useStale();
  const lacksAgent = useLacksAgent(task);
  return (
    !lacksAgent && (
      <DialogButton
        variant="quiet"
        title="Start with a deadline or a message"
        disabled={stale || away}
        dialog={(close) => <StartDialog tasks={[task]} onClose={close} />}
      >
        Start…
      </DialogButton>
    )
  );
}

/** Starts an operation for one task, or a batch for several, in their order. */
export function StartDialog({ tasks: current, onClose }: { tasks: Task[]; onClose(): void }) {
  // The tasks as they were when the form opened.
  const [selected] = useState(current);
  const [closedToo, setClosedToo] = useState(false);
  // Done and cancelled tasks run again only if the person says so, or has selected no others.
  const closed = selected.filter(({ status }) => status === "done" || status === "cancelled");
  const spared = closed.length < selected.length ? closed : [];
  const tasks = closedToo ? selected : selected.filter((task) => !spared.includes(task));
  const [onBusy, setOnBusy] = useState<OnBusy>("queue");
  const [, navigate] = useLocation();
  const inGit = useWorkspaces().data?.filter(({ git }) => git) ?? [];
  const canRewind = tasks.every((task) => inGit.some(({ id }) => id === task.effectiveWorkspaceId));
  const [first] = tasks;
  if (!first) return null;

  const alone = tasks.length === 1;
  const name = alone ? first.key : `${tasks.length} tasks`;
  const finished = tasks.filter(({ status }) => status === "done" || status === "in_review").map(({ key }) => key);
  const start = async (field: (name: string) => string) => {
    if (tasks.length > mostInBatch) {
      throw new Error(`At most ${mostInBatch} tasks start together. To queue more, set their status to To do.`);
    }
    const body = { message: field("message"), deadline: readDeadline(field), onBusy };
    if (alone) {
      await api.POST("/tasks/{id}/start", { ...at(first.id), body });
      return `/tasks/${first.key}?tab=operations`;
    }
    const taskIds = tasks.map(({ id }) => id);
    const batch = await answer(
      api.POST("/companies/{id}/operations", { ...at(first.companyId), body: { ...body, taskIds } }),
    );
    return `/operations?batch=${batch.id}`;
  };
  const done = (address: string) => {
    onClose();
    toast(alone ? `${name} has a new job` : `${name} have a new job`, {
      position: "top-center",
      action: toastLink("Follow", () => navigate(address)),
    });
  };
  return (
    <Dialog title={`Start ${name}`} onClose={onClose}>
      <Form
        draft={`start ${alone ? first.id : first.companyId}`}
        submitLabel="Start"
        submit={start}
        onDone={done}
        onCancel={onClose}
      >
        {!alone && (
          <p className="text-muted">This queues {tasks.length} runs. If one of them is refused, none starts.</p>
        )}
        {finished.length > 0 && <Notice tone="info">The work on {finished.join(", ")} will run once more.</Notice>}
        {spared.length > 0 && (
          <CheckField
            label={`Also start what is done or cancelled (${counted(spared.length, "task")})`}
            checked={closedToo}
            onChange={({ target }) => setClosedToo(target.checked)}
          />
        )}
        <Field label="Message (optional)">
          <TextArea name="message" rows={2} autoFocus placeholder="Given to the agent as a comment" />
        </Field>
        <DeadlineField empty="None" />
        <Field label={`If ${alone ? "the" : "a"} task is busy`} hint={ifBusy[onBusy].hint}>
          <Select value={onBusy} onChange={({ target }) => setOnBusy(target.value as OnBusy)}>
            {Object.entries(ifBusy)
              .filter(([value]) => canRewind || value !== "rollback")
              .map(([value, { label }]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
          </Select>
        </Field>
      </Form>
    </Dialog>
  );
}

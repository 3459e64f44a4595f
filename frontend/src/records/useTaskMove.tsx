import { useState } from "react";
import { toast } from "sonner";
import type { Task } from "@/api/records";
import { Dialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { statusLabel } from "@/ui/Status";
import { AgentPicker } from "./pickers";
import { editTask, readTask } from "./taskWrites";

interface Move {
  task: Task;
  to: Task["status"];
}

/** Only a run sets in_progress, so a move there is a move to todo. */
export const landingOf = (to: Task["status"]) => (to === "in_progress" ? "todo" : to);

async function apply({ task, to }: Move, assigneeAgentId?: string) {
  const { key, waiting } = await editTask(task.id, { status: landingOf(to), assigneeAgentId });
  if (to === "in_progress" && waiting && waiting.for !== "slot") toast(`${key} cannot start yet. ${waiting.text}`);
}

/**
 * Gives a task a status by hand. A move that would stop a run, or that needs an
 * agent, opens `question` instead. A refusal shows as a toast.
 */
export function useTaskMove() {
  const [asked, setAsked] = useState<Move>();
  const move = async ({ id, key }: Task, to: Task["status"]) => {
    try {
      const task = await readTask(id);
      if (task.status === to) return;
      if (task.status === "in_progress" || (to === "in_progress" && !task.assigneeAgentId)) setAsked({ task, to });
      else await apply({ task, to });
    } catch (error) {
      toast.error(`${key} was not moved. ${(error as Error).message}`);
    }
  };
  return { move, question: asked && <Question move={asked} onClose={() => setAsked(undefined)} /> };
}

function Question({ move, onClose }: { move: Move; onClose(): void }) {
  const { task, to } = move;
  const starts = to === "in_progress";
  return (
    <Dialog title={`${starts ? "Start" : "Stop"} ${task.key}?`} onClose={onClose}>
      <Form
        submitLabel={starts ? "Start" : "Stop and move"}
        submit={(field) => apply(move, field("agent") || undefined)}
        onDone={onClose}
        onCancel={onClose}
      >
        {starts ? (
          <Field label="Agent" hint="The task starts as soon as this agent and its folder are free.">
            <AgentPicker name="agent" required none="Choose an agent" />
          </Field>
        ) : (
          <p>
            An agent is working on “{task.title}”. Moving it to {statusLabel(to)} stops that run
            {to === "todo" && ", and a new one starts"}. The files it changed stay as they are.
          </p>
        )}
      </Form>
    </Dialog>
  );
}

import { useState } from "react";
import { toast } from "sonner";
import type { Task } from "@/api/records";
import { editTask, readTask } from "@/api/writes";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { Dialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { statusLabel } from "@/ui/Status";
import { finishTask, MergeQuestion } from "./MergeQuestion";
import { waitingText } from "./taskNote";

interface Move {
  task: Task;
  to: Task["status"];
}

/** Only a run sets in_progress, so a move there is a move to todo. */
export const statusAfterMove = (to: Task["status"]) => (to === "in_progress" ? "todo" : to);

/** Whether its work, its review or its merge is going on, which a change of status stops. */
export const isUnderWay = ({ status, operationId }: Task) =>
  status === "in_progress" || (status === "in_review" && operationId !== null);

async function apply({ task, to }: Move, assigneeAgentId?: string) {
  const { key, waiting } = await editTask(task.id, { status: statusAfterMove(to), assigneeAgentId });
  if (to === "in_progress" && waiting && waiting.for !== "slot")
    toast(`${key} cannot start yet. ${waitingText({ waiting })}`);
}

/**
 * Gives a task a status by hand. A move that would stop a run, pass over a merge, or that needs an
 * agent, opens `question` instead. A refusal shows as a toast.
 */
export function useTaskMove() {
  const [asked, setAsked] = useState<Move>();
  const move = async ({ id, key }: Task, to: Task["status"]) => {
    try {
      const task = await readTask(id);
      if (task.status === to) return;
      const needsAgent = to === "in_progress" && !task.assigneeAgentId;
      if (isUnderWay(task) || needsAgent || (to === "done" && task.branch)) setAsked({ task, to });
      else await apply({ task, to });
    } catch (error) {
      toast.error(`${key} was not moved. ${(error as Error).message}`);
    }
  };
  return { move, question: asked && <Question move={asked} onClose={() => setAsked(undefined)} /> };
}

function Question({ move, onClose }: { move: Move; onClose(): void }) {
  const { task, to } = move;
  const starts = to === "in_progress" && !task.assigneeAgentId;
  const unmerged = to === "done" && task.branch !== null;
  if (unmerged && task.status !== "in_progress") {
    return (
      <Dialog title={`Move ${task.key} to Done?`} onClose={onClose}>
        <Form
          submitLabel="Move to Done"
          submit={(field) => finishTask(task, field("merge") === "on")}
          onDone={onClose}
          onCancel={onClose}
        >
          <MergeQuestion tasks={[task]} />
        </Form>
      </Dialog>
    );
  }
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
            {task.status === "in_progress"
              ? "An agent is working on"
              : `A review or ${task.pushes ? "push" : "merge"} is under way for`}{" "}
            “{task.title}”. Moving it to {statusLabel(to)} stops that
            {statusAfterMove(to) === "todo" && ", and a new run starts"}. The files stay as they are.
          </p>
        )}
        {unmerged && <MergeQuestion tasks={[task]} />}
      </Form>
    </Dialog>
  );
}
